#pragma once

#include <cstddef>
#include <cstdint>

#include "columns/memory_pool.hpp"
#include "harrow/layout/vector.hpp"

namespace harrow::regex {

/// Byte positions in a batch's text.
struct Span {
  std::uint32_t start;
  std::uint32_t end;
};
HARROW_RECORD(Span, start, end);

/// The span of a group that took no part in the match. Its length is zero.
inline constexpr std::uint32_t kUnset = UINT32_MAX;

/// Chosen by measurement: see docs/performance.md.
using SpanLayout = layout::SoA;
using SpanView = layout::View<Span, SpanLayout>;
using ConstSpanView = layout::View<const Span, SpanLayout>;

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
    static void* allocate(std::size_t bytes) { return columns::allocate_block(bytes).data; }
    static void deallocate(void* data, std::size_t bytes) {
      columns::free_block({data, columns::block_size_for(bytes)});
    }
  };

  layout::Vector<Span, SpanLayout, PoolAllocator> spans_;
  std::size_t size_ = 0;
};

}  // namespace harrow::regex
