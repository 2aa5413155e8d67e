#include "regex/engines/backtrack/backtrack_tables.hpp"

#include <algorithm>
#include <optional>

namespace harrow::regex {
namespace {

using Op = Instruction::Op;

constexpr std::uint32_t kUnreached = UINT32_MAX;
constexpr std::uint32_t kMain = UINT32_MAX - 1;

template <class Visit>
void for_each_successor(const Instruction& instruction, Visit visit) {
  if (instruction.op == Op::kMatch || instruction.op == Op::kReturn) return;
  visit(instruction.next);
  if (instruction.op == Op::kSplit || instruction.op == Op::kIfSet || instruction.op == Op::kCall ||
      instruction.op == Op::kBackreference) {
    visit(instruction.other);
  }
}

struct Graph {
  explicit Graph(const Nfa& nfa)
      : owners(nfa.instructions.size(), kUnreached), ways_in(nfa.instructions.size()) {
    explore(nfa, nfa.start, kMain);
    for (std::uint32_t i = 0; i < nfa.subroutines.size(); ++i) {
      explore(nfa, nfa.subroutines[i].start, i);
      if (nfa.subroutines[i].is_jump)
        ++ways_in[nfa.subroutines[i].start];  // remembered, like a join
    }
  }

  void explore(const Nfa& nfa, Address start, std::uint32_t owner) {
    std::vector<Address> pending{start};
    while (!pending.empty()) {
      const Address address = pending.back();
      pending.pop_back();
      if (ways_in[address]++ > 0) continue;
      owners[address] = owner;
      const Instruction& instruction = nfa.instructions[address];
      if (instruction.op != Op::kCall) {
        for_each_successor(instruction, [&](Address next) { pending.push_back(next); });
        continue;
      }
      pending.push_back(instruction.other);
      // An atomic group can end at one place from many, so what follows it is always a join.
      const Subroutine& subroutine = nfa.subroutines[instruction.index];
      if (subroutine.is_atomic && !subroutine.is_jump)
        pending.insert(pending.end(), 2, instruction.next);
    }
  }

  std::vector<std::uint32_t> owners;  // a subroutine, or kMain
  std::vector<std::uint32_t> ways_in;
};

/// The instructions whose future depends on the groups, and so cannot be remembered.
std::vector<bool> find_group_readers(const Nfa& nfa) {
  std::vector<bool> reads(nfa.instructions.size());
  std::vector<Address> pending;
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    const Op op = nfa.instructions[address].op;
    if (op == Op::kBackreference || op == Op::kIfSet) pending.push_back(address);
  }
  if (pending.empty()) return reads;
  std::vector<std::vector<Address>> before(nfa.instructions.size());
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    const Instruction& instruction = nfa.instructions[address];
    for_each_successor(instruction, [&](Address next) { before[next].push_back(address); });
    if (instruction.op == Op::kCall)
      before[nfa.subroutines[instruction.index].start].push_back(address);
  }
  while (!pending.empty()) {
    const Address address = pending.back();
    pending.pop_back();
    if (reads[address]) continue;
    reads[address] = true;
    pending.insert(pending.end(), before[address].begin(), before[address].end());
  }
  return reads;
}

void number_joins(const Nfa& nfa, const Graph& graph, BacktrackTables& tables) {
  const std::vector<bool> reads_groups = find_group_readers(nfa);
  tables.reads_groups = reads_groups[nfa.start];
  const auto is_join = [&](Address address) {
    const Op op = nfa.instructions[address].op;
    return graph.ways_in[address] > 1 && !reads_groups[address] && op != Op::kReturn &&
           op != Op::kMatch;
  };
  MemoShape& memo = tables.memo;
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    if (graph.owners[address] == kMain && is_join(address)) {
      tables.instruction_facts[address].mark = memo.marks++;
    }
  }
  memo.main_marks = memo.marks;
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    if (graph.owners[address] >= kMain) continue;
    InstructionFacts& facts = tables.instruction_facts[address];
    facts.is_in_subroutine = true;
    if (!is_join(address)) continue;
    const Subroutine& subroutine = nfa.subroutines[graph.owners[address]];
    facts.mark = memo.marks;
    memo.marks += 2;
    if (subroutine.is_atomic || subroutine.slot_count > 0) facts.outcome = memo.outcomes++;
    memo.reach_back = std::max(memo.reach_back, subroutine.reach_back);
  }
}

void intersect(InstructionFacts& facts, const InstructionFacts& other) {
  facts.bytes = facts.bytes & other.bytes;
  facts.at_end = facts.at_end && other.at_end;
}

/// The two instructions from whose facts this one's follows, or none.
std::optional<std::pair<Address, Address>> sources_of(const Instruction& instruction,
                                                      const Nfa& nfa) {
  switch (instruction.op) {
    case Op::kSplit:
    case Op::kIfSet: return std::pair(instruction.next, instruction.other);
    case Op::kAssert:
    case Op::kPeek:
    case Op::kSave: return std::pair(instruction.next, instruction.next);
    case Op::kCall: {
      const Subroutine& subroutine = nfa.subroutines[instruction.index];
      if (subroutine.is_atomic) return std::pair(subroutine.start, subroutine.start);
      const bool narrows = !subroutine.look.is_behind && !subroutine.look.is_negated;
      return std::pair(instruction.other, narrows ? subroutine.start : instruction.other);
    }
    default: return std::nullopt;
  }
}

