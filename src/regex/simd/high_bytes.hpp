#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "regex/analysis/byte_set.hpp"

namespace harrow::regex {

/// Lists where the text has one of these bytes above ASCII. The text is padded.
void find_high_bytes(std::span<const std::uint8_t> text, const ShuftiTable& bytes,
                     Buffer<std::uint32_t>& positions);

}  // namespace harrow::regex
