#pragma once

#include <cstddef>
#include <iterator>

#include "harrow/layout/portability.hpp"

namespace harrow::layout {

// Walks a view with its last index varying fastest, whatever the order in memory. It carries a
// copy of the view, so it is valid for as long as the memory is.
template <class View>
class Iterator {
 public:
  using value_type = typename View::value_type;
  using reference = typename View::reference;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using iterator_category = std::random_access_iterator_tag;

  Iterator() = default;
  HARROW_INLINE Iterator(const View& view, difference_type position)
      : view_(view), position_(position) {}

  HARROW_INLINE reference operator*() const { return view_.nth(position_); }
  HARROW_INLINE reference operator[](difference_type distance) const {
    return view_.nth(position_ + distance);
  }

  HARROW_INLINE Iterator& operator+=(difference_type distance) {
    position_ += distance;
    return *this;
  }
  HARROW_INLINE Iterator& operator-=(difference_type distance) { return *this += -distance; }
  HARROW_INLINE Iterator& operator++() { return *this += 1; }
  HARROW_INLINE Iterator& operator--() { return *this += -1; }
  HARROW_INLINE Iterator operator++(int) { return {view_, position_++}; }
  HARROW_INLINE Iterator operator--(int) { return {view_, position_--}; }

  HARROW_INLINE friend Iterator operator+(Iterator it, difference_type n) { return it += n; }
  HARROW_INLINE friend Iterator operator+(difference_type n, Iterator it) { return it += n; }
  HARROW_INLINE friend Iterator operator-(Iterator it, difference_type n) { return it -= n; }
  HARROW_INLINE difference_type operator-(const Iterator& other) const {
    return position_ - other.position_;
  }

  // Spelt out, because std::strong_ordering does not work in device code.
  HARROW_INLINE bool operator==(const Iterator& other) const {
    return position_ == other.position_;
  }
  HARROW_INLINE bool operator<(const Iterator& other) const { return position_ < other.position_; }
  HARROW_INLINE bool operator>(const Iterator& other) const { return other < *this; }
  HARROW_INLINE bool operator<=(const Iterator& other) const { return !(other < *this); }
  HARROW_INLINE bool operator>=(const Iterator& other) const { return !(*this < other); }

  HARROW_INLINE friend value_type iter_move(const Iterator& it) { return *it; }

 private:
  View view_;
  difference_type position_ = 0;
};

}  // namespace harrow::layout
