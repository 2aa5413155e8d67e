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
  /// Reads `name>`.
  std::uint32_t open_named();
  void close(std::uint32_t group) { is_closed_[group] = true; }

  /// Reads the digits of `\1`.
  std::uint32_t take_numbered_reference();
  /// Reads the `name)` of `(?P=name)`.
  std::uint32_t take_named_reference();
  /// Reads the `name)` or `1)` of a conditional, which may test a group that comes later.
  std::uint32_t take_condition();

  bool is_in_lookbehind() const { return lookbehinds_ > 0; }
  void enter_lookbehind();
  void leave_lookbehind() { --lookbehinds_; }

  void finish(Syntax& syntax);

 private:
  std::uint32_t number_of(std::string_view name, std::size_t offset) const;
  void note_read(std::size_t group, std::size_t offset);
  std::uint32_t refer_to(std::size_t group, std::size_t offset);

  Cursor& cursor_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::size_t lookbehinds_ = 0;  // that are open
  std::size_t groups_before_lookbehind_ = 0;
  std::vector<bool> is_closed_{false};
  std::vector<std::pair<std::size_t, std::size_t>> reads_;  // each group, and where it is read
};

}  // namespace harrow::regex
