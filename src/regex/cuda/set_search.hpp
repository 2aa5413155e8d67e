#pragma once

#include "regex/cuda/stream.hpp"
#include "regex/dispatch/job.hpp"
#include "regex/sets/set_operation.hpp"

namespace harrow::regex::cuda {

/// The arguments outlive the worker.
DeviceWorker make_set_worker(const Stream& stream, const SetProgram& set,
                             const SetOperation& operation);

}  // namespace harrow::regex::cuda
