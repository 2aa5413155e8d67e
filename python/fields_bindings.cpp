// Typed fields, pairs and grok.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "harrow/regex/grok.hpp"
#include "harrow/regex/pairs.hpp"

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
  nb::class_<FieldList>(module, "FieldList")
      .def("fields",
           [](const FieldList& self) {
             nb::dict types;
             for (const Field& field : self.fields())
               types[nb::cast(field.name)] = field.type.spelling();
             return types;
           })
      .def("keep_only", &FieldList::keep_only)
      .def("set_type", [](FieldList& self, std::string_view name,
                          std::string_view type) { self.set_type(name, ValueType(type)); })
      .def("set_types", &FieldList::set_types)
      .def("set_year", [](FieldList& self, std::string_view year) { self.set_year(Year(year)); })
      .def("set_zone",
           [](FieldList& self, std::string_view name) { self.set_zone(TimeZone(name)); });
  nb::class_<Pairs, FieldList>(module, "Pairs")
      .def(nb::init<>())
      .def("add_key", &Pairs::add_key)
      .def("add_keys_of", &Pairs::add_keys_of, ReleasesGil())
      .def("add_keys_of_types",
           [](Pairs& self, std::string_view list) {
             for (const auto& [name, type] : parse_types(list)) self.add_key(name);
           })
      .def(
          "extract",
          [](const Pairs& self, const Column& column, bool makes_nulls) {
            Records records = self.extract(column, makes_nulls ? OnError::kNull : OnError::kThrow);
            return std::pair(records.matches, std::move(records.columns));
          },
          ReleasesGil());
  nb::class_<Extractor, FieldList>(module, "Extractor")
      .def(nb::init<const Extractor&>())
      .def("__init__",
           [](Extractor* self, const Pattern& pattern, const std::vector<Group>& groups) {
             new (self) Extractor(pattern, ExtractOptions{groups});
           })
      .def("pattern", [](const Extractor& self) { return self.pattern().pattern(); })
      .def(
          "extract",
          [](const Extractor& self, const Column& column, bool wants_all, bool makes_nulls,
             Device device) {
            const OnError on_error = makes_nulls ? OnError::kNull : OnError::kThrow;
            Records records = wants_all ? self.extract_all(column, on_error, device)
                                        : self.extract(column, on_error, device);
            return std::pair(records.matches, std::move(records.columns));
          },
          ReleasesGil())
      .def(
          "extract_on_device",
          [](const Extractor& self, const Column& column, bool wants_all, bool makes_nulls) {
            const OnError on_error = makes_nulls ? OnError::kNull : OnError::kThrow;
            return wants_all ? self.extract_all_on_device(column, on_error)
                             : self.extract_on_device(column, on_error);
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
