#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "harrow/regex/flags.hpp"
#include "regex/plan/alphabet.hpp"
#include "regex/plan/backtrack_tables.hpp"
#include "regex/plan/literal_plan.hpp"
#include "regex/plan/shelf.hpp"
#include "regex/plan/stream_plan.hpp"

namespace harrow::regex {

class LazyDfa;

struct Facts {
  bool anchored = false;
  bool nullable = false;
  bool has_empty_loop = false;
  bool prefers_non_empty = false;
};

/// One tree, and what each matcher runs for it. The parts are built when first asked for, and
/// none of them knows a device.
class Plan {
 public:
  Plan(Node root, const Syntax& syntax, std::size_t compiled_bytes);

  const Syntax& syntax() const { return syntax_; }
  const Facts& facts() const { return facts_; }

  const Feasible<LiteralPlan>& literals() const;
  const Feasible<StepPlan>& steps() const;
  const Feasible<StreamPlan>& streams() const;
  const Nfa& nfa(Direction direction) const;
  const Feasible<Alphabet>& alphabet() const;
  const BacktrackTables& backtrack_tables() const;
  /// The states that earlier calls built.
  Shelf<LazyDfa>& dfas(Direction direction) const { return dfas_[static_cast<int>(direction)]; }

 private:
  Node root_;
  const Syntax& syntax_;
  std::size_t compiled_bytes_;
  Facts facts_;
  Lazy<Feasible<LiteralPlan>> literals_;
  Lazy<Feasible<StepPlan>> steps_;
  Lazy<Feasible<StreamPlan>> streams_;
  std::array<Lazy<Nfa>, 2> nfas_;
  Lazy<Feasible<Alphabet>> alphabet_;
  Lazy<BacktrackTables> backtrack_tables_;
  mutable std::array<Shelf<LazyDfa>, 2> dfas_;
};

/// The trees that a pattern is run as, so that matchers know one kind of search.
enum class Form : std::uint8_t {
  kWithGroups,
  kWithoutGroups,
  // These three keep only whether a row matches.
  kAnywhere,
  kAtStart,
  kWholeRow,
};

/// A compiled pattern.
class Program {
 public:
  Program(std::string_view pattern, Flags flags, std::size_t compiled_bytes);

  const std::string& pattern() const { return pattern_; }
  Flags flags() const { return flags_; }
  const Syntax& syntax() const { return syntax_; }
  const Plan& plan(Form form) const;

 private:
  std::string pattern_;
  Flags flags_;
  std::size_t compiled_bytes_;
  Syntax syntax_;
  std::array<Lazy<Plan>, 5> plans_;
};

}  // namespace harrow::regex
