// What the files of the extension share.
#pragma once

#include <nanobind/nanobind.h>

#include <exception>
#include <memory>
#include <string>

#include "harrow/arrow_abi.h"
#include "harrow/regex/column.hpp"

namespace harrow::python {

/// Lets other Python threads run during an operation, and lets Ctrl-C end it.
class Unlocked {
 public:
  /// A thread's first exception allocates its state, and glibc aborts if that fails. This does it
  /// before the operation can have used up the memory.
  Unlocked() { static_cast<void>(std::current_exception()); }

 private:
  static void run_signal_handlers() {
    const nanobind::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
  }

  InterruptCheck interrupt_{run_signal_handlers};
  nanobind::gil_scoped_release released_;
};

using ReleasesGil = nanobind::call_guard<Unlocked>;

template <class Struct>
Struct& contents(const nanobind::capsule& capsule, const char* name) {
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) {
    const std::string found = capsule.name() != nullptr ? capsule.name() : "";
    throw nanobind::type_error(
        ("expected a capsule named '" + std::string(name) + "', not '" + found + "'").c_str());
  }
  return *static_cast<Struct*>(capsule.data());
}

template <class Struct>
Struct& releasable(Struct& exported) {
  return exported;
}
inline ArrowArray& releasable(ArrowDeviceArray& exported) { return exported.array; }

template <class Struct>
nanobind::capsule make_capsule(const char* name) {
  return nanobind::capsule(new Struct{}, name, [](void* pointer) noexcept {
    const std::unique_ptr<Struct> exported(static_cast<Struct*>(pointer));
    auto& owner = releasable(*exported);
    if (owner.release != nullptr) owner.release(&owner);
  });
}

template <class Struct, class Result>
nanobind::tuple export_array(const Result& array, const char* name) {
  const nanobind::capsule schema = make_capsule<ArrowSchema>("arrow_schema");
  const nanobind::capsule data = make_capsule<Struct>(name);
  array.export_to(contents<ArrowSchema>(schema, "arrow_schema"), contents<Struct>(data, name));
  return nanobind::make_tuple(schema, data);
}

void bind_devices(nanobind::class_<Column>& column, nanobind::class_<Array>& array);
void bind_pattern_set(nanobind::module_& module);
void bind_prepared(nanobind::module_& module);
void bind_fields(nanobind::module_& module);

}  // namespace harrow::python
