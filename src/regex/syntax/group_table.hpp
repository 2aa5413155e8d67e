#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "regex/syntax/cursor.hpp"
#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// The parser's record of capturing groups. It reads their names, and the references to them.
/// Each function returns a group's number.
class GroupTable {
 public:
  explicit GroupTable(Cursor& cursor) : cursor_(cursor) {}

  std::uint32_t open_unnamed();
  /// The name has been read from `offset` on.
  std::uint32_t open_named(std::string_view name, std::size_t offset);
  bool has_name(std::string_view name) const { return numbers_.contains(std::string(name)); }
  std::uint32_t count() const { return names_.size(); }
  void close(std::uint32_t group) { is_closed_[group] = true; }

  /// For a backreference at `offset`.
  std::uint32_t refer_to(std::size_t group, std::size_t offset);
  /// Reads a name and its `closer`.
  std::uint32_t take_named_reference(char closer);
  /// Reads the `name)` or `1)` of a conditional, which may test a group that comes later.
  std::uint32_t take_condition();

  void enter_lookbehind();
  void leave_lookbehind() { --lookbehinds_; }

  void finish(Syntax& syntax);

 private:
  std::uint32_t number_of(std::string_view name, std::size_t offset) const;
  void note_read(std::size_t group, std::size_t offset);

  Cursor& cursor_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::size_t lookbehinds_ = 0;  // that are open
  std::size_t groups_before_lookbehind_ = 0;
  std::vector<bool> is_closed_{false};
  std::vector<std::pair<std::size_t, std::size_t>> reads_;  // each group, and where it is read
};

inline constexpr const char* kBadGroupName =
    "bad group name: expected letters, digits and '_', and no digit first";

}  // namespace harrow::regex
