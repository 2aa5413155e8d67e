#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "harrow/regex/pattern_set.hpp"

namespace harrow::python {
namespace {

namespace nb = nanobind;

std::string copy_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void construct(PatternSet* self, const std::vector<std::pair<nb::bytes, Flags>>& given,
               Dialect dialect, std::size_t compiled_bytes, std::uint64_t steps) {
  std::vector<SetMember> members;
  members.reserve(given.size());
  for (const auto& [pattern, flags] : given) members.push_back({copy_of(pattern), flags, dialect});
  const Unlocked unlocked;
  new (self) PatternSet(members, {compiled_bytes, steps});
}

std::vector<std::string> copies_of(const std::vector<nb::bytes>& given) {
  std::vector<std::string> copies;
  copies.reserve(given.size());
  for (const nb::bytes& bytes : given) copies.push_back(copy_of(bytes));
  return copies;
}

Array redact(const PatternSet& self, const Column& column, Device device,
             const std::vector<nb::bytes>& given, bool literal) {
  const std::vector<std::string> replacements = copies_of(given);
  const Unlocked unlocked;
  return self.redact(column, replacements, {literal}, device);
}

Array replace(const PatternSet& self, const Column& column, Device device,
              const std::vector<nb::bytes>& given, std::size_t count, bool literal) {
  const std::vector<std::string> replacements = copies_of(given);
  const Unlocked unlocked;
  return self.replace(column, replacements, {count, literal}, device);
}

}  // namespace

void bind_pattern_set(nb::module_& module) {
  nb::class_<PatternSet>(module, "PatternSet")
      .def("__init__", construct)
      .def("group_names", &PatternSet::group_names)
      .def("explain", &PatternSet::explain)
      .def("contains", &PatternSet::contains, ReleasesGil())
      .def("count", &PatternSet::count, ReleasesGil())
      .def("count_each", &PatternSet::count_each, ReleasesGil())
      .def("first", &PatternSet::first, ReleasesGil())
      .def("which", &PatternSet::which, ReleasesGil())
      .def("extract", &PatternSet::extract, ReleasesGil())
      .def("spans", &PatternSet::spans, ReleasesGil())
      .def("hits", &PatternSet::hits, ReleasesGil())
      .def("redact", redact)
      .def("replace", replace);
}

}  // namespace harrow::python
