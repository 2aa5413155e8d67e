#include <algorithm>
#include <stdexcept>
#include <string>

#include "harrow/layout/array.hpp"
#include "harrow/layout/cuda.hpp"
#include "stream/cuda_kernels.cuh"
#include "stream/device.hpp"
#include "stream/host.hpp"

namespace harrow::stream {
namespace {

using layout::check_cuda;

unsigned blocks_for(std::size_t elements, std::size_t per_thread) {
  const std::size_t per_block = per_thread * kBlockThreads;
  return static_cast<unsigned>((elements + per_block - 1) / per_block);
}

template <class T, Layout kLayout>
class CudaWorkload : public Workload {
 public:
  explicit CudaWorkload(std::size_t elements)
      : triples_(elements, {}, layout::Contents::kUninitialized), total_(1) {}

  void reset() override {
    reset_kernel<T, kLayout><<<blocks_for(triples_.size(), 1), kBlockThreads>>>(triples_.view());
    check_cuda(cudaGetLastError(), "cannot launch a kernel");
    check_cuda(cudaDeviceSynchronize(), "a kernel failed");
  }

  double run(Kernel kernel, Code code, std::size_t times) override {
    for (std::size_t i = 0; i < times; ++i) {
      if (is_reduction(kernel)) {
        check_cuda(cudaMemsetAsync(total(), 0, sizeof(double)), "cannot clear the sum");
      }
      with_kernel(kernel, [&](auto constant) { launch<decltype(constant)::value>(code); });
      check_cuda(cudaGetLastError(), "cannot launch a kernel");
    }
    check_cuda(cudaDeviceSynchronize(), "a kernel failed");
    double sum = 0;
    if (is_reduction(kernel))
      layout::transfer(total_, layout::view_of<double, layout::AoS>(1, &sum));
    return sum;
  }

  Triple<Spread> inspect() override {
    auto host = layout::allocate<Triple<T>, LayoutType<kLayout>>(triples_.size());
    layout::transfer(triples_, host);
    Triple<Spread> spreads;
    include_all(spreads, host.view());
    return spreads;
  }

 private:
  double* total() { return reinterpret_cast<double*>(total_.view().block(0)); }

  template <Kernel kKernel>
  void launch(Code code) {
    const unsigned blocks =
        blocks_for(triples_.size(), is_reduction(kKernel) ? kTermsPerThread : 1);
    if (code == Code::kView) {
      view_kernel<kKernel, T, kLayout><<<blocks, kBlockThreads>>>(total(), triples_.view());
    } else {
      raw_kernel<kKernel, T, kLayout><<<blocks, kBlockThreads>>>(total(), pointers());
    }
  }

  Pointers<T, kLayout> pointers() {
    const auto [blocks, size] = arrays_of(triples_.view());
    if constexpr (kLayout == Layout::kAos) {
      return {reinterpret_cast<Triple<T>*>(blocks[0]), size};
    } else if constexpr (kLayout == Layout::kSoa) {
      return {reinterpret_cast<T*>(blocks[0]), reinterpret_cast<T*>(blocks[1]),
              reinterpret_cast<T*>(blocks[2]), size};
    } else {
      return {reinterpret_cast<Tile<T>*>(blocks[0]), size};
    }
  }

  layout::Array<Triple<T>, LayoutType<kLayout>, layout::Line, layout::CudaAllocator> triples_;
  layout::Array<double, layout::AoS, layout::Line, layout::CudaAllocator> total_;
};

cudaDeviceProp properties_of(int index) {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, index), "cannot query the CUDA device");
  return properties;
}

class CudaDevice : public Device {
 public:
  explicit CudaDevice(int index) : properties_(properties_of(index)) {
    check_cuda(cudaSetDevice(index), "cannot use the CUDA device");
  }

  std::string description() const override { return properties_.name; }
  std::size_t cache_bytes() const override { return properties_.l2CacheSize / 2; }

  std::unique_ptr<Workload> allocate(const Problem& problem) override {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "cannot query the CUDA device");
    require_memory(problem, free_bytes, "device memory");
    require_memory(problem, available_memory(), "host memory, which validation uses,");
    return with_types(problem.precision, problem.layout,
                      [&](auto zero, auto constant) -> std::unique_ptr<Workload> {
                        using Result = CudaWorkload<decltype(zero), decltype(constant)::value>;
                        return std::make_unique<Result>(problem.elements);
                      });
  }

 private:
  cudaDeviceProp properties_;
};

int count_devices() {
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  // The runtime calls a missing driver an insufficient one.
  int driver_version = 0;
  if (code != cudaSuccess && cudaDriverGetVersion(&driver_version) == cudaSuccess &&
      driver_version == 0) {
    throw std::runtime_error("CUDA is not available: no NVIDIA driver is installed");
  }
  check_cuda(code, "CUDA is not available");
  if (count == 0) throw std::runtime_error("CUDA is not available: there is no device");
  return count;
}

}  // namespace

std::unique_ptr<Device> open_cuda(int index) {
  if (index >= count_devices()) {
    throw std::runtime_error("there is no CUDA device " + std::to_string(index) + ": see --list");
  }
  return std::make_unique<CudaDevice>(index);
}

std::vector<std::string> cuda_device_names() {
  std::vector<std::string> names;
  for (int index = 0, count = count_devices(); index < count; ++index) {
    names.emplace_back(properties_of(index).name);
  }
  return names;
}

}  // namespace harrow::stream
