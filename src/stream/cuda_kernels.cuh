// The CUDA kernels, through views and by hand. tests/stream checks that nvcc turns both into the
// same machine code.
#pragma once

#include <cstddef>

#include "stream/raw_types.hpp"

namespace harrow::stream {

inline constexpr unsigned kBlockThreads = 256;
inline constexpr unsigned kTermsPerThread = 64;  // of a sum

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
}

// Adds every thread's value to *total, with one atomic operation for the block.
template <class T>
__device__ void add_to_total(T value, double* total) {
  constexpr unsigned kWarp = 32;
  __shared__ T warp_sums[kBlockThreads / kWarp];
  for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(~0U, value, distance);
  }
  if (threadIdx.x % kWarp == 0) warp_sums[threadIdx.x / kWarp] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    T sum = 0;
    for (const T warp_sum : warp_sums) sum += warp_sum;
    atomicAdd(total, static_cast<double>(sum));
  }
}

// Gives this thread its share of the n elements: one to store, or a grid's stride of them to sum.
template <Kernel kKernel, class T, class Element>
__device__ void run_thread(std::size_t n, double* total, Element element) {
  if constexpr (is_reduction(kKernel)) {
    T sum = 0;
    for (std::size_t i = thread_index(); i < n; i += std::size_t{gridDim.x} * kBlockThreads) {
      sum += element(i);
    }
    add_to_total(sum, total);
  } else if (thread_index() < n) {
    element(thread_index());
  }
}

template <Kernel kKernel, class T>
__device__ T apply(T& a, T& b, T& c) {
  const T value = formula<kKernel>(a, b, c);
  if constexpr (!is_reduction(kKernel)) output<kKernel>(a, b, c) = value;
  return value;
}

template <Kernel kKernel, class T, Layout kLayout>
__global__ void view_kernel(double* total, Triples<T, kLayout> triples) {
  run_thread<kKernel, T>(triples.size(), total, [=](std::size_t i) {
    return apply<kKernel>(triples[i].a, triples[i].b, triples[i].c);
  });
}

template <class T, Layout kLayout>
struct Pointers;
template <class T>
struct Pointers<T, Layout::kAos> {
  Triple<T>* triples;
  std::size_t size;
};
template <class T>
struct Pointers<T, Layout::kSoa> {
  T *a, *b, *c;
  std::size_t size;
};
template <class T>
struct Pointers<T, Layout::kAosoa> {
  Tile<T>* tiles;
  std::size_t size;
};

template <Kernel kKernel, class T, Layout kLayout>
__global__ void raw_kernel(double* total, Pointers<T, kLayout> p) {
  run_thread<kKernel, T>(p.size, total, [=](std::size_t i) {
    if constexpr (kLayout == Layout::kAos) {
      return apply<kKernel>(p.triples[i].a, p.triples[i].b, p.triples[i].c);
    } else if constexpr (kLayout == Layout::kSoa) {
      return apply<kKernel>(p.a[i], p.b[i], p.c[i]);
    } else {
      Tile<T>& tile = p.tiles[i / kLanes];
      return apply<kKernel>(tile.a[i % kLanes], tile.b[i % kLanes], tile.c[i % kLanes]);
    }
  });
}

template <class T, Layout kLayout>
__global__ void reset_kernel(Triples<T, kLayout> triples) {
  if (thread_index() < triples.size()) {
    triples[thread_index()] = {static_cast<T>(kStartA), static_cast<T>(kStartB),
                               static_cast<T>(kStartC)};
  }
}

}  // namespace harrow::stream
