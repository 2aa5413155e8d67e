// The ends of all ranges cut the code points into intervals. Each set in turn then splits the
// intervals' symbols into a part inside it and a part outside.
#include "regex/nfa/equivalence_classes.hpp"

#include <set>
#include <unordered_map>

namespace harrow::regex {
namespace {

constexpr std::size_t kMostSymbols = 4096;
constexpr std::size_t kMostIntervalVisits = std::size_t{1} << 23;
constexpr std::size_t kMostIntervalsToSearch = 4;

/// The sets that must each be a union of whole symbols.
std::vector<CharSet> sets_in_use(const Nfa& nfa, const Syntax& syntax, Neighbour parts) {
  std::set<ClassId> used;
  for (const Instruction& instruction : nfa.instructions) {
    if (instruction.op == Instruction::Op::kClass || instruction.op == Instruction::Op::kPeek)
      used.insert(instruction.index);
  }
  std::vector<CharSet> sets;
  sets.reserve(used.size());
  for (const ClassId id : used) sets.push_back(syntax.classes[id].set());
  if ((parts & kWord) != 0) sets.push_back(syntax.semantics.word->set());
  if ((parts & kAsciiWord) != 0) sets.push_back(word_class(Repertoire::kAscii).set());
  if ((parts & kLineBreak) != 0) {
    sets.insert(sets.end(),
                {line_break_set(syntax.semantics.newlines), CharSet::of('\n'), CharSet::of('\r')});
  }
  return sets;
}

std::vector<char32_t> cut_into_intervals(const std::vector<CharSet>& sets) {
  std::vector<char32_t> starts{0};
  for (const CharSet& set : sets) {
    for (const CharRange range : set.ranges()) {
      starts.push_back(range.first);
      if (range.last < kInvalidByte) starts.push_back(range.last + 1);
    }
  }
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  return starts;
}

/// A label for each interval, equal where no set tells them apart. Empty if that takes too long.
std::vector<std::uint32_t> label_intervals(const std::vector<char32_t>& starts,
                                           const std::vector<CharSet>& sets) {
  std::vector<std::uint32_t> labels(starts.size());
  std::uint32_t label_count = 1;
  std::size_t visits = 0;
  for (const CharSet& set : sets) {
    std::unordered_map<std::uint32_t, std::uint32_t> inside;
    for (const CharRange range : set.ranges()) {
      std::size_t i = std::ranges::lower_bound(starts, range.first) - starts.begin();
      for (; i < starts.size() && starts[i] <= range.last; ++i, ++visits) {
        const auto [entry, is_new] = inside.try_emplace(labels[i], label_count);
        label_count += is_new ? 1 : 0;
        labels[i] = entry->second;
      }
    }
    if (visits > kMostIntervalVisits) return {};
  }
  return labels;
}

void fill_direct_table(EquivalenceClasses& alphabet) {
  const std::vector<char32_t>& starts = alphabet.interval_starts;
  const std::size_t beyond_ascii = starts.end() - std::ranges::lower_bound(starts, 0x80U);
  const char32_t limit = beyond_ascii > kMostIntervalsToSearch ? 0x10000 : 0x80;
  for (std::size_t i = 0; i < starts.size() && starts[i] < limit; ++i) {
    const char32_t end = i + 1 < starts.size() ? std::min(starts[i + 1], limit) : limit;
    alphabet.direct.resize(end, alphabet.interval_symbols[i]);
  }
}

}  // namespace

Expected<EquivalenceClasses> build_equivalence_classes(const Nfa& nfa, const Syntax& syntax) {
  constexpr Refusal kTooManyClasses{"the pattern has too many distinct classes"};
  EquivalenceClasses alphabet;
  Neighbour parts = 0;
  for (const Instruction& instruction : nfa.instructions) {
    if (instruction.op == Instruction::Op::kAssert) parts |= neighbour_parts(instruction.assertion);
    if (instruction.op == Instruction::Op::kPeek &&
        std::ranges::count(alphabet.peeked, instruction.index) == 0) {
      alphabet.peeked.push_back(instruction.index);
      if (kFirstPeekBit + alphabet.peeked.size() > 8 * sizeof(Context)) return kTooManyClasses;
    }
  }
  const auto add_symbol = [&](char32_t example, Neighbour extra) {
    const Neighbour neighbour =
        describe_neighbour(example, syntax.semantics.newlines, syntax.semantics.word) | extra;
    Context context = neighbour & parts;
    for (std::size_t i = 0; i < alphabet.peeked.size() && extra != kEdge; ++i) {
      if (syntax.classes[alphabet.peeked[i]].contains(example))
        context |= 1U << (kFirstPeekBit + i);
    }
    alphabet.meanings.push_back({example, context});
  };
  const std::vector<CharSet> sets = sets_in_use(nfa, syntax, parts);
  alphabet.interval_starts = cut_into_intervals(sets);
  const std::vector<std::uint32_t> labels = label_intervals(alphabet.interval_starts, sets);
  if (labels.empty()) return kTooManyClasses;
  std::unordered_map<std::uint32_t, Symbol> symbols;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const auto [entry, is_new] = symbols.try_emplace(labels[i], symbols.size());
    if (symbols.size() > kMostSymbols) return kTooManyClasses;
    if (is_new) add_symbol(alphabet.interval_starts[i], 0);
    alphabet.interval_symbols.push_back(entry->second);
  }
  fill_direct_table(alphabet);

  alphabet.edge = alphabet.meanings.size();
  add_symbol(kInvalidByte, kEdge);
  alphabet.sees_closing_break = (parts & kClosesText) != 0;
  if (alphabet.sees_closing_break) {
    for (const char32_t line_break : kExtendedBreaks) add_symbol(line_break, kClosesText);
  }
  return alphabet;
}

}  // namespace harrow::regex
