#include "regex/sets/selector.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <unordered_map>

namespace harrow::regex {
namespace {

/// Atoms are cut shorter until the table has no more entries than this.
constexpr std::size_t kMostTransitions = std::size_t{1} << 23;
/// A clause with more atoms costs more to check than trying the pattern does.
constexpr std::size_t kMostAtomsToCheck = 32;
/// Bytes beyond so many distinct ones share symbols, which only lets a few more rows through.
constexpr std::uint32_t kMostSymbols = 128;

std::size_t longest_affordable_atom(const std::vector<RequiredAtoms>& patterns) {
  std::vector<std::string_view> atoms{""};
  for (const RequiredAtoms& pattern : patterns) {
    for (const Clause& clause : pattern.clauses)
      atoms.insert(atoms.end(), clause.begin(), clause.end());
  }
  std::ranges::sort(atoms);
  std::array<std::size_t, kLongestAtom> states_by_depth{};
  std::bitset<256> bytes;
  for (std::size_t i = 1; i < atoms.size(); ++i) {
    const std::size_t shared = std::ranges::mismatch(atoms[i], atoms[i - 1]).in1 - atoms[i].begin();
    for (std::size_t depth = shared; depth < atoms[i].size(); ++depth) {
      ++states_by_depth[depth];
      bytes.set(static_cast<std::uint8_t>(atoms[i][depth]));
    }
  }
  const std::size_t width = std::min<std::size_t>(std::bit_ceil(bytes.count() + 1), kMostSymbols);
  std::size_t longest = 0;
  for (std::size_t states = 0; longest < kLongestAtom; ++longest) {
    states += states_by_depth[longest];
    if (states * width > kMostTransitions) break;
  }
  return longest;
}

/// An atom that many patterns have is probably common in their text, whatever its letters suggest.
void put_least_shared_first(std::vector<RequiredAtoms>& patterns) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const RequiredAtoms& pattern : patterns) {
    for (const Clause& clause : pattern.clauses) {
      for (const std::string& atom : clause) ++uses[atom];
    }
  }
  const auto sharing = [&](const Clause& clause) {
    constexpr std::size_t kShortAtom = 3;
    std::size_t most = 0;
    for (const std::string& atom : clause)
      most = std::max(most, uses[atom] + (atom.size() < kShortAtom ? patterns.size() : 0));
    return most;
  };
  for (RequiredAtoms& pattern : patterns) {
    std::vector<Clause>& clauses = pattern.clauses;
    if (clauses.size() > 1)
      std::iter_swap(clauses.begin(), std::ranges::min_element(clauses, {}, sharing));
  }
}

}  // namespace

SelectorTables::SelectorTables(std::vector<RequiredAtoms> patterns) {
  put_least_shared_first(patterns);
  const std::size_t longest = longest_affordable_atom(patterns);
  std::vector<std::string> atoms;
  std::unordered_map<std::string, std::uint32_t> numbers;
  const auto number_all = [&](Clause clause, bool has_odd_spellings) {
    for (const char32_t point : kOddSpellings) {
      if (has_odd_spellings) append_utf8(clause.emplace_back(), point);
    }
    std::vector<std::uint32_t> list;
    for (const std::string& atom : clause) {
      const auto [entry, is_new] = numbers.try_emplace(atom.substr(0, longest), atoms.size());
      if (is_new) atoms.push_back(entry->first);
      list.push_back(entry->second);
    }
    return list;
  };
  std::vector<std::vector<std::uint32_t>> waiting;
  for (std::uint32_t index = 0; index < patterns.size(); ++index) {
    auto& [clauses, has_odd_spellings] = patterns[index];
    std::vector<std::uint32_t> checked;
    if (clauses.empty()) {
      unconditional_.push_back(index);
      atoms_by_pattern_.add({});
    }
    for (std::size_t i = 0; i < clauses.size(); ++i) {
      if (i > 0 && clauses[i].size() > kMostAtomsToCheck) continue;
      const std::vector<std::uint32_t> list = number_all(std::move(clauses[i]), has_odd_spellings);
      waiting.resize(atoms.size());
      if (i == 0) {
        for (const std::uint32_t atom : list) waiting[atom].push_back(index);
        atoms_by_pattern_.add(list);
      } else {
        checked.push_back(atoms_by_clause_.starts.size() - 1);
        atoms_by_clause_.add(list);
      }
    }
    clauses_by_pattern_.add(checked);
  }
  for (const std::vector<std::uint32_t>& list : waiting) waiting_by_atom_.add(list);
  build_automaton(atoms);
}

void SelectorTables::build_automaton(const std::vector<std::string>& atoms) {
  symbols_.assign(256, 0);
  std::uint32_t distinct = 0;
  for (const std::string& atom : atoms) {
    for (const std::uint8_t byte : atom) {
      if (symbols_[byte] == 0) symbols_[byte] = 1 + distinct++ % (kMostSymbols - 1);
    }
  }
  for (unsigned byte = 0; byte < 256; ++byte) symbols_[byte] = symbols_[fold_byte(byte)];
  row_shift_ = std::bit_width(std::min(distinct, kMostSymbols - 1));
  const std::size_t width = std::size_t{1} << row_shift_;

  std::vector<std::uint32_t> trie(width);  // of state numbers; none leads back to the root, 0
  std::vector<std::vector<std::uint32_t>> ending(1);
  for (std::uint32_t number = 0; number < atoms.size(); ++number) {
    std::size_t state = 0;
    for (const std::uint8_t byte : atoms[number]) {
      const std::size_t entry = state * width + symbols_[byte];
      if (trie[entry] == 0) {
        trie[entry] = ending.size();
        ending.emplace_back();
        trie.resize(trie.size() + width);
      }
      state = trie[entry];
    }
    ending[state].push_back(number);
  }

  // Breadth first, each state takes what it lacks from the longest proper ending of its text.
  std::vector<std::uint32_t> order{0};
  std::vector<std::uint32_t> fallback(ending.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::uint32_t state = order[i];
    if (state != 0) std::ranges::copy(ending[fallback[state]], std::back_inserter(ending[state]));
    for (std::size_t symbol = 0; symbol < width; ++symbol) {
      std::uint32_t& next = trie[state * width + symbol];
      const std::uint32_t inherited = state == 0 ? 0 : trie[fallback[state] * width + symbol];
      if (next == 0) {
        next = inherited;
      } else {
        fallback[next] = inherited;
        order.push_back(next);
      }
    }
  }

  std::vector<std::uint32_t> row_of(order.size());
  std::uint32_t rows = 0;
  for (const bool is_hit : {false, true}) {
    first_hit_ = rows << row_shift_;
    for (const std::uint32_t state : order) {
      if (ending[state].empty() == is_hit) continue;
      row_of[state] = rows++ << row_shift_;
      if (is_hit) atoms_by_hit_.add(ending[state]);
    }
  }
  transitions_.resize(trie.size());
  for (std::size_t entry = 0; entry < trie.size(); ++entry) {
    transitions_[row_of[entry / width] + entry % width] = row_of[trie[entry]];
  }
}

}  // namespace harrow::regex
