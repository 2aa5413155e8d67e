#include "regex/sets/word_rules.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace harrow::regex {

Expected<WordRules> WordRules::of(const std::deque<Program>& members) {
  constexpr std::size_t kLeastWordRules = 32;
  constexpr std::size_t kLargestBucket = 1024;
  constexpr std::size_t kMostWithOneHead = 64;
  constexpr Refusal kTooFew{"few members are words"};
  if (members.size() < kLeastWordRules) return kTooFew;
  WordList list;
  std::vector<bool> is_word;
  for (const Program& member : members) {
    const Syntax& syntax = member.syntax();
    const bool may_be_word = syntax.group_names.empty() && syntax.semantics.marks == nullptr;
    is_word.push_back(may_be_word && list.add(syntax.root, syntax, is_word.size()));
  }
  if (std::cmp_less(std::ranges::count(is_word, true), kLeastWordRules)) return kTooFew;
  std::unordered_map<std::uint64_t, std::size_t> by_head;
  std::size_t most_alike = 0;
  for (const Word& word : list.words) most_alike = std::max(most_alike, ++by_head[word.value]);
  WordTable words(std::move(list));
  if (most_alike > kMostWithOneHead || words.largest_bucket() > kLargestBucket)
    return Refusal{"too many of the words begin alike"};
  const RequiredAtoms never{.clauses = {Clause{}}};
  std::vector<RequiredAtoms> atoms;
  atoms.reserve(members.size());
  for (const Program& member : members)
    atoms.push_back(is_word[atoms.size()] ? never : find_required_atoms(member.syntax()));
  return WordRules{std::move(words), SelectorTables(std::move(atoms))};
}

}  // namespace harrow::regex
