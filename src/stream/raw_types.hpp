// What the hand-written kernels, on either device, share.
#pragma once

#include "stream/kernel.hpp"

namespace harrow::stream {

template <class T>
struct Tile {
  T a[kLanes], b[kLanes], c[kLanes];
};

// What a kernel stores or sums for one element.
template <Kernel kKernel, class T>
HARROW_INLINE T formula(const T& a, const T& b, const T& c) {
  constexpr T kS = kScalar;
  switch (kKernel) {
    case Kernel::kMul: return kS * c;
    case Kernel::kAdd: return a + b;
    case Kernel::kTriad: return b + kS * c;
    case Kernel::kNstream: return a + (b + kS * c);
    case Kernel::kDot: return a * b;
    default: return a;
  }
}

// Where it stores it.
template <Kernel kKernel, class T>
HARROW_INLINE T& output(T& a, T& b, T& c) {
  return kKernel == Kernel::kMul ? b : kKernel == Kernel::kCopy || kKernel == Kernel::kAdd ? c : a;
}

}  // namespace harrow::stream
