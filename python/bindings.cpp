// The thin layer under the harrow package. Columns cross it as Arrow PyCapsules, so it works with
// any library and any version that speaks that protocol.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "columns/batch_reader.hpp"
#include "harrow/regex/pattern.hpp"
#include "harrow/regex/stages.hpp"
#include "profile_bindings.hpp"

namespace {

namespace nb = nanobind;
using namespace harrow;
using namespace harrow::python;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// A message may quote a foreign library, whose text need not be UTF-8.
void set_error(PyObject* type, const char* message) {
  const nb::object text =
      nb::steal(PyUnicode_DecodeUTF8(message, std::ssize(std::string_view(message)), "replace"));
  if (text.is_valid()) PyErr_SetObject(type, text.ptr());
}

void translate_errors(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, auto... arguments) {
    const nb::object type = nb::module_::import_("harrow._errors").attr(name);
    PyErr_SetObject(type.ptr(), type(arguments...).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const PatternError& error) {
    raise("PatternError", error.what(), error.position(), error.pattern_index());
  } catch (const LimitError& error) {
    raise("LimitError", error.what());
  } catch (const DeviceError& error) {
    raise("DeviceError", error.what());
  } catch (const ColumnTypeError& error) {
    set_error(PyExc_TypeError, error.what());
  } catch (const Error& error) {
    set_error(PyExc_ValueError, error.what());
  }
}

std::vector<std::pair<std::vector<std::string>, double>> stop_recording_seconds() {
  std::vector<std::pair<std::vector<std::string>, double>> seconds;
  for (StageTotal& total : stop_recording_stages())
    seconds.emplace_back(std::move(total.path), total.seconds);
  return seconds;
}

void bind_columns(nb::module_& module) {
  nb::class_<Column> column(module, "Column");
  nb::class_<Array> result(module, "Array");
  bind_devices(column, result);
  column
      .def(
          "__init__",
          [](Column* self, const nb::capsule& schema, const nb::capsule& array) {
            new (self) Column(contents<ArrowSchema>(schema, "arrow_schema"),
                              contents<ArrowArray>(array, "arrow_array"));
          },
          nb::keep_alive<1, 3>())
      .def("text_bytes", [](const Column& self) { return text_bytes(self.source()); })
      .def("__init__", [](Column* self, const nb::capsule& stream) {
        auto& source = contents<ArrowArrayStream>(stream, "arrow_array_stream");
        // A producer may run threads of its own that need the GIL.
        const Unlocked unlocked;
        new (self) Column(source);
      });
  result.def("__len__", &Array::size)
      .def("null_count", &Array::null_count)
      .def("child", &Array::child)
      .def("has_true",
           [](const Array& self) {
             const columns::Bitmap& values = self.host_data().booleans;
             return values.count_zeros() < values.size();
           })
      .def(
          "__arrow_c_array__",
          [](const Array& self, nb::handle /*requested_schema*/) {
            return export_array<ArrowArray>(self, "arrow_array");
          },
          nb::arg("requested_schema") = nb::none());
}

void bind_pattern(nb::module_& module) {
  nb::class_<Pattern> pattern(module, "Pattern");
  const auto bind_split = [&](const char* name, auto method) {
    pattern.def(
        name,
        [method](const Pattern& self, const Column& column, Device device, std::size_t maxsplit,
                 bool expand) { return (self.*method)(column, {maxsplit, expand}, device); },
        ReleasesGil());
  };
  const auto bind_extract = [&](const char* name, auto method) {
    pattern.def(
        name,
        [method](const Pattern& self, const Column& column, Device device,
                 const std::vector<Group>& groups) {
          return (self.*method)(column, {groups}, device);
        },
        ReleasesGil());
  };
  pattern
      .def("__init__",
           [](Pattern* self, const nb::bytes& text, Dialect dialect, Flags flags,
              std::size_t compiled_bytes, std::uint64_t steps) {
             const std::string_view view = view_of(text);
             const Unlocked unlocked;
             new (self) Pattern(view, dialect, flags, {compiled_bytes, steps});
           })
      .def("group_names", &Pattern::group_names)
      .def("traits", &Pattern::traits)
      .def("explain", nb::overload_cast<std::string_view, Device>(&Pattern::explain, nb::const_))
      .def(
          "explain_run",
          nb::overload_cast<std::string_view, const Column&, Device>(&Pattern::explain, nb::const_),
          ReleasesGil())
      .def("contains", &Pattern::contains, ReleasesGil())
      .def("match", &Pattern::match, ReleasesGil())
      .def("fullmatch", &Pattern::fullmatch, ReleasesGil())
      .def("count", &Pattern::count, ReleasesGil())
      .def("find", &Pattern::find, ReleasesGil())
      .def("spans", &Pattern::spans, ReleasesGil())
      .def(
          "findall",
          [](const Pattern& self, const Column& column, Device device, bool expand) {
            return self.findall(column, {expand}, device);
          },
          ReleasesGil())
      .def("replace", [](const Pattern& self, const Column& column, Device device,
                         const nb::bytes& replacement, std::size_t count, bool literal) {
        const std::string_view view = view_of(replacement);
        const Unlocked unlocked;
        return self.replace(column, view, {count, literal}, device);
      });
  bind_extract("extract", &Pattern::extract);
  bind_extract("extract_all", &Pattern::extract_all);
  bind_split("split", &Pattern::split);
  bind_split("rsplit", &Pattern::rsplit);
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's signature
NB_MODULE(_core, module) {
  // Patterns in the compile cache may outlive the module at exit.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_errors);
  nb::enum_<Device>(module, "Device")
      .value("auto", Device::kAuto)
      .value("cpu", Device::kCpu)
      .value("cuda", Device::kCuda)
      .value("simulated", Device::kSimulated);
  nb::enum_<Dialect>(module, "Dialect")
      .value("python", Dialect::kPython)
      .value("re2", Dialect::kRe2)
      .value("rust", Dialect::kRust)
      .value("java", Dialect::kJava);
  harrow::python::bind_profile(module);
  bind_columns(module);
  bind_pattern(module);
  bind_pattern_set(module);
  bind_prepared(module);
  bind_fields(module);
  module.attr("VERSION") = HARROW_VERSION;
  module.attr("DEFAULT_COMPILED_BYTES") = Limits().compiled_bytes;
  module.attr("DEFAULT_STEPS_PER_ROW") = Limits().steps_per_row;
  module.def("parse_device", parse_device)
      .def("parse_dialect", parse_dialect)
      .def("pattern_hint", [](const nb::bytes& text,
                              Dialect dialect) { return pattern_hint(view_of(text), dialect); })
      .def("template_hint",
           [](const nb::bytes& text, const std::vector<std::string>& names, Dialect dialect) {
             return template_hint(view_of(text), names, dialect);
           })
      .def("set_threads", set_threads)
      .def("threads", threads)
      .def("release_memory", release_memory)
      .def("matchers", tuning::matchers)
      .def("prefer_matcher", tuning::prefer_matcher)
      .def("rows_by_matcher", tuning::rows_by_matcher)
      .def("prefer_device", tuning::prefer_device)
      .def("set_launch_parameter", tuning::set_launch_parameter)
      .def("reset_launch_parameters", tuning::reset_launch_parameters)
      .def("launches_by_kernel", tuning::launches_by_kernel)
      .def("start_recording_stages", start_recording_stages)
      .def("stop_recording_stages", stop_recording_seconds)
      .def("simd_targets", tuning::simd_targets)
      .def("set_long_row_bytes", tuning::set_long_row_bytes)
      .def("use_simd_target", tuning::use_simd_target);
}
