// A batch's first pass waits for memory while the later ones leave it idle. So the later ones ask,
// a line at a time, for the text that follows the batch, which is usually the next batch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/prefetch.hpp"
#include "columns/batch.hpp"

namespace harrow::regex {

class Prefetcher {
 public:
  explicit Prefetcher(const columns::Batch& batch)
      : text_(batch.text), next_(batch.bytes()), end_(batch.is_in_place ? 2 * next_ : 0) {}

  /// For what has been asked for already.
  void skip(std::size_t bytes) { next_ += bytes; }

  [[gnu::always_inline]] void ask_for_lines(std::size_t count) {
    if (next_ >= end_) return;
    for (std::size_t i = 0; i < count; ++i) prefetch(text_, next_ + 64 * i);
    next_ += 64 * count;
  }

  /// Asks for as much of the next batch as there is of this one before `position`.
  [[gnu::always_inline]] void ask_up_to(std::size_t position) {
    for (const std::size_t end = std::min(end_, end_ / 2 + position); next_ < end; next_ += 64) {
      prefetch(text_, next_);
    }
  }

 private:
  const std::uint8_t* text_;
  std::size_t next_;
  std::size_t end_;
};

}  // namespace harrow::regex
