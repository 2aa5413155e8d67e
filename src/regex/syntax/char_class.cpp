#include "regex/syntax/char_class.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace harrow::regex {
namespace {

constexpr std::size_t kMostRangesToSearch = 4;
constexpr std::size_t kPlaneWords = 0x10000 / 64;

void fill_bitmap(const CharSet& set, std::span<std::uint64_t> words) {
  const std::size_t limit = words.size() * 64;
  for (const CharRange range : set.ranges()) {
    if (range.first >= limit) break;
    const std::size_t end = std::min<std::size_t>(range.last + 1, limit);
    for (std::size_t at = range.first; at < end;) {
      const std::size_t count = std::min(end - at, 64 - at % 64);
      words[at / 64] |= ~std::uint64_t{0} >> (64 - count) << (at % 64);
      at += count;
    }
  }
}

}  // namespace

CharClass::CharClass(CharSet set)
    : set_(std::move(set)),
      has_all_non_ascii_(!set_.empty() && set_.ranges().back().first <= 0x80 &&
                         set_.ranges().back().last == kInvalidByte) {
  fill_bitmap(set_, ascii_);
  if (set_.ranges().size() > kMostRangesToSearch && !set_.is_ascii()) {
    bitmap_.resize(kPlaneWords);
    fill_bitmap(set_, bitmap_);
  }
}

std::size_t CharClass::memory_bytes() const {
  return sizeof(CharClass) + set_.ranges().size_bytes() + std::span(bitmap_).size_bytes();
}

ClassId ClassTable::intern(CharSet set) {
  const auto [entry, is_new] = ids_.try_emplace(std::move(set), classes_.size());
  if (is_new) {
    memory_bytes_ += classes_.emplace_back(entry->first).memory_bytes();
    memory_bytes_ += entry->first.ranges().size_bytes();
  }
  return entry->second;
}

}  // namespace harrow::regex
