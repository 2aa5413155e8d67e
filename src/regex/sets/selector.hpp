// Finds the patterns of a set that may match a row.
//
// An Aho-Corasick automaton finds every atom in the row. Each pattern waits on the atoms of its
// most telling clause only, and its other clauses are checked once one of those is found. So a row
// costs its length and its hits, however long the list is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harrow/layout/portability.hpp"
#include "regex/analysis/required_literals.hpp"

namespace harrow::regex {

/// Lists of numbers, end to end.
struct NumberLists {
  struct List {
    const std::uint32_t* first;
    const std::uint32_t* last;

    HARROW_INLINE const std::uint32_t* begin() const { return first; }
    HARROW_INLINE const std::uint32_t* end() const { return last; }
  };
  struct View {
    const std::uint32_t* starts;
    const std::uint32_t* numbers;

    HARROW_INLINE List operator[](std::uint32_t i) const {
      return {numbers + starts[i], numbers + starts[i + 1]};
    }
  };

  void add(std::span<const std::uint32_t> list) {
    numbers.insert(numbers.end(), list.begin(), list.end());
    starts.push_back(numbers.size());
  }
  View view(auto&& place) const { return {place(starts), place(numbers)}; }

  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> numbers;
};

struct Selector {
  const std::uint8_t* symbols;  // by byte
  /// A state is where its row starts. Those at which atoms end come last, from `first_hit` on.
  const std::uint32_t* transitions;
  std::uint32_t first_hit;
  std::uint32_t row_shift;
  NumberLists::View atoms_by_hit;
  NumberLists::View waiting_by_atom;     // patterns
  NumberLists::View clauses_by_pattern;  // beside the one that it waits on
  NumberLists::View atoms_by_clause;
  const std::uint32_t* unconditional;  // patterns without a clause
  std::uint32_t unconditional_count;
  std::uint32_t atom_count;

  HARROW_INLINE std::uint32_t next(std::uint32_t state, std::uint8_t byte) const {
    return transitions[state + symbols[byte]];
  }
  HARROW_INLINE NumberLists::List atoms_at(std::uint32_t state) const {
    return atoms_by_hit[(state - first_hit) >> row_shift];
  }
  template <class HasAtom>
  HARROW_INLINE bool passes(std::uint32_t pattern, HasAtom has_atom) const {
    for (const std::uint32_t clause : clauses_by_pattern[pattern]) {
      bool has_any = false;
      for (const std::uint32_t atom : atoms_by_clause[clause]) has_any = has_any || has_atom(atom);
      if (!has_any) return false;
    }
    return true;
  }
};

class SelectorTables {
 public:
  explicit SelectorTables(std::vector<RequiredAtoms> patterns);

  /// The atoms of a pattern's most telling clause.
  NumberLists::List atoms_of(std::uint32_t pattern) const {
    return atoms_by_pattern_.view([](const auto& numbers) { return numbers.data(); })[pattern];
  }

  Selector view(auto&& place) const {
    return {place(symbols_),
            place(transitions_),
            first_hit_,
            row_shift_,
            atoms_by_hit_.view(place),
            waiting_by_atom_.view(place),
            clauses_by_pattern_.view(place),
            atoms_by_clause_.view(place),
            place(unconditional_),
            static_cast<std::uint32_t>(unconditional_.size()),
            static_cast<std::uint32_t>(waiting_by_atom_.starts.size() - 1)};
  }

 private:
  void build_automaton(const std::vector<std::string>& atoms);

  std::vector<std::uint8_t> symbols_;
  std::vector<std::uint32_t> transitions_;
  std::uint32_t first_hit_ = 0;
  std::uint32_t row_shift_ = 0;
  NumberLists atoms_by_hit_;
  NumberLists waiting_by_atom_;
  NumberLists atoms_by_pattern_;
  NumberLists clauses_by_pattern_;
  NumberLists atoms_by_clause_;
  std::vector<std::uint32_t> unconditional_;
};

}  // namespace harrow::regex
