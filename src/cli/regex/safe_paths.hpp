// No output may take the place of something that the run reads, unless that is plainly meant.
#pragma once

#include <string>
#include <vector>

#include "cli/regex/invocation.hpp"
#include "files/io/input_paths.hpp"

namespace harrow::cli {

/// The invocation's input files, without its outputs that lie in a folder among them. Throws if an
/// output would destroy an input or another output. Only `--output` may replace a file, that is
/// named as an input too.
std::vector<files::InputPath> find_safe_inputs(const Invocation& invocation);

/// Whether `output` is one of the inputs, by any name.
bool is_among(const std::string& output, const std::vector<files::InputPath>& inputs);

/// Throws if `output` is one of `inputs`, by any name.
void refuse_to_replace(const std::string& output, const std::vector<std::string>& inputs,
                       std::string_view option);

}  // namespace harrow::cli
