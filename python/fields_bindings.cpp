// Typed fields and grok.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "harrow/regex/grok.hpp"

namespace harrow::python {
namespace {

namespace nb = nanobind;

void bind_extractor(nb::module_& module) {
  nb::class_<Values>(module, "Values")
      .def(
          "__arrow_c_array__",
          [](const Values& self, nb::handle /*requested_schema*/) {
            return export_array<ArrowArray>(self, "arrow_array");
          },
          nb::arg("requested_schema") = nb::none());
  nb::class_<Extractor>(module, "Extractor")
      .def(nb::init<const Extractor&>())
      .def("__init__",
           [](Extractor* self, const Pattern& pattern, const std::vector<Group>& groups) {
             new (self) Extractor(pattern, ExtractOptions{groups});
           })
      .def("pattern", [](const Extractor& self) { return self.pattern().pattern(); })
      .def("fields",
           [](const Extractor& self) {
             nb::dict types;
             for (const Field& field : self.fields())
               types[nb::cast(field.name)] = field.type.spelling();
             return types;
           })
      .def("keep_only", &Extractor::keep_only)
      .def("set_type", [](Extractor& self, std::string_view name,
                          std::string_view type) { self.set_type(name, ValueType(type)); })
      .def("set_types", &Extractor::set_types)
      .def("set_year", [](Extractor& self, std::string_view year) { self.set_year(Year(year)); })
      .def(
          "extract",
          [](const Extractor& self, const Column& column, Device device, bool makes_nulls) {
            Records records =
                self.extract(column, makes_nulls ? OnError::kNull : OnError::kThrow, device);
            return std::pair(records.matches, std::move(records.columns));
          },
          ReleasesGil());
}

}  // namespace

void bind_fields(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const ConversionError& error) {
      const nb::object type = nb::module_::import_("harrow._errors").attr("ConversionError");
      PyErr_SetObject(type.ptr(), type(error.what(), error.row()).ptr());
    }
  });
  bind_extractor(module);
  nb::class_<Grok>(module, "Grok")
      .def(nb::init<>())
      .def("define", [](Grok& self, std::string_view name,
                        std::string_view pattern) { self.define(name, pattern); })
      .def("read_definitions", &Grok::read_definitions)
      .def("compile", [](const Grok& self, std::string_view pattern, Flags flags,
                         std::size_t compiled_bytes, std::uint64_t steps) {
        const Unlocked unlocked;
        return self.compile(pattern, flags, {compiled_bytes, steps});
      });
}

}  // namespace harrow::python
