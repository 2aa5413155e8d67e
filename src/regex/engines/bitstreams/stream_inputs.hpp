// The streams that a program starts from, built from a batch's offsets and text.
#pragma once

#include <cstdint>
#include <span>

#include "columns/batch.hpp"
#include "regex/analysis/byte_set.hpp"
#include "regex/engines/bitstreams/streams.hpp"

namespace harrow::regex {

/// Sets `kZeros`, `kOnes`, `kRowFirst`, `kRowLast` and `kRowInner`.
void mark_rows(const columns::Batch& batch, Streams& streams);

/// Sets each class's stream to its ASCII members, and `high` to the bytes above ASCII. Returns
/// whether there is such a byte.
bool mark_ascii_members(const std::uint8_t* text, std::span<const ShuftiTable> classes,
                        Streams& streams, Register high);

}  // namespace harrow::regex
