#pragma once

#include <nanobind/nanobind.h>

namespace harrow::python {

void bind_profile(nanobind::module_& module);

}  // namespace harrow::python
