#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "harrow/regex/pattern_set.hpp"
#include "regex/meta/plan.hpp"
#include "regex/sets/selector.hpp"
#include "regex/sets/word_rules.hpp"

namespace harrow::regex {

/// A compiled pattern set.
class SetProgram {
 public:
  SetProgram(const std::vector<SetMember>& members, const Limits& limits,
             const Program::Rewrite& rewrite = {});

  std::uint32_t size() const { return members_.size(); }
  const Program& operator[](std::size_t index) const { return members_.at(index); }
  std::uint32_t group_count(std::size_t index) const {
    return members_[index].syntax().group_names.size();
  }
  /// Its rules for empty matches are those of all members.
  Semantics semantics() const {
    return members_.empty() ? Semantics{} : members_[0].syntax().semantics;
  }
  const SelectorTables& selector() const { return selector_; }
  const Expected<WordRules>& word_rules() const {
    return word_rules_.get([&] { return WordRules::of(members_); });
  }
  const Limits& limits() const { return limits_; }
  std::uint32_t tallest_tree() const { return tallest_tree_; }

 private:
  std::vector<RequiredAtoms> compile(const std::vector<SetMember>& members,
                                     const Program::Rewrite& rewrite);

  Limits limits_;
  std::uint32_t tallest_tree_ = 0;
  std::deque<Program> members_;
  SelectorTables selector_;
  Lazy<Expected<WordRules>> word_rules_;
};

/// Calls `work`, and names the member in an error that it throws.
void as_member(std::size_t index, const std::function<void()>& work);

/// What a set's matcher is asked about each row.
struct SetQuery {
  enum class Kind : std::uint8_t {
    kFirst,       // the first pattern that matches
    kFirstMatch,  // and its first match
    kWhich,       // every pattern that matches
    kLeftmost,    // the matches of the patterns as one alternation
    kHits,        // each pattern's own matches that are not empty, by start and then by pattern
    kEach,        // all of each pattern's own matches, in no order
  };

  bool wants_all() const { return kind >= Kind::kLeftmost; }

  Kind kind;
  /// Each member reports those of them that it has, in the same columns.
  std::vector<std::uint32_t> groups;
  std::uint32_t most = UINT32_MAX;  // matches of a row
};

}  // namespace harrow::regex
