#include "regex/plan/backtrack_tables.hpp"

namespace harrow::regex {
namespace {

using Op = Instruction::Op;

void find_joins(const Nfa& nfa, BacktrackTables& tables) {
  std::vector<bool> reached(nfa.instructions.size());
  const auto reach = [&](Address address) {
    Outlook& outlook = tables.outlooks[address];
    if (reached[address] && outlook.join == Outlook::kNotAJoin) outlook.join = tables.join_count++;
    reached[address] = true;
  };
  reach(nfa.start);
  for (Address address = 0; address < nfa.instructions.size(); ++address) {
    const Instruction& instruction = nfa.instructions[address];
    const bool only_searches = address >= nfa.search_start && nfa.search_start != nfa.start;
    if (instruction.op == Op::kMatch || only_searches) continue;
    reach(instruction.next);
    if (instruction.op == Op::kSplit) reach(instruction.other);
  }
}

/// Visits the instructions depth first, without recursion: chains can be very long.
void find_first_bytes(const Nfa& nfa, const ClassTable& classes, std::vector<Outlook>& outlooks) {
  std::vector<bool> known(nfa.instructions.size());
  std::vector<Address> pending;
  for (Address root = nfa.instructions.size(); root-- > 0;) pending.push_back(root);
  while (!pending.empty()) {
    const Address address = pending.back();
    const Instruction& instruction = nfa.instructions[address];
    Outlook& outlook = outlooks[address];
    if (instruction.op == Op::kClass) {
      outlook.bytes = FirstBytes::of(classes[instruction.index]);
    } else if (instruction.op == Op::kMatch || instruction.op == Op::kAnyCharacter) {
      outlook.bytes = FirstBytes::all();
      outlook.at_end = true;
      outlook.is_certain = instruction.op == Op::kMatch;
    } else {
      const Address other = instruction.op == Op::kSplit ? instruction.other : instruction.next;
      if (!known[instruction.next] || !known[other]) {
        pending.push_back(known[other] ? instruction.next : other);
        continue;
      }
      outlook.bytes = outlooks[instruction.next].bytes | outlooks[other].bytes;
      outlook.at_end = outlooks[instruction.next].at_end || outlooks[other].at_end;
      outlook.is_certain = instruction.op != Op::kAssert &&
                           (outlooks[instruction.next].is_certain || outlooks[other].is_certain);
      if (instruction.op == Op::kAssert && instruction.assertion == Assertion::kTextEnd) {
        outlook.bytes = {};
      } else if (instruction.op == Op::kAssert &&
                 (instruction.assertion == Assertion::kLastLineEnd ||
                  instruction.assertion == Assertion::kLineEnd)) {
        outlook.bytes.ascii = {outlook.bytes.ascii[0] & (1U << '\n' | 1U << '\r'), 0};
      }
    }
    known[address] = true;
    pending.pop_back();
  }
}

}  // namespace

BacktrackTables build_backtrack_tables(const Nfa& nfa, const ClassTable& classes) {
  BacktrackTables tables{.outlooks = std::vector<Outlook>(nfa.instructions.size())};
  find_joins(nfa, tables);
  find_first_bytes(nfa, classes, tables.outlooks);
  return tables;
}

}  // namespace harrow::regex