void narrow_by_condition(const Instruction& instruction, const ClassTable& classes,
                         InstructionFacts& facts) {
  if (instruction.op == Op::kPeek && !instruction.look.is_behind) {
    const CharClass& set = classes[instruction.index];
    const FirstBytes outside{{~set.ascii()[0], ~set.ascii()[1]}, !set.has_all_non_ascii()};
    const bool is_negated = instruction.look.is_negated;
    intersect(facts, {is_negated ? outside : FirstBytes::of(set), is_negated});
  }
  if (instruction.op != Op::kAssert) return;
  if (instruction.assertion == Assertion::kTextEnd) facts.bytes = {};
  if (instruction.assertion == Assertion::kLastLineEnd ||
      instruction.assertion == Assertion::kLineEnd) {
    facts.bytes.ascii = {facts.bytes.ascii[0] & (1U << '\n' | 1U << '\r'), 0};
  }
}

/// The automaton is built from its end, so only a loop's choice leads to a later address. Anything
/// may follow those that do not consume at once.
void cut_empty_cycles(const Nfa& nfa, std::vector<bool>& known,
                      std::vector<InstructionFacts>& instruction_facts) {
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    const Instruction& split = nfa.instructions[address];
    const Address body = std::max(split.next, split.other);
    if (split.op != Op::kSplit || body < address || nfa.instructions[body].op == Op::kClass)
      continue;
    instruction_facts[address].bytes = FirstBytes::all();
    instruction_facts[address].at_end = true;
    known[address] = true;
  }
}

/// Visits the instructions depth first, without recursion: chains can be very long.
void find_first_bytes(const Nfa& nfa, const ClassTable& classes,
                      std::vector<InstructionFacts>& instruction_facts) {
  std::vector<bool> known(nfa.instructions.size());
  if (nfa.has_empty_cycle) cut_empty_cycles(nfa, known, instruction_facts);
  std::vector<Address> pending;
  for (Address root = nfa.instructions.size(); root-- > 0;) pending.push_back(root);
  while (!pending.empty()) {
    const Address address = pending.back();
    const Instruction& instruction = nfa.instructions[address];
    InstructionFacts& facts = instruction_facts[address];
    if (instruction.op == Op::kClass) {
      facts.bytes = FirstBytes::of(classes[instruction.index]);
    } else if (known[address]) {
      pending.pop_back();
      continue;
    } else if (const auto sources = sources_of(instruction, nfa)) {
      if (!known[sources->first] || !known[sources->second]) {
        pending.push_back(known[sources->second] ? sources->first : sources->second);
        continue;
      }
      const InstructionFacts& first = instruction_facts[sources->first];
      const InstructionFacts& second = instruction_facts[sources->second];
      facts.bytes = first.bytes | second.bytes;
      facts.at_end = first.at_end || second.at_end;
      // With an empty cycle, the sure path may lead through a choice that is still open.
      facts.is_certain = !nfa.has_empty_cycle &&
                         (instruction.op == Op::kSplit || instruction.op == Op::kSave) &&
                         (first.is_certain || second.is_certain);
      if (instruction.op == Op::kCall) {
        intersect(facts, first);
        intersect(facts, second);
      }
      narrow_by_condition(instruction, classes, facts);
    } else {
      facts.bytes = FirstBytes::all();
      facts.at_end = true;
      facts.is_certain = instruction.op == Op::kMatch || instruction.op == Op::kReturn;
    }
    known[address] = true;
    pending.pop_back();
  }
}

void find_runs(const Nfa& nfa, const ClassTable& classes,
               std::vector<InstructionFacts>& instruction_facts) {
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    const Instruction& split = nfa.instructions[address];
    if (split.op != Op::kSplit) continue;
    for (const auto& [body, exit] :
         {std::pair(split.next, split.other), {split.other, split.next}}) {
      const Instruction& member = nfa.instructions[body];
      if (member.op != Op::kClass || member.next != address) continue;
      // A sure match further on comes before one here, if the loop is greedy.
      const AsciiBits leaves = body == split.next && instruction_facts[exit].is_certain
                                   ? AsciiBits{}
                                   : instruction_facts[exit].bytes.ascii;
      const AsciiBits& members = classes[member.index].ascii();
      instruction_facts[address].skipped = {members[0] & ~leaves[0], members[1] & ~leaves[1]};
      instruction_facts[address].is_run = instruction_facts[address].skipped != AsciiBits{};
    }
  }
}

}  // namespace

BacktrackTables build_backtrack_tables(const Nfa& nfa, const ClassTable& classes) {
  BacktrackTables tables{.instruction_facts =
                             std::vector<InstructionFacts>(nfa.instructions.size())};
  number_joins(nfa, Graph(nfa), tables);
  find_first_bytes(nfa, classes, tables.instruction_facts);
  // A run is passed without the marks that cut a cycle.
  if (!nfa.has_empty_cycle) find_runs(nfa, classes, tables.instruction_facts);
  const auto ignores_case = [](const Instruction& instruction) {
    return instruction.op == Op::kBackreference && instruction.folding > Folding::kAscii;
  };
  if (const auto found = std::ranges::find_if(nfa.instructions, ignores_case);
      found != nfa.instructions.end()) {
    const std::span<const CaseMapping> mappings = case_mappings(found->folding);
    tables.case_mappings.assign(mappings.begin(), mappings.end());
  }
  return tables;
}

}  // namespace harrow::regex
