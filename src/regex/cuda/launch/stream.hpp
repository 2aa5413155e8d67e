#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "columns/source.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/cuda/launch/launch_planner.hpp"
#include "regex/cuda/runtime/backend.hpp"
#include "regex/cuda/runtime/kernel_list.hpp"

namespace harrow::regex::cuda {

using SharedAllocator = std::shared_ptr<const DeviceAllocator>;

/// Device memory, freed in the order of its stream.
class Memory {
 public:
  Memory() = default;
  /// From the backend's pool, unless there is an allocator.
  Memory(Backend& backend, SharedAllocator allocator, StreamHandle stream, std::size_t bytes);
  Memory(Memory&& other) noexcept { *this = std::move(other); }
  Memory& operator=(Memory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(owner_, other.owner_);
    return *this;
  }
  ~Memory();

  /// It from this byte on, for an array that lives no longer.
  Memory borrow(std::size_t skipped = 0) const {
    Memory part;
    part.data_ = as<std::uint8_t>() + skipped;
    return part;
  }

  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }
  /// Once its stream's work is done, it may outlive that stream.
  void leave_stream() { owner_.stream = nullptr; }

 private:
  struct Owner {
    Backend* backend;  // null if the memory is borrowed
    SharedAllocator allocator;
    StreamHandle stream;
    std::size_t bytes;
  };

  void* data_ = nullptr;
  Owner owner_{};
};

template <class T>
struct DeviceBuffer : Memory {
  T* data() const { return as<T>(); }
};

/// Sums of lengths: one before each, and their total.
struct Offsets {
  DeviceBuffer<std::uint64_t> buffer;
  std::uint64_t total;
};

/// One call's queue of work on a device.
class Stream {
 public:
  Stream(Backend& backend, StreamHandle handle, SharedAllocator allocator = nullptr)
      : backend_(backend),
        handle_(handle),
        allocator_(std::move(allocator)),
        planner_(launch_table(), backend.properties()) {}
  explicit Stream(const columns::Place& place)
      : Stream(backend_for(place.device, place.index), place.stream, place.allocator) {}

  Backend& backend() const { return backend_; }
  const SharedAllocator& allocator() const { return allocator_; }
  const LaunchPlanner& planner() const { return planner_; }

  template <class T>
  DeviceBuffer<T> allocate(std::size_t count) const {
    return {Memory(backend_, allocator_, handle_, std::max<std::size_t>(count, 1) * sizeof(T))};
  }
  template <class T>
  DeviceBuffer<T> filled(std::size_t count, std::uint8_t byte = 0) const {
    DeviceBuffer<T> buffer = allocate<T>(count);
    if (count > 0) backend_.fill(buffer.data(), byte, count * sizeof(T), handle_);
    return buffer;
  }
  template <class T>
  DeviceBuffer<T> upload(const T* values, std::size_t count) const {
    DeviceBuffer<T> buffer = allocate<T>(count);
    upload_to(buffer.data(), values, count);
    return buffer;
  }
  template <class T>
  void upload_to(T* to, const T* values, std::size_t count) const {
    if (count > 0)
      backend_.upload(static_cast<void*>(to), static_cast<const void*>(values), count * sizeof(T),
                      handle_);
  }
  /// This and the next three wait for the work that is queued.
  template <class T>
  void download(T* to, const T* from, std::size_t count) const {
    download_bytes(to, from, count * sizeof(T));
  }
  template <class T>
  T read(const T* from) const {
    T value;
    download(&value, from, 1);
    return value;
  }
  template <class T>
  std::vector<T> read(const T* from, std::size_t count) const {
    std::vector<T> values(count);
    download(values.data(), from, count);
    return values;
  }
  void wait() const { backend_.wait(handle_); }

  /// Large downloads then pass through this pinned memory, so that several threads can copy at
  /// once.
  void download_through(std::span<std::uint8_t> pinned) { pinned_ = pinned; }

  /// As `offsets_of`, without waiting for their total.
  DeviceBuffer<std::uint64_t> sums_before(const std::uint32_t* lengths, std::size_t count) const;
  Offsets offsets_of(const std::uint32_t* lengths, std::size_t count) const;

  template <class Kernel>
  void launch(const Kernel& kernel, LaunchShape shape) const {
    launch(AllKernels::index_of<Kernel>(), Kernel::kName, &kernel, shape);
  }
  template <class Kernel>
  void for_each(std::size_t count, const Kernel& kernel) const {
    if (count > 0) launch(ForEach<Kernel>{kernel, count}, planner_.for_each(count));
  }

 private:
  void download_bytes(void* to, const void* from, std::size_t bytes) const;
  void launch(std::size_t kernel, const char* name, const void* arguments, LaunchShape shape) const;

  Backend& backend_;
  StreamHandle handle_;
  SharedAllocator allocator_;
  LaunchPlanner planner_;
  std::span<std::uint8_t> pinned_;
};

/// Tables on the device for as long as this lives. It serves as a plan's `place` function.
class Uploads {
 public:
  explicit Uploads(const Stream& stream) : stream_(stream) {}

  template <class Values>
  const typename Values::value_type* operator()(const Values& values) {
    if (values.empty()) return nullptr;
    return kept_.emplace_back(stream_.upload(values.data(), values.size()))
        .template as<typename Values::value_type>();
  }

 private:
  const Stream& stream_;
  std::vector<Memory> kept_;
};

/// A stage whose recorded time includes its kernels.
class DeviceStage {
 public:
  DeviceStage(const Stream& stream, const char* name, std::uint64_t bytes, std::uint64_t rows)
      : stream_(stream), stage_(name, bytes, rows) {}
  DeviceStage(const DeviceStage&) = delete;
  DeviceStage& operator=(const DeviceStage&) = delete;
  ~DeviceStage() noexcept(false);

 private:
  const Stream& stream_;
  Stage stage_;
};

/// Counts it for `tuning::launches_by_kernel`.
void tally_launch(std::string_view kernel);

}  // namespace harrow::regex::cuda
