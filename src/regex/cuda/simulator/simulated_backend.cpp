// A small device on the host, for tests. It runs each call at once, on the caller's thread. Each
// allocation is a block of the heap of exactly its size, so the sanitizers see any stray access.
#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "harrow/regex/error.hpp"
#include "regex/cuda/runtime/kernel_list.hpp"
#include "regex/cuda/runtime/simulator_controls.hpp"
#include "regex/cuda/simulator/fibers.hpp"

namespace harrow::regex::cuda {
namespace {

constexpr std::uint8_t kGarbage = 0x5A;

struct KernelEntry {
  void (*run)(const void* arguments, SimulatedBlock& block);
  Waiting waiting;
  const char* name;
};

template <class Kernel>
void run_kernel(const void* arguments, SimulatedBlock& block) {
  (*static_cast<const Kernel*>(arguments))(block);
}

template <class... Kernels>
constexpr auto entries_for(KernelList<Kernels...> /*list*/) {
  return std::array{KernelEntry{run_kernel<Kernels>,
                                kNeverWaits<Kernels> ? Waiting::kNever : Waiting::kPossible,
                                Kernels::kName}...};
}

constexpr auto kKernels = entries_for(AllKernels());

void may_fail(const std::string& action) {
  std::atomic<std::int64_t>& left = simulator_controls().calls_until_fault;
  if (left > 0 && left.fetch_sub(1) == 1)
    throw DeviceError("cannot " + action + ": a simulated fault");
}

class SimulatedBackend final : public Backend {
 public:
  Device device() const override { return Device::kSimulated; }
  int index() const override { return 0; }
  const DeviceProperties& properties() const override { return properties_; }

  StreamHandle create_stream() override { return allocate(1, nullptr); }
  void destroy_stream(StreamHandle stream) noexcept override { free(stream, nullptr); }
  void wait(StreamHandle /*stream*/) override {
    ++simulator_controls().waits;
    may_fail("wait for the device");
  }
  void wait_for_all() noexcept override {
    if (simulator_controls().foreign_work) std::exchange(simulator_controls().foreign_work, {})();
  }
  void queue_after(void* /*event*/, StreamHandle /*stream*/) override {
    may_fail("wait for an event");
  }

  void* allocate(std::size_t bytes, StreamHandle /*stream*/) override {
    const std::string action = "allocate " + std::to_string(bytes) + " bytes of device memory";
    may_fail(action);
    SimulatorControls& controls = simulator_controls();
    if (std::cmp_greater(bytes, controls.memory_bytes - controls.bytes_in_use)) {
      throw DeviceError("cannot " + action + ": out of memory");
    }
    auto* memory = new std::uint8_t[bytes];
    std::fill_n(memory, bytes, kGarbage);
    const std::scoped_lock lock(mutex_);
    controls.most_bytes_in_use = std::max<std::int64_t>(
        controls.most_bytes_in_use, controls.bytes_in_use += static_cast<std::int64_t>(bytes));
    sizes_[memory] = bytes;
    return memory;
  }
  void free(void* memory, StreamHandle /*stream*/) noexcept override {
    const std::scoped_lock lock(mutex_);
    simulator_controls().bytes_in_use -= static_cast<std::int64_t>(sizes_.extract(memory).mapped());
    delete[] static_cast<std::uint8_t*>(memory);
  }
  void* allocate_pinned(std::size_t bytes) override {
    may_fail("allocate pinned memory");
    return new std::uint8_t[bytes];
  }
  void free_pinned(void* memory) noexcept override { delete[] static_cast<std::uint8_t*>(memory); }
  void release_kept_memory() override {}

  void upload(void* to, const void* from, std::size_t bytes, StreamHandle /*stream*/) override {
    may_fail("copy memory");
    std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes, StreamHandle stream) override {
    ++simulator_controls().waits;
    upload(to, from, bytes, stream);
  }
  void fill(void* to, std::uint8_t byte, std::size_t bytes, StreamHandle /*stream*/) override {
    may_fail("fill device memory");
    std::memset(to, byte, bytes);
  }
  void running_sums(const std::uint32_t* values, std::uint64_t* sums, std::size_t count,
                    StreamHandle /*stream*/) override {
    ++simulator_controls().launches;
    may_fail("launch a scan");
    std::inclusive_scan(values, values + count, sums, std::plus(), std::uint64_t{0});
  }

  void launch(std::size_t kernel, const void* arguments, LaunchShape shape,
              StreamHandle /*stream*/) override {
    const KernelEntry& entry = kKernels.at(kernel);
    const std::string action = std::string("launch the kernel ") + entry.name;
    ++simulator_controls().launches;
    may_fail(action);
    if (shape.grid == 0 || shape.block == 0 || shape.block % kWarp != 0 ||
        shape.block > kLargestBlock || shape.shared_bytes > properties_.shared_bytes_per_block) {
      throw DeviceError("cannot " + action + ": invalid configuration");
    }
    thread_local std::minstd_rand random;
    simulate([&](SimulatedBlock& block) { entry.run(arguments, block); }, entry.waiting, shape,
             random);
  }

 private:
  DeviceProperties properties_{.name = "host simulator",
                               .multiprocessors = 2,
                               .threads_per_multiprocessor = 128,
                               .blocks_per_multiprocessor = 4,
                               .shared_bytes_per_block = 64 << 10,
                               .shared_bytes_per_multiprocessor = 64 << 10,
                               .memory_bytes = std::size_t{8} << 30};
  std::mutex mutex_;
  std::unordered_map<void*, std::size_t> sizes_;
};

}  // namespace

SimulatorControls& simulator_controls() {
  static SimulatorControls controls;
  return controls;
}

Backend& simulated_backend() {
  static auto* backend = new SimulatedBackend;  // results may outlive the statics
  return *backend;
}

}  // namespace harrow::regex::cuda
