#pragma once

#include <algorithm>
#include <cstdint>

#include "regex/engines/backtrack/backtrack_tables.hpp"

namespace harrow::regex {

/// The arrays of 32-bit words that a search's scratch provides beside the backtracker's stack.
enum class Area : std::uint8_t { kSlots, kMarks, kOutcomes, kCaptures, kCounts };

struct LogExtent {
  std::uint32_t base;
  std::uint32_t words;
};

/// What the backtracker remembers of each (position, join) pair. It covers only the positions from
/// the current attempt's start to the farthest one reached.
template <class Scratch>
class VisitedSet {
 public:
  HARROW_INLINE VisitedSet(const MemoShape& shape, Scratch& scratch)
      : shape_(shape), scratch_(scratch) {}

  HARROW_INLINE LogExtent extent() const { return {base_, static_cast<std::uint32_t>(words_)}; }
  HARROW_INLINE void resume(LogExtent extent) {
    base_ = extent.base;
    words_ = extent.words;
  }

  /// Makes the marks of a position usable. Returns false if there is no room.
  HARROW_INLINE bool cover(std::uint32_t position) {
    const std::size_t needed = (bit_of(position, shape_.marks) + 31) / 32;
    return needed <= words_ || grow(needed);
  }

  /// Sets a mark and returns whether it was set before.
  HARROW_INLINE bool mark(std::uint32_t position, std::uint32_t index) {
    const std::size_t bit = bit_of(position, index);
    std::uint32_t& word = scratch_.word(Area::kMarks, bit / 32);
    const bool was_set = (word >> (bit % 32) & 1) != 0;
    word |= 1U << (bit % 32);
    return was_set;
  }
  HARROW_INLINE bool is_marked(std::uint32_t position, std::uint32_t index) const {
    const std::size_t bit = bit_of(position, index);
    return (scratch_.word(Area::kMarks, bit / 32) >> (bit % 32) & 1) != 0;
  }
  /// Not initialised: a mark tells whether it was written.
  HARROW_INLINE std::uint32_t& outcome(std::uint32_t position, std::uint32_t index) const {
    return scratch_.word(Area::kOutcomes, std::size_t{position - base_} * shape_.outcomes + index);
  }

  /// What is known of subroutines holds for any match, so it stays.
  HARROW_INLINE void forget_main_marks(std::uint32_t position) {
    const std::size_t end = std::min(bit_of(position, shape_.main_marks), words_ * 32);
    for (std::size_t bit = bit_of(position, 0); bit < end;) {
      const std::size_t count = std::min(end - bit, 32 - bit % 32);
      scratch_.word(Area::kMarks, bit / 32) &= ~(~0U >> (32 - count) << (bit % 32));
      bit += count;
    }
  }

  /// Frees what lies before `position`, once that is most of the log. Returns whether it is empty.
  HARROW_INLINE bool advance_to(std::uint32_t position) {
    position -= std::min(position, shape_.reach_back);
    if (bit_of(position, 0) >= words_ * 32) {
      resume({position, 0});
      return true;
    }
    const std::uint32_t groups = (position - base_) / 32;  // of positions that fill whole words
    if (std::size_t{groups} * shape_.marks > words_ / 2) slide(groups);
    return false;
  }

 private:
  HARROW_INLINE std::size_t bit_of(std::uint32_t position, std::uint32_t index) const {
    return std::size_t{position - base_} * shape_.marks + index;
  }
  HARROW_INLINE std::size_t outcome_words(std::size_t mark_words) const {
    return shape_.outcomes == 0 ? 0 : mark_words * 32 / shape_.marks * shape_.outcomes;
  }

  HARROW_HOST_DEVICE bool grow(std::size_t words) {
    words += Scratch::kSpareMarkWords;
    if (!scratch_.reserve(Area::kMarks, words) ||
        !scratch_.reserve(Area::kOutcomes, outcome_words(words))) {
      return false;
    }
    for (std::size_t i = words_; i < words; ++i) scratch_.word(Area::kMarks, i) = 0;
    words_ = words;
    return true;
  }

  HARROW_HOST_DEVICE void slide(std::uint32_t groups) {
    const auto move_down = [&](Area area, std::size_t by, std::size_t end) {
      for (std::size_t i = by; i < end; ++i) scratch_.word(area, i - by) = scratch_.word(area, i);
    };
    move_down(Area::kOutcomes, std::size_t{groups} * 32 * shape_.outcomes, outcome_words(words_));
    move_down(Area::kMarks, std::size_t{groups} * shape_.marks, words_);
    words_ -= std::size_t{groups} * shape_.marks;
    base_ += groups * 32;
  }

  MemoShape shape_;
  Scratch& scratch_;
  std::uint32_t base_ = 0;
  std::size_t words_ = 0;
};

}  // namespace harrow::regex
