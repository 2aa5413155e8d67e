#pragma once

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <atomic>
#endif

#include "harrow/layout/view.hpp"

namespace harrow::layout {

// Each leaf is a std::atomic_ref, or under nvcc its twin that device code can use.
struct AtomicAccess {
  static constexpr bool kAllowsProxies = false;
  template <class T>
#ifdef __CUDACC__
  using Reference = cuda::atomic_ref<T>;
#else
  using Reference = std::atomic_ref<T>;
#endif
};

// The same records, each leaf accessed atomically: atomic(view)[i].hits += 1. A whole record is
// not loaded or stored as one.
template <class Record, class Layout, class Shape>
HARROW_INLINE View<Record, Layout, Shape, AtomicAccess> atomic(View<Record, Layout, Shape> view) {
  static_assert(!std::is_const_v<Record>, "atomic access needs a writable view");
  return {view.blocks(), view.shape()};
}

}  // namespace harrow::layout
