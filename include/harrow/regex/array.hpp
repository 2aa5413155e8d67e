#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "harrow/arrow_abi.h"
#include "harrow/regex/runtime.hpp"

namespace harrow {

namespace columns {
class ArrayData;
}

namespace regex::cuda {
struct DeviceArray;
}

/// `kValues` are the numbers and times of a typed field that was made on a device. Export them to
/// read them.
enum class ArrayKind : std::uint8_t { kBoolean, kInteger, kText, kList, kStruct, kValues };

/// The result of an operation: an immutable Arrow array. Copies share its buffers.
/// An accessor throws `std::out_of_range` for a bad index and `harrow::Error` for another kind.
///
/// An operation that runs on the device that holds its column leaves the result there, complete.
/// Such an array can tell its kind, size and children and be exported; read it after `to_host`.
class Array {
 public:
  explicit Array(std::shared_ptr<const columns::ArrayData> data) : data_(std::move(data)) {}
  explicit Array(std::shared_ptr<const regex::cuda::DeviceArray> data)
      : on_device_(std::move(data)) {}

  Device device() const;
  Array to_host() const;

  ArrayKind kind() const;
  std::size_t size() const;
  std::size_t null_count() const;
  /// The field's name, where this array is a field of a struct.
  std::string_view name() const;

  bool is_null(std::size_t row) const;
  bool boolean(std::size_t row) const;
  std::int32_t integer(std::size_t row) const;
  std::string_view text(std::size_t row) const;
  /// A list's items are the rows `[first, second)` of `child(0)`.
  std::pair<std::size_t, std::size_t> items(std::size_t row) const;

  /// A struct's fields, or a list's one array of items.
  std::size_t child_count() const;
  Array child(std::size_t index) const;

  /// Hands the array to any Arrow library without a copy. The receiver releases both structs.
  void export_to(ArrowSchema& schema, ArrowArray& array) const;
  /// A consumer may queue work on any stream and release it at once: that waits for the device.
  void export_to(ArrowSchema& schema, ArrowDeviceArray& array) const;

  /// For booleans and numbers on a device: a copy with whole bytes for each value, as tensors have.
  /// Booleans become `uint8`.
  Array copy_as_bytes() const;

  /// For Harrow's own adapters.
  const columns::ArrayData& host_data() const;
  const std::shared_ptr<const regex::cuda::DeviceArray>& device_data() const { return on_device_; }

 private:
  std::shared_ptr<const columns::ArrayData> data_;
  std::shared_ptr<const regex::cuda::DeviceArray> on_device_;
};

}  // namespace harrow
