#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "harrow/regex/prepared.hpp"

namespace harrow::python {
namespace {

namespace nb = nanobind;

void construct(Request* self, std::string operation, std::vector<Group> groups,
               const std::vector<nb::bytes>& replacements, std::size_t most, bool literal,
               bool expand, bool in_bytes) {
  std::vector<std::string> texts;
  texts.reserve(replacements.size());
  for (const nb::bytes& text : replacements) texts.emplace_back(text.c_str(), text.size());
  new (self) Request{
      std::move(operation), std::move(groups), std::move(texts), most, literal, expand, in_bytes};
}

/// With the result, whether the text may have a character beyond ASCII.
std::pair<Array, bool> run_watching(const Prepared& self, const Column& column, std::size_t threads,
                                    bool watches) {
  std::atomic<bool> saw_non_ascii = false;
  Array result = self.run(column, {threads, nullptr, watches ? &saw_non_ascii : nullptr});
  return {std::move(result), saw_non_ascii};
}

}  // namespace

void bind_prepared(nb::module_& module) {
  nb::class_<Request>(module, "Request").def("__init__", construct);
  nb::class_<PatternTraits>(module, "PatternTraits")
      .def_ro("can_be_empty", &PatternTraits::can_be_empty)
      .def_ro("looks_behind", &PatternTraits::looks_behind)
      .def_ro("looks_ahead", &PatternTraits::looks_ahead)
      .def_ro("refers_to_groups", &PatternTraits::refers_to_groups);
  nb::class_<Prepared>(module, "Prepared")
      .def(nb::init<const Pattern&, Request>())
      .def(nb::init<const PatternSet&, Request>())
      .def(
          "run",
          [](const Prepared& self, const Column& column, std::size_t threads) {
            return self.run(column, {threads});
          },
          ReleasesGil())
      .def("run_watching", run_watching, ReleasesGil())
      // For a call that is over sooner than the GIL could change hands.
      .def("run_watching_briefly", run_watching);
  nb::class_<PreparedByRow>(module, "PreparedByRow")
      .def(nb::init<Request, Dialect, Flags>())
      .def(
          "run",
          [](const PreparedByRow& self, const Column& column, const Column& patterns,
             std::size_t threads) { return self.run(column, patterns, {threads}); },
          ReleasesGil());
}

}  // namespace harrow::python
