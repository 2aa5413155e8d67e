#include "regex/nfa/class_tables.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

bool asks_for_words(const Node& node) {
  if (node.kind == Node::Kind::kAssertion) return (neighbour_parts(node.assertion) & kWord) != 0;
  return std::ranges::any_of(node.children, asks_for_words);
}

}  // namespace

ClassTables::ClassTables(const Syntax& syntax) : newlines(syntax.newlines) {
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
  if (asks_for_words(syntax.root)) {
    add(word_class(Repertoire::kUnicode));
  } else {
    add(CharClass({}));
  }
}

}  // namespace harrow::regex
