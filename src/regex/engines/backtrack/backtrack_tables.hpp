#pragma once

#include <cstdint>
#include <vector>

#include "regex/analysis/byte_set.hpp"
#include "regex/nfa/class_tables.hpp"
#include "regex/nfa/nfa.hpp"

namespace harrow::regex {

/// What the backtracker knows about an instruction beforehand.
struct InstructionFacts {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// A match can follow only before one of these bytes, or at the row's end if `at_end`.
  FirstBytes bytes;
  bool at_end = false;
  /// Whether a match, or the end of its subroutine, follows whatever the text is.
  bool is_certain = false;
  bool is_in_subroutine = false;
  /// For the split of a loop over one class: the bytes before which only going on can lead
  /// anywhere.
  bool is_run = false;
  AsciiBits skipped{};
  /// Paths meet only at joins, so only these are remembered: by this bit of a position's marks
  /// and, in a subroutine, by the next one for success.
  std::uint32_t mark = kNone;
  /// Which of a position's outcome words tells what that success was, if there is more to tell.
  std::uint32_t outcome = kNone;
};

/// How much the backtracker remembers for each position.
struct MemoShape {
  std::uint32_t main_marks = 0;  // they come first
  std::uint32_t marks = 0;
  std::uint32_t outcomes = 0;
  /// How many bytes before an attempt's start are remembered too, for lookbehind.
  std::uint32_t reach_back = 0;
};

/// All that the backtracker reads of a pattern.
struct Machine {
  const Instruction* instructions;
  const InstructionFacts* instruction_facts;
  const Subroutine* subroutines;
  const CaseMapping* case_mappings;
  std::uint32_t case_mapping_count;
  Classes classes;
  Address start;
  MemoShape memo;
  std::uint32_t slot_count;
  bool is_anchored;
  AfterEmpty after_empty;
  /// No match is shorter. This spares the budget of steps where `re` answers at once.
  std::uint32_t least_bytes;
  /// The steps that one row may take beyond `kFreeStepsPerByte`.
  std::uint64_t step_budget;

  template <class Text>
  HARROW_INLINE bool may_match(Address address, const Text& text, std::uint32_t at) const {
    return at == text.size ? instruction_facts[address].at_end
                           : instruction_facts[address].bytes.has(text[at]);
  }
};

inline constexpr std::uint64_t kFreeStepsPerByte = 100;
inline constexpr std::uint64_t kNoStepBudget = std::uint64_t{1} << 62;

struct BacktrackTables {
  std::vector<InstructionFacts> instruction_facts;  // by address
  MemoShape memo;
  std::vector<CaseMapping> case_mappings;  // if a backreference ignores case
  bool reads_groups = false;
};

BacktrackTables build_backtrack_tables(const Nfa& nfa, const ClassTable& classes);

}  // namespace harrow::regex
