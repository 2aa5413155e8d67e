#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "harrow/arrow_abi.h"
#include "harrow/regex/allocator.hpp"
#include "harrow/regex/array.hpp"

namespace harrow {

namespace columns {
struct Source;
}

/// Whether the pieces cut from a column are typed as strings or as binary values.
enum class Encoding : std::uint8_t { kUtf8, kBinary };

/// For the operations on a column that is on a device.
struct DeviceOptions {
  /// A `cudaStream_t`. They are queued on it, after the array's event.
  void* stream = nullptr;
  /// For their results and scratch, in place of Harrow's pool.
  std::shared_ptr<const DeviceAllocator> allocator;
  /// Results have 64-bit offsets only where they need them, whatever the column has.
  bool narrows_offsets = false;
};

/// A column of text to match. It borrows the caller's buffers, which must outlive it.
class Column {
 public:
  /// Row `i` is `bytes[offsets[i], offsets[i + 1])`. No row is null.
  Column(std::span<const std::int32_t> offsets, std::string_view bytes,
         Encoding encoding = Encoding::kUtf8);
  Column(std::span<const std::int64_t> offsets, std::string_view bytes,
         Encoding encoding = Encoding::kUtf8);

  /// Any Arrow string or binary type, or a dictionary of one. The caller still releases the
  /// structs.
  Column(const ArrowSchema& schema, const ArrowArray& array);
  Column(const ArrowSchema& schema, std::span<const ArrowArray> chunks);

  /// An array on the host or on a CUDA device. Operations on the device are queued on
  /// `cuda_stream`, a `cudaStream_t`, after the array's event.
  Column(const ArrowSchema& schema, const ArrowDeviceArray& array, void* cuda_stream = nullptr);
  Column(const ArrowSchema& schema, const ArrowDeviceArray& array, const DeviceOptions& options);

  /// Reads the stream to its end and keeps its arrays. The caller still releases the stream.
  explicit Column(ArrowArrayStream& stream);

  std::size_t size() const;
  /// The rows as one array on a device. `kAuto` is CUDA, unless the simulator is the default.
  Array copy_to(Device device, std::shared_ptr<const DeviceAllocator> allocator = nullptr) const;
  /// Where its buffers are.
  Device device() const;
  const columns::Source& source() const { return *source_; }

 private:
  std::shared_ptr<const columns::Source> source_;
};

}  // namespace harrow
