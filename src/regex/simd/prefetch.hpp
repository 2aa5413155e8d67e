// A batch's first pass waits for memory while the later ones leave it idle. So the later ones ask,
// a line at a time, for the text that follows the batch, which is usually the next batch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "columns/batch.hpp"

namespace harrow::regex {

/// How far ahead a first pass asks. The processor does not look beyond the page by itself.
inline constexpr std::size_t kScanAhead = 4096;

/// Asking cannot fault, so the address need not be readable.
[[gnu::always_inline]] inline void prefetch(const std::uint8_t* text, std::size_t ahead) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the buffer
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(text) + ahead),
                     0, 2);
}

class Prefetcher {
 public:
  explicit Prefetcher(const columns::Batch& batch)
      : text_(batch.text), next_(batch.bytes()), end_(batch.is_in_place ? 2 * next_ : 0) {}

  [[gnu::always_inline]] void ask_for_lines(std::size_t count) {
    if (next_ >= end_) return;
    for (std::size_t i = 0; i < count; ++i) prefetch(text_, next_ + 64 * i);
    next_ += 64 * count;
  }

 private:
  const std::uint8_t* text_;
  std::size_t next_;
  std::size_t end_;
};

}  // namespace harrow::regex
