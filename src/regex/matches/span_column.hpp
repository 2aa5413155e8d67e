#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory_pool.hpp"
#include "harrow/layout/vector.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex {

/// One group's spans, match after match.
class SpanColumn {
 public:
  /// Loops that work in rounds may use this many spans past the end, through `padded_view`.
  static constexpr std::size_t kSpare = 32;

  /// What is added is not initialised.
  void resize(std::size_t size) {
    spans_.resize_for_overwrite(size + kSpare);
    size_ = size;
  }

  SpanView view() { return {spans_.view().blocks(), layout::Line(size_, spans_.capacity())}; }
  ConstSpanView view() const {
    return {spans_.view().blocks(), layout::Line(size_, spans_.capacity())};
  }
  SpanView padded_view() { return spans_.view(); }
  ConstSpanView padded_view() const { return spans_.view(); }

 private:
  struct PoolAllocator {
    static void* allocate(std::size_t bytes) { return allocate_block(bytes).data; }
    static void deallocate(void* data, std::size_t bytes) {
      free_block({data, block_size_for(bytes)});
    }
  };

  layout::Vector<Span, SpanLayout, PoolAllocator> spans_;
  std::size_t size_ = 0;
};

}  // namespace harrow::regex
