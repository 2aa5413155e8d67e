// extract and extract_all.
#include <algorithm>
#include <map>

#include "base/printable.hpp"
#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {
namespace {

using GroupNumbers = std::map<std::string_view, std::uint32_t>;

std::uint32_t number_of(const Group& group, const std::vector<std::string>& names,
                        const GroupNumbers& numbers) {
  if (const int* number = std::get_if<int>(&group)) {
    if (*number >= 0 && *number <= std::ssize(names)) return *number;
    throw Error("the pattern has no group " + std::to_string(*number));
  }
  const auto& name = std::get<std::string>(group);
  const auto found = numbers.find(name);
  if (name.empty() || found == numbers.end()) {
    throw Error("the pattern has no group named '" + printable(name) + "'");
  }
  return found->second;
}

}  // namespace

GroupList chosen_groups(const Syntax& syntax, const ExtractOptions& options) {
  if (options.groups.empty() && syntax.group_names.empty()) {
    throw Error("the pattern has no group to extract: put (...) round the parts that you want");
  }
  if (options.groups.empty()) return all_groups(syntax);
  GroupNumbers numbers;
  for (std::uint32_t number = 0; const std::string& name : syntax.group_names) {
    numbers.emplace(name, ++number);
  }
  GroupList groups;
  std::vector<bool> is_chosen(syntax.group_names.size() + 1);
  for (const Group& group : options.groups) {
    groups.push_back(number_of(group, syntax.group_names, numbers));
    if (is_chosen[groups.back()]) {
      throw Error("group " + std::to_string(groups.back()) + " is chosen twice");
    }
    is_chosen[groups.back()] = true;
  }
  return groups;
}

Operation extract_operation(const Syntax& syntax, TextType type, const ExtractOptions& options) {
  const GroupList groups = chosen_groups(syntax, options);
  const Query query = span_query(Query::Scope::kFirst, groups);
  return {.name = "extract",
          .query = query,
          .result = struct_of_groups(syntax, groups, type),
          .recipe = {.kind = Recipe::Kind::kFirstGroups,
                     .columns = columns_of(groups, query),
                     .is_unset_null = true}};
}

Operation extract_all_operation(const Syntax& syntax, TextType type,
                                const ExtractOptions& options) {
  const GroupList groups = chosen_groups(syntax, options);
  const Query query = span_query(Query::Scope::kAll, groups);
  return {.name = "extract_all",
          .query = query,
          .result = ArrayData::list_of(struct_of_groups(syntax, groups, type)),
          .recipe = {.kind = Recipe::Kind::kAllGroups,
                     .columns = columns_of(groups, query),
                     .is_unset_null = true,
                     .dropped = dropped_of(syntax)}};
}

}  // namespace harrow::regex
