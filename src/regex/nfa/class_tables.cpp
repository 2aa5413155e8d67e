#include "regex/nfa/class_tables.hpp"

namespace harrow::regex {

ClassTables::ClassTables(const Syntax& syntax)
    : newlines(syntax.semantics.newlines), has_marks(syntax.semantics.marks != nullptr) {
  const auto add = [&](const CharClass& set) {
    const auto first = static_cast<std::uint32_t>(ranges.size());
    ranges.insert(ranges.end(), set.set().ranges().begin(), set.set().ranges().end());
    classes.push_back({.ascii = set.ascii(),
                       .first_range = first,
                       .end_range = static_cast<std::uint32_t>(ranges.size()),
                       .plane = set.plane().empty() ? FlatClass::kNoPlane
                                                    : static_cast<std::uint32_t>(planes.size()),
                       .has_all_non_ascii = set.has_all_non_ascii()});
    planes.insert(planes.end(), set.plane().begin(), set.plane().end());
  };
  for (ClassId id = 0; id < syntax.classes.size(); ++id) add(syntax.classes[id]);
  const CharClass none({});
  for (const CharClass* set : {syntax.semantics.word, syntax.semantics.marks})
    add(set != nullptr ? *set : none);
}

}  // namespace harrow::regex
