#include "regex/syntax/char_set.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace harrow::regex {

CharSet::CharSet(std::vector<CharRange> ranges) : ranges_(std::move(ranges)) {
  if (!std::ranges::is_sorted(ranges_)) std::ranges::sort(ranges_);
  std::size_t kept = 0;
  for (const CharRange range : ranges_) {
    if (kept > 0 && range.first <= ranges_[kept - 1].last + 1) {
      ranges_[kept - 1].last = std::max(ranges_[kept - 1].last, range.last);
    } else {
      ranges_[kept++] = range;
    }
  }
  ranges_.resize(kept);
}

CharSet CharSet::between(char32_t first, char32_t last) {
  return CharSet(std::vector<CharRange>{{first, last}});
}

std::size_t CharSet::size() const {
  std::size_t members = 0;
  for (const CharRange range : ranges_) members += range.last - range.first + 1;
  return members;
}

std::optional<char32_t> CharSet::only_member() const {
  if (ranges_.size() != 1 || ranges_[0].first != ranges_[0].last) return std::nullopt;
  const char32_t point = ranges_[0].first;
  // These have no UTF-8 spelling, so they cannot be searched for as bytes.
  if (point == kInvalidByte || is_surrogate(point)) return std::nullopt;
  return point;
}

bool CharSet::contains(char32_t point) const {
  const auto range = std::ranges::lower_bound(ranges_, point, {}, &CharRange::last);
  return range != ranges_.end() && range->first <= point;
}

CharSet CharSet::operator~() const {
  CharSet rest;
  char32_t next = 0;
  for (const CharRange range : ranges_) {
    if (range.first > next) rest.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= kInvalidByte) rest.ranges_.push_back({next, kInvalidByte});
  return rest;
}

CharSet CharSet::operator|(const CharSet& other) const {
  std::vector<CharRange> both;
  both.reserve(ranges_.size() + other.ranges_.size());
  std::ranges::merge(ranges_, other.ranges_, std::back_inserter(both));
  return CharSet(std::move(both));
}

CharSet CharSet::operator&(const CharSet& other) const {
  CharSet common;
  auto ours = ranges_.begin();
  auto theirs = other.ranges_.begin();
  while (ours != ranges_.end() && theirs != other.ranges_.end()) {
    const CharRange overlap{std::max(ours->first, theirs->first),
                            std::min(ours->last, theirs->last)};
    if (overlap.first <= overlap.last) common.ranges_.push_back(overlap);
    ++(ours->last < theirs->last ? ours : theirs);
  }
  return common;
}

}  // namespace harrow::regex
