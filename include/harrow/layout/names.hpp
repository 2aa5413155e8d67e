// The names of a record's leaves, for reports, pictures and Arrow schemas.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "harrow/layout/fields.hpp"

namespace harrow::layout {
namespace detail {

// Calls visit(member, name) for each member of a struct.
template <class T, class Visit>
void for_each_member(Visit visit) {
  const std::string_view list = Description<T>::kNames;
  std::size_t end = 0;
  Description<T>::Members::visit([&](auto member) {
    const std::size_t start = list.find_first_not_of(", ", end);
    end = list.find_first_of(", ", start);
    visit(member, list.substr(start, end - start));
  });
}

template <class T>
void add_leaf_names(const std::string& path, std::vector<std::string>& names) {
  if constexpr (ArrayField<T>) {
    add_leaf_names<typename ArrayTraits<T>::Element>(path + "[]", names);
  } else if constexpr (Described<T>) {
    for_each_member<T>([&]<class Each>(Each, std::string_view name) {
      add_leaf_names<typename Each::Type>(
          std::string(path.empty() ? path : path + '.').append(name), names);
    });
  } else {
    names.push_back(path.empty() ? "value" : path);
  }
}

// Writes an element's indices into the brackets of its leaf's name.
inline std::string element_name(std::string name, const LeafInfo& leaf, std::size_t element) {
  for (std::size_t level = 0; level < leaf.depth; ++level) {
    name.insert(name.rfind("[]") + 1, std::to_string(element % leaf.levels[level].extent));
    element /= leaf.levels[level].extent;
  }
  return name;
}

}  // namespace detail

// In the order of the leaves: "id", "position.x", "corners[].x". A bare scalar is "value".
template <class Record>
std::vector<std::string> leaf_names() {
  std::vector<std::string> names;
  detail::add_leaf_names<Record>("", names);
  return names;
}

}  // namespace harrow::layout
