#pragma once

#include "regex/cuda/launch/stream.hpp"
#include "regex/meta/job.hpp"
#include "regex/sets/set_operation.hpp"

namespace harrow::regex::cuda {

/// The arguments outlive the worker.
DeviceWorker make_set_worker(const Stream& stream, const SetProgram& set,
                             const SetOperation& operation);

}  // namespace harrow::regex::cuda
