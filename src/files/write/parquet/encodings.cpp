#include "files/write/parquet/encodings.hpp"

#include <arrow/array/array_base.h>

#include <algorithm>
#include <array>
#include <bit>

namespace harrow::files {
namespace {

/// Packed values come in groups of this many, so that each group ends on a byte.
constexpr std::size_t kGroup = 8;
/// Shorter runs save too few bits to pay for the two headers that they bring.
constexpr std::size_t kShortestRun = 2 * kGroup;

void append_varint(std::size_t number, PageBytes& page) {
  for (; number >= 0x80; number >>= 7) page.push_back(number | 0x80);
  page.push_back(number);
}

void append_run(std::uint32_t value, std::size_t count, int width, PageBytes& page) {
  append_varint(count << 1, page);
  std::memcpy(page.extend((width + 7) / 8), &value, sizeof value);
}

/// Each store is of a whole word, and may reach into the page's padding.
void pack_group(const std::uint32_t* values, int width, std::uint8_t* to) {
  std::uint64_t bits = 0;
  int count = 0;
  for (std::size_t i = 0; i < kGroup; ++i) {
    bits |= std::uint64_t{values[i]} << count;
    std::memcpy(to, &bits, sizeof bits);
    count += width;
    to += count >> 3;
    bits >>= count & ~7;
    count &= 7;
  }
}

/// The same for up to 16 bits, where each half of the group fits in a word.
void pack_narrow_group(const std::uint32_t* values, int width, std::uint8_t* to) {
  const auto half = [width](const std::uint32_t* four) {
    const auto pair = [width](const std::uint32_t* two) { return two[0] | two[1] << width; };
    return pair(four) | std::uint64_t{pair(four + 2)} << 2 * width;
  };
  const std::uint64_t low = half(values);
  const std::uint64_t high = half(values + 4);
  const std::array words{low | high << 2 * width << 2 * width, high >> (64 - 4 * width)};
  std::memcpy(to, words.data(), sizeof words);
}

/// Only a page's last values may leave a group unfilled.
void append_packed(std::span<const std::uint32_t> values, int width, PageBytes& page) {
  if (values.empty()) return;
  const std::size_t groups = (values.size() + kGroup - 1) / kGroup;
  append_varint(groups << 1 | 1, page);
  std::uint8_t* to = page.extend(groups * width);
  for (; values.size() >= kGroup; values = values.subspan(kGroup), to += width) {
    if (width <= 16) {
      pack_narrow_group(values.data(), width, to);
    } else {
      pack_group(values.data(), width, to);
    }
  }
  std::array<std::uint32_t, kGroup> last{};
  std::ranges::copy(values, last.begin());
  pack_group(last.data(), width, to);
}

bool starts_run(const std::uint32_t* values) {
  std::uint32_t differences = 0;
  for (std::size_t i = 0; i < kShortestRun; ++i) differences |= values[i] ^ values[0];
  return differences == 0;
}

/// The hybrid of runs and packed bits.
void append_hybrid(std::span<const std::uint32_t> values, int width, PageBytes& page) {
  std::size_t written = 0;
  for (std::size_t at = 0; at + kShortestRun <= values.size();) {
    if (!starts_run(&values[at])) {
      at += kGroup;
      continue;
    }
    append_packed(values.subspan(written, at - written), width, page);
    written = at + kShortestRun;
    while (written < values.size() && values[written] == values[at]) ++written;
    append_run(values[at], written - at, width, page);
    at = written;
  }
  append_packed(values.subspan(written), width, page);
}

}  // namespace

void append_definition_levels(const arrow::Array& rows, PageBytes& page) {
  const std::size_t start = page.size();
  page.extend(sizeof(std::uint32_t));
  if (rows.null_count() == 0) {
    append_run(1, rows.length(), 1, page);
  } else {
    Buffer<std::uint32_t> levels;
    levels.resize(rows.length());
    for (std::int64_t row = 0; row < rows.length(); ++row) levels[row] = rows.IsValid(row) ? 1 : 0;
    append_hybrid(levels.span(), 1, page);
  }
  const auto length = static_cast<std::uint32_t>(page.size() - start - sizeof(std::uint32_t));
  std::memcpy(page.data() + start, &length, sizeof length);
}

void append_indices(std::span<const std::uint32_t> indices, std::size_t dictionary_size,
                    PageBytes& page) {
  const auto width =
      static_cast<int>(std::bit_width(std::max<std::size_t>(dictionary_size, 2) - 1));
  page.push_back(width);
  append_hybrid(indices, width, page);
}

}  // namespace harrow::files
