// What the files of the extension share.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "harrow/arrow_abi.hpp"
#include "harrow/regex/runtime.hpp"

namespace harrow::python {

/// Lets other Python threads run during an operation, and lets Ctrl-C end it.
class Unlocked {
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
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nanobind::python_error();
  return *static_cast<Struct*>(pointer);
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

void bind_pattern_set(nanobind::module_& module);
void bind_fields(nanobind::module_& module);

}  // namespace harrow::python
