// The only file that calls the CUDA runtime, and the only one that nvcc compiles.
#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>
#include <thrust/iterator/transform_iterator.h>

#include <array>
#include <cub/device/device_scan.cuh>
#include <map>
#include <memory>
#include <mutex>

#include "harrow/regex/error.hpp"
#include "regex/cuda/runtime/backend.hpp"
#include "regex/cuda/runtime/kernel_list.hpp"

namespace harrow::regex::cuda {

struct CudaBlock {
  static constexpr unsigned kAllLanes = 0xFFFFFFFF;

  __device__ std::uint32_t thread() const { return threadIdx.x; }
  __device__ std::uint32_t size() const { return blockDim.x; }
  __device__ std::uint32_t index() const { return blockIdx.x; }
  __device__ std::uint32_t count() const { return gridDim.x; }
  __device__ std::uint8_t* shared() const {
    extern __shared__ Quad memory[];
    return reinterpret_cast<std::uint8_t*>(memory);
  }
  __device__ void barrier() const { __syncthreads(); }
  __device__ std::uint32_t ballot(bool flag) const { return __ballot_sync(kAllLanes, flag); }
  __device__ std::uint32_t shuffle(std::uint32_t value, std::uint32_t lane) const {
    return __shfl_sync(kAllLanes, value, lane);
  }
  __device__ void start_copy(void* to, const void* from) const {
    __pipeline_memcpy_async(to, from, sizeof(Quad));
  }
  __device__ void end_copies() const {
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }
};

/// Two of the largest blocks leave a thread 64 registers.
template <class Kernel>
constexpr int kLeastBlocks = std::same_as<Kernel, DfaRows> ? 2 : 1;

template <class Kernel>
__global__ void __launch_bounds__(kLargestBlock, kLeastBlocks<Kernel>)
    run(const __grid_constant__ Kernel kernel) {
  CudaBlock block;
  kernel(block);
}

struct Widen {
  __host__ __device__ std::uint64_t operator()(std::uint32_t value) const { return value; }
};

namespace {

struct CompiledKernel {
  const void* function;
  const char* name;
};

template <class... Kernels>
auto compile(KernelList<Kernels...>) {
  return std::array{CompiledKernel{reinterpret_cast<const void*>(run<Kernels>), Kernels::kName}...};
}

const auto kKernels = compile(AllKernels());

/// Forgets a fault, or the next check in this thread would report it again.
void forget_fault() { static_cast<void>(cudaGetLastError()); }

void check(cudaError_t code, std::string_view action, std::string_view detail = "") {
  if (code == cudaSuccess) return;
  forget_fault();
  throw DeviceError(std::string(action) + std::string(detail) + ": " + cudaGetErrorString(code));
}

/// A destructor cannot report a fault. One that lasts shows at the next call that can.
void check_quietly(cudaError_t code) noexcept {
  if (code != cudaSuccess) forget_fault();
}

/// Makes a card this thread's current one for a while.
class OnCard {
 public:
  explicit OnCard(int index) noexcept : index_(index), before_(index) {
    check_quietly(cudaGetDevice(&before_));
    if (before_ != index_) check_quietly(cudaSetDevice(index_));
  }
  OnCard(const OnCard&) = delete;
  ~OnCard() {
    if (before_ != index_) check_quietly(cudaSetDevice(before_));
  }

