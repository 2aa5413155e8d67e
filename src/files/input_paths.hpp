#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace harrow::files {

struct InputPath {
  std::string path;
  std::uint64_t bytes = 0;
  bool is_regular = false;
};

/// The files that the arguments name, and standard input if there are none. A folder stands for the
/// files below it in natural order, without `outputs` and names that start with `.` or `_`.
std::vector<InputPath> find_inputs(const std::vector<std::string>& arguments,
                                   const std::vector<std::string>& outputs = {});

}  // namespace harrow::files
