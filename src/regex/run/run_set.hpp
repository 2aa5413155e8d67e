#pragma once

#include "regex/meta/job.hpp"
#include "regex/sets/set_operation.hpp"

namespace harrow::regex {

/// Both arguments must outlive it.
std::unique_ptr<BatchWorker> make_set_worker(const SetProgram& set, const SetOperation& operation);

Array run_set(const SetProgram& set, const SetOperation& operation, const Column& column,
              Device device);

}  // namespace harrow::regex