 private:
  int index_;
  int before_;
};

cudaStream_t of(StreamHandle stream) { return static_cast<cudaStream_t>(stream); }

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int index) : index_(index) {
    const OnCard on_card(index);
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, index), "cannot read the CUDA device's properties");
    properties_ = {card.name,
                   static_cast<std::uint32_t>(card.multiProcessorCount),
                   static_cast<std::uint32_t>(card.maxThreadsPerMultiProcessor),
                   static_cast<std::uint32_t>(card.maxBlocksPerMultiProcessor),
                   static_cast<std::uint32_t>(card.sharedMemPerBlockOptin),
                   static_cast<std::uint32_t>(card.sharedMemPerMultiprocessor),
                   card.totalGlobalMem};
    for (const CompiledKernel& kernel : kKernels) {
      check(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 properties_.shared_bytes_per_block),
            "cannot load the CUDA kernel ", kernel.name);
    }
    // A pool of its own can keep memory between calls without changing the application's.
    const cudaMemPoolProps pool{.allocType = cudaMemAllocationTypePinned,
                                .location = {cudaMemLocationTypeDevice, index}};
    check(cudaMemPoolCreate(&pool_, &pool), "cannot create a CUDA memory pool");
    std::uint64_t kept = card.totalGlobalMem / 4;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
          "cannot set up the CUDA memory pool");
  }

  Device device() const override { return Device::kCuda; }
  int index() const override { return index_; }
  const DeviceProperties& properties() const override { return properties_; }

  StreamHandle create_stream() override {
    const OnCard on_card(index_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cannot create a CUDA stream");
    return stream;
  }
  void destroy_stream(StreamHandle stream) noexcept override {
    const OnCard on_card(index_);
    check_quietly(cudaStreamSynchronize(of(stream)));
    check_quietly(cudaStreamDestroy(of(stream)));
  }
  void wait(StreamHandle stream) override {
    const OnCard on_card(index_);
    check(cudaStreamSynchronize(of(stream)), "work on the CUDA device failed");
  }
  void wait_for_all() noexcept override {
    const OnCard on_card(index_);
    check_quietly(cudaDeviceSynchronize());
  }
  void queue_after(void* event, StreamHandle stream) override {
    const OnCard on_card(index_);
    check(cudaStreamWaitEvent(of(stream), *static_cast<cudaEvent_t*>(event)),
          "cannot wait for the column's CUDA event");
  }

  void* allocate(std::size_t bytes, StreamHandle stream) override {
    const OnCard on_card(index_);
    void* memory = nullptr;
    const cudaError_t code = cudaMallocFromPoolAsync(&memory, bytes, pool_, of(stream));
    if (code != cudaSuccess)
      check(code, "cannot allocate " + std::to_string(bytes), " bytes of device memory");
    return memory;
  }
  void free(void* memory, StreamHandle stream) noexcept override {
    const OnCard on_card(index_);
    check_quietly(cudaFreeAsync(memory, of(stream)));
  }
  void* allocate_pinned(std::size_t bytes) override {
    const OnCard on_card(index_);
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "cannot allocate pinned memory");
    return memory;
  }
  void free_pinned(void* memory) noexcept override { check_quietly(cudaFreeHost(memory)); }
  void release_kept_memory() override {
    wait(nullptr);
    check(cudaMemPoolTrimTo(pool_, 0), "cannot release device memory");
  }

  void upload(void* to, const void* from, std::size_t bytes, StreamHandle stream) override {
    const OnCard on_card(index_);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, of(stream)),
          "cannot copy to the CUDA device");
  }
  void download(void* to, const void* from, std::size_t bytes, StreamHandle stream) override {
    const OnCard on_card(index_);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, of(stream)),
          "work on the CUDA device failed");
    wait(stream);
  }
  void fill(void* to, std::uint8_t byte, std::size_t bytes, StreamHandle stream) override {
    const OnCard on_card(index_);
    check(cudaMemsetAsync(to, byte, bytes, of(stream)), "cannot fill device memory");
  }

  void running_sums(const std::uint32_t* values, std::uint64_t* sums, std::size_t count,
                    StreamHandle stream) override {
    const OnCard on_card(index_);
    std::size_t bytes = 0;
    const auto scan = [&](void* scratch) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes,
                                           thrust::make_transform_iterator(values, Widen()), sums,
                                           count, of(stream));
    };
    check(scan(nullptr), "cannot plan a scan on the CUDA device");
    void* scratch = allocate(bytes, stream);
    const cudaError_t code = scan(scratch);
    free(scratch, stream);
    check(code, "cannot launch a scan on the CUDA device");
  }

  void launch(std::size_t kernel, const void* arguments, LaunchShape shape,
              StreamHandle stream) override {
    const OnCard on_card(index_);
    void* parameters[] = {const_cast<void*>(arguments)};
    check(cudaLaunchKernel(kKernels[kernel].function, shape.grid, shape.block, parameters,
                           shape.shared_bytes, of(stream)),
          "cannot launch the CUDA kernel ", kKernels[kernel].name);
  }

 private:
  int index_;
  DeviceProperties properties_;
  cudaMemPool_t pool_ = nullptr;
};

std::mutex backends_mutex;

/// Never destroyed: results may outlive the statics.
std::map<int, std::unique_ptr<CudaBackend>>& backends() {
  static auto* all = new std::map<int, std::unique_ptr<CudaBackend>>;
  return *all;
}

}  // namespace

Backend& cuda_backend(int index) {
  constexpr std::string_view kMissing = "the device 'cuda' is not available";
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  check(
      code, kMissing,
      code == cudaErrorInsufficientDriver ? ", as there is no NVIDIA driver or it is too old" : "");
  if (index == kCurrentDevice) check(cudaGetDevice(&index), kMissing);
  if (index < 0 || index >= count) {
    throw DeviceError(std::string(kMissing) + ": there is no card number " + std::to_string(index));
  }
  const std::scoped_lock lock(backends_mutex);
  if (!backends().contains(index)) backends().emplace(index, std::make_unique<CudaBackend>(index));
  return *backends().at(index);
}

void release_kept_cuda_memory() {
  const std::scoped_lock lock(backends_mutex);
  for (const auto& [index, backend] : backends()) backend->release_kept_memory();
}

}  // namespace harrow::regex::cuda
