#pragma once

#include <string_view>
#include <vector>

#include "harrow/layout/stores.hpp"
#include "stream/kernel.hpp"

namespace harrow::stream {

enum class InstructionSet { kBaseline, kAvx2, kAvx512 };

std::string_view name(InstructionSet set);

// Those that this processor runs, the widest last.
std::vector<InstructionSet> supported_instruction_sets();

// Runs a kernel over blocks that begin on cache lines, and returns its sum, if it has one.
using CpuKernel = double (*)(const Arrays& arrays);

// `stores` is kCached or kStreaming: the size that decides is the caller's, not one share's.
CpuKernel cpu_kernel(Kernel kernel, Code code, Precision precision, Layout layout,
                     layout::Stores stores, InstructionSet set);

}  // namespace harrow::stream
