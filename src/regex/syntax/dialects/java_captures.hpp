// Finds the groups that Java may report wrongly. It matches a lookaround, an atomic group and some
// repeats by a call that returns, and what their groups captured then stays even if the match later
// backtracks past them, or fails and starts anew. That does no harm to a group which the successful
// path is sure to set last. Any other is inexact.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace harrow::regex {

class JavaCaptures {
 public:
  /// Each call is about the groups from `first` on, which lie in the part that was just read.
  void add_group() { groups_.emplace_back(); }

  /// A match can do without them.
  void make_optional(std::uint32_t first) {
    for (Group& group : from(first)) group.is_optional = true;
  }
  /// What they capture is not undone.
  void commit(std::uint32_t first) {
    for (Group& group : from(first)) group.is_committed = true;
  }
  void make_inexact(std::uint32_t first) {
    for (Group& group : from(first)) group.is_inexact = true;
  }
  /// They are in a repeat, which `varies` if its count does.
  void repeat(std::uint32_t first, bool varies) {
    for (Group& group : from(first))
      group.is_inexact |= group.is_set_on_return || (varies && group.is_committed);
  }
  /// This one group is set again once the rest has matched, so in a repeat its first value wins.
  void set_on_return(std::uint32_t group) { groups_[group].is_set_on_return = true; }

  std::vector<bool> inexact() const {
    std::vector<bool> flags;
    flags.reserve(groups_.size());
    for (const Group& group : groups_)
      flags.push_back(group.is_inexact || (group.is_committed && group.is_optional));
    return flags;
  }

 private:
  struct Group {
    bool is_optional = false;
    bool is_committed = false;
    bool is_set_on_return = false;
    bool is_inexact = false;
  };

  std::span<Group> from(std::uint32_t first) { return std::span(groups_).subspan(first); }

  std::vector<Group> groups_{1};  // by number
};

}  // namespace harrow::regex
