// What only columns on a device have: a caller's allocator, and DLPack.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>

#include <bit>

#include "bindings.hpp"
#include "harrow/regex/column.hpp"

namespace harrow::python {
namespace {

namespace nb = nanobind;

/// Calls an object's `allocate(bytes, stream)` and `deallocate(address, bytes, stream)`.
class PythonAllocator final : public DeviceAllocator {
 public:
  explicit PythonAllocator(nb::handle object) : object_(object.inc_ref()) {}
  PythonAllocator(const PythonAllocator&) = delete;
  PythonAllocator& operator=(const PythonAllocator&) = delete;
  ~PythonAllocator() override {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire held;
    object_.dec_ref();
  }

  void* allocate(std::size_t bytes, void* stream) const override {
    const nb::gil_scoped_acquire held;
    return std::bit_cast<void*>(
        nb::cast<std::uintptr_t>(object_.attr("allocate")(bytes, number_of(stream))));
  }

  void free(void* data, std::size_t bytes, void* stream) const noexcept override {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire held;
    const nb::error_scope pending;  // a result may be released while an exception is on its way
    try {
      object_.attr("deallocate")(number_of(data), bytes, number_of(stream));
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(object_);
    }
  }

 private:
  static std::uintptr_t number_of(void* pointer) { return std::bit_cast<std::uintptr_t>(pointer); }

  nb::handle object_;
};

std::shared_ptr<const DeviceAllocator> allocator_of(nb::handle object) {
  return object.is_none() ? nullptr : std::make_shared<const PythonAllocator>(object);
}

struct Exported {
  nb::capsule owner;
  const ArrowDeviceArray& array;
};

Exported export_values(const Array& array) {
  const auto owner =
      nb::borrow<nb::capsule>(export_array<ArrowDeviceArray>(array, "arrow_device_array")[1]);
  return {owner, contents<ArrowDeviceArray>(owner, "arrow_device_array")};
}

/// DLPack's type and number of the device. The simulator's memory is the host's.
std::pair<int, int> dlpack_device(const ArrowDeviceArray& array) {
  const bool is_card = array.device_type == ARROW_DEVICE_CUDA;
  return {is_card ? nb::device::cuda::value : nb::device::cpu::value, array.device_id};
}

nb::ndarray<> export_tensor(const Array& self, std::uint8_t code, std::uint8_t bits) {
  const auto [owner, exported] = export_values(self);
  const auto [type, number] = dlpack_device(exported);
  return {const_cast<void*>(exported.array.buffers[1]),
          {self.size()},
          owner,
          {},
          {code, bits, 1},
          type,
          number};
}

}  // namespace

void bind_devices(nb::class_<Column>& column, nb::class_<Array>& array) {
  column
      .def(
          "__init__",
          [](Column* self, const nb::capsule& schema, const nb::capsule& values,
             std::uintptr_t stream, nb::handle allocator, bool narrows_offsets) {
            new (self) Column(contents<ArrowSchema>(schema, "arrow_schema"),
                              contents<ArrowDeviceArray>(values, "arrow_device_array"),
                              DeviceOptions{std::bit_cast<void*>(stream), allocator_of(allocator),
                                            narrows_offsets});
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::keep_alive<1, 3>())
      .def("device", &Column::device)
      .def(
          "copy_to",
          [](const Column& self, Device device, nb::handle allocator) {
            const auto memory = allocator_of(allocator);
            const Unlocked unlocked;
            return self.copy_to(device, memory);
          },
          nb::arg(), nb::arg().none());
  array.def("device", &Array::device)
      .def("to_host", &Array::to_host, ReleasesGil())
      .def("copy_as_bytes", &Array::copy_as_bytes, ReleasesGil())
      .def("export_tensor", export_tensor)
      .def("dlpack_device",
           [](const Array& self) {
             const auto [type, number] = dlpack_device(export_values(self).array);
             return nb::make_tuple(type, number);
           })
      .def("export_device_array", [](const Array& self) {
        return export_array<ArrowDeviceArray>(self, "arrow_device_array");
      });
}

}  // namespace harrow::python
