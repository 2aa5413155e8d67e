#include "regex/syntax/group_table.hpp"

#include "base/printable.hpp"

namespace harrow::regex {
namespace {

std::string no_such_group(std::size_t group) {
  return "there is no group " + (group == SIZE_MAX ? "that large" : std::to_string(group)) +
         ": expected the number of a group";
}

}  // namespace

std::uint32_t GroupTable::open_unnamed() {
  names_.emplace_back();
  is_closed_.push_back(false);
  return names_.size();
}

std::uint32_t GroupTable::open_named(std::string_view name, std::size_t offset) {
  const std::uint32_t group = open_unnamed();
  names_.back() = name;
  if (!numbers_.emplace(name, group).second) {
    cursor_.fail("the group name '" + names_.back() + "' is taken: expected a new one", offset);
  }
  return group;
}

std::uint32_t GroupTable::number_of(std::string_view name, std::size_t offset) const {
  if (!is_identifier(name)) cursor_.fail(kBadGroupName, offset);
  const auto found = numbers_.find(std::string(name));
  if (found == numbers_.end()) {
    cursor_.fail("there is no group named '" + printable(name) + "' before this", offset);
  }
  return found->second;
}

void GroupTable::enter_lookbehind() {
  if (lookbehinds_++ == 0) groups_before_lookbehind_ = names_.size();
}

void GroupTable::note_read(std::size_t group, std::size_t offset) {
  if (lookbehinds_ > 0 &&
      (group > groups_before_lookbehind_ || (group > 0 && !is_closed_[group]))) {
    cursor_.fail("a lookbehind can refer only to groups that end before it", offset);
  }
  reads_.emplace_back(group, offset);
}

std::uint32_t GroupTable::refer_to(std::size_t group, std::size_t offset) {
  if (group > names_.size()) cursor_.fail(no_such_group(group) + " before this", offset);
  if (!is_closed_[group])
    cursor_.fail("a group cannot refer to itself: expected ')' first", offset);
  note_read(group, offset);
  return group;
}

std::uint32_t GroupTable::take_named_reference(char closer) {
  const std::size_t start = cursor_.offset();
  return refer_to(number_of(cursor_.take_until(closer, "a group name"), start), start);
}

std::uint32_t GroupTable::take_condition() {
  const std::size_t start = cursor_.offset();
  if (cursor_.sees_one_of("?"))
    cursor_.fail("a lookaround as a condition is not supported: expected a group's name or number",
                 start);
  const std::string_view name = cursor_.take_until(')', "a group name");
  const bool is_number = !name.empty() && name.find_first_not_of(kDigits) == std::string_view::npos;
  note_read(is_number ? parse_number(name) : number_of(name, start), start);
  return reads_.back().first;
}

void GroupTable::finish(Syntax& syntax) {
  for (const auto& [group, offset] : reads_) {
    if (group == 0 || group > names_.size()) cursor_.fail(no_such_group(group), offset);
    if (group < syntax.is_inexact.size() && syntax.is_inexact[group]) {
      cursor_.fail(
          "a reference to a group that can keep text from an attempt that failed is not "
          "supported",
          offset);
    }
    syntax.is_read.resize(names_.size() + 1);
    syntax.is_read[group] = true;
  }
  syntax.group_names = std::move(names_);
}

}  // namespace harrow::regex
