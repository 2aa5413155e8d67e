// The CPU kernels as one would write them by hand for each layout, with every trick that the views
// use: no aliasing, unrolling, many partial sums, and non-temporal stores of the widest vector.
// They are the bar that `--compare` holds the views to.
#pragma once

#include <cstddef>

#include "harrow/layout/stores.hpp"
#include "stream/raw_types.hpp"

namespace harrow::stream {

template <class T>
inline constexpr std::size_t kLine = layout::kCacheLine / sizeof(T);
template <class T>
inline constexpr std::size_t kSums = 4 * kLine<T>;

// GCC zeroes `= {}` with a string instruction that is slow to start.
template <class T>
void clear(T (&sums)[kSums<T>]) {
  for (T& sum : sums) sum = 0;
}

template <std::size_t kCount, class T>
T add_up(T* sums) {
  if constexpr (kCount == 1) {
    return sums[0];
  } else {
    for (std::size_t i = 0; i < kCount / 2; ++i) sums[i] += sums[kCount / 2 + i];
    return add_up<kCount / 2>(sums);
  }
}

template <Kernel kKernel, class T>
T run_raw_aos(Triple<T>* __restrict p, std::size_t n) {
  if constexpr (is_reduction(kKernel)) {
    T sums[kSums<T>];
    clear(sums);
    T rest = 0;
    std::size_t i = 0;
    for (; i + kSums<T> <= n; i += kSums<T>) {
#pragma GCC unroll 16
      for (std::size_t j = 0; j < kSums<T>; ++j) {
        sums[j] += formula<kKernel>(p[i + j].a, p[i + j].b, p[i + j].c);
      }
    }
    for (; i < n; ++i) rest += formula<kKernel>(p[i].a, p[i].b, p[i].c);
    return add_up<kSums<T>>(sums) + rest;
  } else {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < n; ++i) {
      output<kKernel>(p[i].a, p[i].b, p[i].c) = formula<kKernel>(p[i].a, p[i].b, p[i].c);
    }
    return 0;
  }
}

template <Kernel kKernel, std::size_t kVectorBytes, class T>
T run_raw_soa(T* __restrict a, T* __restrict b, T* __restrict c, std::size_t n, bool streaming) {
  std::size_t i = 0;
  if constexpr (is_reduction(kKernel)) {
    T sums[kSums<T>];
    clear(sums);
    T rest = 0;
    for (; i + kSums<T> <= n; i += kSums<T>) {
#pragma GCC unroll 16
      for (std::size_t j = 0; j < kSums<T>; ++j) {
        sums[j] += formula<kKernel>(a[i + j], b[i + j], c[i + j]);
      }
    }
    for (; i < n; ++i) rest += formula<kKernel>(a[i], b[i], c[i]);
    return add_up<kSums<T>>(sums) + rest;
  } else {
    if (streaming) {
      for (; i + kLine<T> <= n; i += kLine<T>) {
        alignas(layout::kCacheLine) T line[kLine<T>];
        for (std::size_t j = 0; j < kLine<T>; ++j) {
          line[j] = formula<kKernel>(a[i + j], b[i + j], c[i + j]);
        }
        layout::detail::stream_lines<kVectorBytes>(output<kKernel>(a, b, c) + i, line,
                                                   sizeof(line));
      }
      layout::detail::finish_streaming();
    }
#pragma GCC unroll 8
    for (; i < n; ++i) output<kKernel>(a[i], b[i], c[i]) = formula<kKernel>(a[i], b[i], c[i]);
    return 0;
  }
}

template <Kernel kKernel, std::size_t kVectorBytes, class T>
T run_raw_aosoa(Tile<T>* __restrict tiles, std::size_t n, bool streaming) {
  const auto value = [tiles](std::size_t t, std::size_t j) {
    return formula<kKernel>(tiles[t].a[j], tiles[t].b[j], tiles[t].c[j]);
  };
  const std::size_t whole = n / kLanes;
  if constexpr (is_reduction(kKernel)) {
    constexpr std::size_t kTiles = kSums<T> / kLanes;
    T sums[kSums<T>];
    clear(sums);
    T rest = 0;
    std::size_t t = 0;
    for (; t + kTiles <= whole; t += kTiles) {
      for (std::size_t k = 0; k < kTiles; ++k) {
#pragma GCC unroll 16
        for (std::size_t j = 0; j < kLanes; ++j) sums[k * kLanes + j] += value(t + k, j);
      }
    }
    for (std::size_t i = t * kLanes; i < n; ++i) rest += value(i / kLanes, i % kLanes);
    return add_up<kSums<T>>(sums) + rest;
  } else {
    const auto target = [tiles](std::size_t t, std::size_t j) -> T& {
      return output<kKernel>(tiles[t].a[j], tiles[t].b[j], tiles[t].c[j]);
    };
    if (streaming) {
      for (std::size_t t = 0; t < whole; ++t) {
        alignas(layout::kCacheLine) T lines[kLanes];
        for (std::size_t j = 0; j < kLanes; ++j) lines[j] = value(t, j);
        layout::detail::stream_lines<kVectorBytes>(&target(t, 0), lines, sizeof(lines));
      }
      layout::detail::finish_streaming();
    } else {
      for (std::size_t t = 0; t < whole; ++t) {
        for (std::size_t j = 0; j < kLanes; ++j) target(t, j) = value(t, j);
      }
    }
    for (std::size_t j = 0; j < n % kLanes; ++j) target(whole, j) = value(whole, j);
    return 0;
  }
}

template <Kernel kKernel, class T, Layout kLayout, std::size_t kVectorBytes>
T run_raw(const Arrays& arrays, [[maybe_unused]] bool streaming) {
  if constexpr (kLayout == Layout::kAos) {
    return run_raw_aos<kKernel>(reinterpret_cast<Triple<T>*>(arrays.blocks[0]), arrays.size);
  } else if constexpr (kLayout == Layout::kSoa) {
    return run_raw_soa<kKernel, kVectorBytes>(
        reinterpret_cast<T*>(arrays.blocks[0]), reinterpret_cast<T*>(arrays.blocks[1]),
        reinterpret_cast<T*>(arrays.blocks[2]), arrays.size, streaming);
  } else {
    return run_raw_aosoa<kKernel, kVectorBytes>(reinterpret_cast<Tile<T>*>(arrays.blocks[0]),
                                                arrays.size, streaming);
  }
}

}  // namespace harrow::stream
