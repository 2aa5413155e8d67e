#pragma once

#include <algorithm>
#include <cstdint>

#include "columns/buffer.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::regex {

/// For the backtracker's log, and again for its stack.
inline constexpr std::size_t kMostScratchBytes = std::size_t{4} << 30;

[[noreturn]] inline void fail_for_scratch() {
  throw LimitError("matching this pattern in so long a row is past the limit of 4 GiB of scratch");
}

/// A bit for each (position, join) pair that the backtracker has reached. It covers only the
/// positions from the current attempt's start to the farthest one reached.
class VisitLog {
 public:
  explicit VisitLog(std::size_t joins) : joins_(joins) {}

  void clear(std::uint32_t position) {
    base_ = position;
    words_.clear();
  }

  /// Returns whether the pair is new.
  bool visit(std::uint32_t position, std::uint32_t join) {
    const std::size_t bit = (position - base_) * joins_ + join;
    if (bit / 64 >= words_.size()) cover(bit / 64);
    const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
    const bool is_new = (words_[bit / 64] & mask) == 0;
    words_[bit / 64] |= mask;
    return is_new;
  }

  void forget_at(std::uint32_t position) {
    const std::size_t end = std::min((position - base_ + 1) * joins_, words_.size() * 64);
    for (std::size_t bit = (position - base_) * joins_; bit < end;) {
      const std::size_t count = std::min(end - bit, 64 - bit % 64);
      words_[bit / 64] &= ~(~std::uint64_t{0} >> (64 - count) << (bit % 64));
      bit += count;
    }
  }

  /// Frees what lies before `position`, once that is most of the log.
  void advance_to(std::uint32_t position) {
    const std::size_t skipped = (position - base_) / 64;  // this many times 64 positions
    if (skipped * joins_ < std::max(kWordsAtOnce, words_.size() / 2)) return;
    if (skipped * joins_ >= words_.size()) return clear(position);
    std::copy(words_.begin() + skipped * joins_, words_.end(), words_.data());
    words_.resize(words_.size() - skipped * joins_);
    base_ += skipped * 64;
  }

 private:
  static constexpr std::size_t kWordsAtOnce = 32;

  void cover(std::size_t word) {
    if (word >= kMostScratchBytes / sizeof(std::uint64_t)) fail_for_scratch();
    const std::size_t added = word + kWordsAtOnce - words_.size();
    std::fill_n(words_.extend(added), added, 0);
  }

  std::size_t joins_;
  std::uint32_t base_ = 0;
  columns::Buffer<std::uint64_t> words_;
};

}  // namespace harrow::regex
