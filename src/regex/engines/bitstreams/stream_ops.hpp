#pragma once

#include <cstddef>

#include "regex/engines/bitstreams/streams.hpp"
#include "regex/simd/prefetcher.hpp"

namespace harrow::regex {

/// Runs the program on its input streams. Gives up, and returns false, once its loops have repeated
/// more than `most_repeated_ops` operations.
bool run_stream_program(const StreamProgram& program, Streams& streams,
                        std::size_t most_repeated_ops, Prefetcher prefetcher);

}  // namespace harrow::regex
