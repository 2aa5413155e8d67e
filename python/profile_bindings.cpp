// The thin layer under harrow.profile. Tables cross it as Arrow PyCapsules.
#include "profile_bindings.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "harrow/profile/views.hpp"

namespace harrow::python {
namespace {

namespace nb = nanobind;
using namespace profile;
using ReleasesGil = nb::call_guard<nb::gil_scoped_release>;

template <class Struct>
void release(void* pointer) noexcept {
  const std::unique_ptr<Struct> exported(static_cast<Struct*>(pointer));
  if (exported->release != nullptr) exported->release(exported.get());
}

nb::tuple export_table(const Table& table, nb::handle /*requested_schema*/) {
  const nb::capsule schema(new ArrowSchema{}, "arrow_schema", release<ArrowSchema>);
  const nb::capsule array(new ArrowArray{}, "arrow_array", release<ArrowArray>);
  table.export_to(*static_cast<ArrowSchema*>(schema.data()),
                  *static_cast<ArrowArray*>(array.data()));
  return nb::make_tuple(schema, array);
}

/// Paths are bytes, since they need not be text in any encoding.
std::vector<std::string> paths_of(const std::vector<nb::bytes>& paths) {
  std::vector<std::string> texts;
  texts.reserve(paths.size());
  for (const nb::bytes& path : paths) texts.emplace_back(path.c_str(), path.size());
  return texts;
}

/// `decode` gives the capsules of a record batch, or else the problem as text.
Table decode_parquet(nb::handle decode, std::string_view bytes) {
  const nb::gil_scoped_acquire acquired;
  const nb::object result = decode(nb::bytes(bytes.data(), bytes.size()));
  if (nb::isinstance<nb::str>(result)) throw Error(nb::cast<std::string>(result));
  const auto [schema, array] = nb::cast<std::pair<nb::capsule, nb::capsule>>(result);
  return Table::import_lists(*static_cast<ArrowSchema*>(schema.data()),
                             *static_cast<ArrowArray*>(array.data()));
}

Ensemble load(const std::vector<nb::bytes>& files, const std::vector<nb::bytes>& reports,
              bool strict, std::optional<double> peak, std::size_t max_decompressed_bytes,
              nb::handle decode) {
  const std::vector<std::string> paths = paths_of(files);
  const LoadOptions options{paths_of(reports), strict, peak, max_decompressed_bytes,
                            std::bind_front(decode_parquet, decode)};
  const nb::gil_scoped_release released;
  return Ensemble::load(paths, options);
}

std::vector<std::pair<Metadata, Ensemble>> group_by(const Ensemble& runs,
                                                    const std::vector<std::string>& keys) {
  std::vector<std::pair<Metadata, Ensemble>> groups;
  for (Group& group : runs.group_by(keys))
    groups.emplace_back(std::move(group.key), std::move(group.runs));
  return groups;
}

}  // namespace

void bind_profile(nb::module_& module) {
  nb::class_<Table>(module, "ProfileTable")
      .def("__arrow_c_array__", export_table, nb::arg("requested_schema") = nb::none());
  nb::class_<Scaling>(module, "ProfileScaling")
      .def(nb::init<std::string, std::optional<double>>(), nb::arg(), nb::arg().none());
  nb::class_<View>(module, "ProfileView")
      .def(
          "__init__",
          [](View* self, const MetricNames& metrics, const std::vector<std::string>& keys,
             bool statistics, const std::optional<Ensemble>& other,
             const std::vector<double>& percentiles, const std::optional<Scaling>& scaling) {
            new (self) View{metrics, keys, statistics, other, percentiles, scaling};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none());
  nb::class_<Ensemble>(module, "Ensemble")
      .def_static("load", load, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
                  nb::arg())
      .def("__len__", [](const Ensemble& runs) { return runs.runs().size(); })
      .def("take", &Ensemble::take)
      .def("where", &Ensemble::where)
      .def("select", &Ensemble::select)
      .def("intersection", &Ensemble::intersection, ReleasesGil())
      .def("having", &Ensemble::having, ReleasesGil())
      .def("group_by", group_by)
      .def("metadata", &Ensemble::metadata, ReleasesGil())
      .def("nodes", &Ensemble::nodes, ReleasesGil())
      .def("launches", &Ensemble::launches, ReleasesGil())
      .def("unmatched", &Ensemble::unmatched, ReleasesGil())
      .def("statistics", &Ensemble::statistics, ReleasesGil())
      .def("compare", &Ensemble::compare, ReleasesGil())
      .def("slowdowns", &Ensemble::slowdowns, ReleasesGil())
      .def("correlation", &Ensemble::correlation, ReleasesGil())
      .def("models", &Ensemble::models, ReleasesGil())
      .def("time_series", &Ensemble::time_series, ReleasesGil())
      .def("archive", &Ensemble::archive, ReleasesGil())
      .def("view_warnings", view_warnings, ReleasesGil())
      .def("why", &Ensemble::why)
      .def("warnings", &Ensemble::warnings)
      .def("page", draw_page, ReleasesGil())
      .def(
          "tree",
          [](const Ensemble& runs, const View& view, std::size_t width, bool colour,
             bool full_names) { return draw_tree(runs, view, {width, colour, full_names}); },
          ReleasesGil());
  module.def("read_peak_bandwidth",
             [](const nb::bytes& path) { return read_peak_bandwidth(paths_of({path})[0]); });
}

}  // namespace harrow::python
