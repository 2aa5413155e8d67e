// Memory on a CUDA device. Needs the CUDA runtime, but not nvcc.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "harrow/layout/walk.hpp"

namespace harrow::layout {

class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, const std::string& action)
      : std::runtime_error(action + ": " + cudaGetErrorString(code)), code_(code) {}
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

inline void check_cuda(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the check of the next launch would report it again
  throw CudaError(code, action);
}

enum class CudaMemory {
  kDevice,   // for kernels only
  kManaged,  // for kernels and the host
  kPinned,   // on the host, for fast transfers
};

// allocate<Particle, SoA>(n, CudaAllocator{}) owns device memory; kernels take its view().
struct CudaAllocator {
  CudaMemory kind = CudaMemory::kDevice;

  void* allocate(std::size_t bytes) const {
    void* memory = nullptr;
    check_cuda(kind == CudaMemory::kDevice    ? cudaMalloc(&memory, bytes)
               : kind == CudaMemory::kManaged ? cudaMallocManaged(&memory, bytes)
                                              : cudaMallocHost(&memory, bytes),
               "cannot allocate CUDA memory");
    return memory;
  }
  void deallocate(void* memory, std::size_t) const {
    const cudaError_t code = kind == CudaMemory::kPinned ? cudaFreeHost(memory) : cudaFree(memory);
    // A destructor cannot throw. At exit, the runtime may be gone before a static Array is.
    if (code != cudaSuccess && code != cudaErrorCudartUnloading) {
      std::fprintf(stderr, "cannot free CUDA memory: %s\n", cudaGetErrorString(code));
    }
  }
  void clear(void* memory, std::size_t bytes) const {
    check_cuda(cudaMemset(memory, 0, bytes), "cannot clear CUDA memory");
    check_cuda(cudaStreamSynchronize(nullptr), "cannot clear CUDA memory");
  }
};

// Copies records of one layout and shape between any two kinds of memory, block by block, and
// waits for it. To change the layout as well, copy() on the host first.
template <class Source, class Target>
void transfer(const Source& source, Target&& target) {
  const auto from = source.view().as_const();
  const auto to = target.view();
  using To = std::remove_const_t<decltype(to)>;
  static_assert(std::is_same_v<decltype(to.as_const()), std::remove_const_t<decltype(from)>>,
                "transfer() needs the same record, layout and shape on both sides");
  static_assert(!detail::kIsWindow<detail::ShapeOf<To>>, "transfer() does not take subviews");
  static_assert(!To::Fields::kHasStrings, "transfer() does not take strings");
  detail::require_same_extents(from, to);
  if (from.shape().capacity() != to.shape().capacity()) {
    throw std::invalid_argument("the two views differ in capacity: shrink_to_fit() the Vector");
  }
  for (std::size_t block = 0; block != To::Mapping::kBlocks; ++block) {
    if (to.block_bytes(block) == 0) continue;
    check_cuda(
        cudaMemcpy(to.block(block), from.block(block), to.block_bytes(block), cudaMemcpyDefault),
        "cannot copy CUDA memory");
  }
}

}  // namespace harrow::layout
