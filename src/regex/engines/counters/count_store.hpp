// Sets of counts, kept in the scratch's words.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "regex/engines/backtrack/visited_set.hpp"

namespace harrow::regex {

/// The shortest arithmetic progression that holds a set of counts. Its two ends are members, and no
/// two neighbouring members are further apart than `gap`.
struct CountOutline {
  static constexpr std::uint32_t kUncommitted = UINT32_MAX;

  std::uint32_t least = UINT32_MAX;
  std::uint32_t most = 0;
  std::uint32_t step = 0;
  /// In an empty one: the depth in atomic groups to which the first path got out before it failed.
  std::uint32_t gap = kUncommitted;

  HARROW_INLINE bool empty() const { return least > most; }

  /// Requires that neither is empty.
  HARROW_INLINE static CountOutline of_both(CountOutline low, CountOutline high) {
    if (high.least < low.least || (high.least == low.least && high.most > low.most)) {
      const CountOutline lower = high;
      high = low;
      low = lower;
    }
    const bool is_dense = low.step == 1 || high.step == 1;
    const std::uint32_t step =
        is_dense ? 1 : common_step(common_step(low.step, high.step), high.least - low.least);
    if (high.most <= low.most) return {low.least, low.most, step, low.gap};
    const std::uint32_t between = high.least - std::min(high.least, low.most);
    const std::uint32_t within = std::max(low.gap, high.gap);
    return {low.least, high.most, step, std::max(within, between)};
  }

 private:
  HARROW_INLINE static std::uint32_t common_step(std::uint32_t a, std::uint32_t b) {
    while (b != 0) {
      const std::uint32_t rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }
};

inline constexpr std::uint32_t kOutlineWords = 4;

enum class Certainty : std::uint8_t { kNo, kPerhaps, kYes };

/// Where a set lies: its outline and, where that is too rough, a bit for each count.
struct CountSet {
  std::size_t outline;
  std::size_t bits;
  std::uint32_t bit_words;
};

/// Only the words of bits within a set's outline are kept. The sets of one operation have as many.
template <class Scratch>
class CountStore {
 public:
  using Set = CountSet;

  HARROW_INLINE explicit CountStore(Scratch& scratch) : scratch_(scratch) {}

  HARROW_INLINE std::uint32_t& word(std::size_t index) const {
    return scratch_.word(Area::kCounts, index);
  }
  HARROW_INLINE CountOutline outline(Set set) const {
    return {word(set.outline), word(set.outline + 1), word(set.outline + 2), word(set.outline + 3)};
  }
  HARROW_INLINE bool is_empty(Set set) const { return word(set.outline) > word(set.outline + 1); }

  HARROW_INLINE void clear(Set set, std::uint32_t depth = CountOutline::kUncommitted) const {
    store(set, {.gap = depth});
  }

  HARROW_INLINE void fill(Set set, std::uint32_t least, std::uint32_t most) const {
    const std::uint32_t step = least < most ? 1 : 0;
    const Window window = store(set, {least, most, step, step});
    for (std::size_t i = window.first; i < window.end; ++i) {
      bits(set, i) = (i == least / 32 ? ~0U << least % 32 : ~0U) &
                     (i == most / 32 ? ~0U >> (31 - most % 32) : ~0U);
    }
  }

  HARROW_INLINE void copy(Set to, Set from) const {
    const Window window = store(to, outline(from));
    for (std::size_t i = window.first; i < window.end; ++i) bits(to, i) = bits(from, i);
  }

  HARROW_INLINE void unite(Set to, Set a, Set b) const {
    if (is_empty(a) || is_empty(b)) return copy(to, is_empty(a) ? b : a);
    const Window window = store(to, CountOutline::of_both(outline(a), outline(b)));
    if (to.bit_words == 0) return;
    const Window first = window_of(a, outline(a));
    const Window second = window_of(b, outline(b));
    for (std::size_t i = window.first; i < std::min(first.first, window.end); ++i) bits(to, i) = 0;
    for (std::size_t i = first.first; i < first.end; ++i) bits(to, i) = bits(a, i);
    for (std::size_t i = first.end; i < window.end; ++i) bits(to, i) = 0;
    for (std::size_t i = second.first; i < second.end; ++i) bits(to, i) |= bits(b, i);
  }

  /// Each count plus one. It is empty if all would be past `limit`.
  HARROW_INLINE void raise(Set to, Set from, std::uint32_t limit) const {
    const CountOutline lower = outline(from);
    if (lower.empty() || lower.least >= limit) return clear(to);
    const Window window = store(to, {lower.least + 1, lower.most + 1, lower.step, lower.gap});
    const Window source = window_of(from, lower);
    if (window.first >= window.end) return;
    bits(to, window.first) = bits(to, window.end - 1) = 0;
    for (std::size_t i = window.first; i < source.end; ++i) bits(to, i) = bits(from, i) << 1;
    for (std::size_t i = source.first + 1; i < window.end; ++i)
      bits(to, i) |= bits(from, i - 1) >> 31;
  }

  /// The greatest count up to `high` that may be a member, or -1.
  HARROW_INLINE std::int64_t last_up_to(Set set, std::int64_t high) const {
    const CountOutline counts = outline(set);
    if (counts.empty() || high < counts.least) return -1;
    if (high >= counts.most) return counts.most;
    const auto from = static_cast<std::uint32_t>(high);
    if (set.bit_words == 0)
      return counts.step == 1 ? from : from - (from - counts.least) % counts.step;
    std::uint32_t index = from / 32;
    std::uint32_t found = bits(set, index) & ~0U >> (31 - from % 32);
    while (found == 0) found = bits(set, --index);
    return 32 * index + highest_bit(found);
  }

  HARROW_INLINE Certainty has_one_of(Set set, std::int64_t low, std::int64_t high) const {
    if (last_up_to(set, high) < std::max<std::int64_t>(low, 0)) return Certainty::kNo;
    const CountOutline counts = outline(set);
    const bool is_sure = set.bit_words > 0 || low <= counts.least || high >= counts.most ||
                         counts.gap <= std::max<std::int64_t>(counts.step, high - low + 1);
    return is_sure ? Certainty::kYes : Certainty::kPerhaps;
  }

 private:
  struct Window {
    std::size_t first;
    std::size_t end;
  };

  HARROW_INLINE static std::uint32_t highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(bits);
#else
    return 31 - std::countl_zero(bits);
#endif
  }

  HARROW_INLINE std::uint32_t& bits(Set set, std::size_t index) const {
    return word(set.bits + index);
  }
  HARROW_INLINE static Window window_of(Set set, const CountOutline& counts) {
    return {counts.least / 32, std::min(counts.most / 32 + 1, set.bit_words)};
  }
  HARROW_INLINE Window store(Set set, const CountOutline& counts) const {
    word(set.outline) = counts.least;
    word(set.outline + 1) = counts.most;
    word(set.outline + 2) = counts.step;
    word(set.outline + 3) = counts.gap;
    return window_of(set, counts);
  }

  Scratch& scratch_;
};

}  // namespace harrow::regex
