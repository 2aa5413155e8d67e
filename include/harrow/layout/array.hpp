#pragma once

#include <cstddef>
#include <stdexcept>
#include <utility>

#include "harrow/layout/storage.hpp"
#include "harrow/layout/view.hpp"

namespace harrow::layout {

enum class Contents { kZeroed, kUninitialized };

// Owns a fixed number of records. It moves but does not copy: copy() does that, to any layout.
template <class Record, class Layout, class Shape = Line,
          ByteAllocator Allocator = detail::DefaultAllocator<Record>>
class Array : public detail::ViewOwner<View<Record, Layout, Shape>> {
 public:
  using View = layout::View<Record, Layout, Shape>;

  explicit Array(Shape shape = {}, const Allocator& allocator = {},
                 Contents contents = Contents::kZeroed)
      : memory_(allocator) {
    detail::require_fit<Fields>(shape);
    typename View::BlockTable blocks{};
    memory_ = detail::allocate_blocks<View>(allocator, shape.capacity(), blocks);
    // Counters, offsets and words shared by packed values must never be indeterminate.
    if (contents == Contents::kZeroed || !detail::kAllPlain<typename View::Mapping, Fields>) {
      memory_.clear();
    }
    this->view_ = View(blocks, shape);
  }
  Array(Array&& other) noexcept : memory_(std::move(other.memory_)) {
    this->view_ = std::exchange(other.view_, {});
  }
  Array& operator=(Array&& other) noexcept {
    memory_ = std::move(other.memory_);
    this->view_ = std::exchange(other.view_, {});
    return *this;
  }

 private:
  using Fields = FieldsOf<Record>;

  detail::Allocation<Allocator> memory_;
};

// An Array of a count of records, or of Extents in the given Order, with every byte zero.
template <class Record, class Layout, class Order = RowMajor,
          ByteAllocator Allocator = detail::DefaultAllocator<Record>>
auto allocate(auto extents, const Allocator& allocator = {},
              Contents contents = Contents::kZeroed) {
  auto shape = detail::shape_of<Order>(extents);
  return Array<Record, Layout, decltype(shape), Allocator>(shape, allocator, contents);
}

}  // namespace harrow::layout
