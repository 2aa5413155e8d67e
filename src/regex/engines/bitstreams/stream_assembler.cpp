#include "regex/engines/bitstreams/stream_assembler.hpp"

#include <algorithm>
#include <numeric>

namespace harrow::regex {
namespace {

using Kind = StreamOp::Kind;

constexpr std::size_t kUnused = 0;
constexpr std::size_t kToTheEnd = SIZE_MAX;

std::vector<Register*> results_of(StreamProgram& program) {
  std::vector<Register*> results{&program.starts.before_byte, &program.starts.at_end,
                                 &program.last_bytes};
  for (Positions& guide : program.guides) {
    results.insert(results.end(), {&guide.before_byte, &guide.at_end});
  }
  return results;
}

}  // namespace

Register StreamAssembler::emit(StreamOp op) {
  op.to = input_count_ + ops_.size();
  ops_.push_back(op);
  return op.to;
}

Register StreamAssembler::emit_once(const StreamOp& op) {
  const auto [entry, is_new] = known_.try_emplace(op);
  if (is_new) entry->second = emit(op);
  return entry->second;
}

Register StreamAssembler::both(Register a, Register b) {
  if (a > b) std::swap(a, b);
  if (a == kZeros) return kZeros;
  return a == kOnes || a == b ? b : emit_once({Kind::kAnd, a, b});
}

Register StreamAssembler::either(Register a, Register b) {
  if (a > b) std::swap(a, b);
  if (a == kZeros || a == b) return b;
  return a == kOnes ? kOnes : emit_once({Kind::kOr, a, b});
}

Register StreamAssembler::without(Register a, Register b) {
  return a == kZeros ? kZeros : emit_once({Kind::kAndNot, a, b});
}

Register StreamAssembler::differ(Register a, Register b) { return emit_once({Kind::kXor, a, b}); }

Register StreamAssembler::ahead(Register a, Register b, Register shifted, std::uint32_t distance) {
  return shifted == kZeros ? kZeros : emit_once({Kind::kAhead, a, b, shifted, distance});
}

Register StreamAssembler::behind(Register shifted, Register except) {
  return emit_once({Kind::kBehind, shifted, except});
}

Register StreamAssembler::fill_back(Register a, Register b, Register seeds) {
  return seeds == kZeros || seeds == kOnes ? seeds : emit_once({Kind::kFillBack, a, b, seeds});
}

Register StreamAssembler::to_lead(Register last_bytes) {
  if (last_bytes == kZeros) return kZeros;
  return emit_once({Kind::kToLead, last_bytes, kCharFirst, kCharInner});
}

Register StreamAssembler::pack(Register bytes) {
  return bytes == kZeros ? kZeros : emit_once({Kind::kPack, bytes, kCharFirst});
}

Register StreamAssembler::unpack(Register characters) {
  return characters == kZeros ? kZeros : emit_once({Kind::kUnpack, characters, kCharFirst});
}

Register StreamAssembler::begin_loop(Register initial) { return emit({Kind::kCopy, initial}); }

void StreamAssembler::end_loop(Register total, Register added) {
  const auto after_copy = static_cast<std::uint32_t>(total - input_count_ + 1);
  ops_.push_back(
      {.kind = Kind::kRepeat, .a = added, .b = total, .amount = after_copy, .to = total});
}

void StreamAssembler::finish(StreamProgram& program) {
  // For each register, one past the last operation that needs it.
  std::vector<std::size_t> needed_until(input_count_ + ops_.size(), kUnused);
  for (const Register* result : results_of(program)) needed_until[*result] = kToTheEnd;
  std::vector<std::size_t> loop_ends;  // of the loops round an operation, outermost first
  std::vector<bool> is_live(ops_.size());
  for (std::size_t i = ops_.size(); i-- > 0;) {
    const StreamOp& op = ops_[i];
    while (!loop_ends.empty() && i < ops_[loop_ends.back()].amount) loop_ends.pop_back();
    if (op.kind == Kind::kRepeat) loop_ends.push_back(i);
    is_live[i] = op.kind == Kind::kRepeat || needed_until[op.to] != kUnused;
    if (!is_live[i]) continue;
    for (const Register source : {op.a, op.b, op.c}) {
      // What was computed before a loop is read again in each of its rounds.
      const auto loop = std::ranges::find_if(
          loop_ends, [&](std::size_t end) { return source < input_count_ + ops_[end].amount; });
      needed_until[source] =
          std::max(needed_until[source], (loop == loop_ends.end() ? i : *loop) + 1);
    }
  }

  std::vector<Register> assigned(needed_until.size());
  std::iota(assigned.begin(), assigned.begin() + input_count_, 0);
  std::vector<std::uint32_t> new_index(ops_.size());
  std::multimap<std::size_t, Register> busy_until;
  std::vector<Register> spare;
  program.register_count = input_count_;
  for (std::size_t i = 0; i < ops_.size(); ++i) {
    new_index[i] = program.ops.size();
    if (!is_live[i]) continue;
    StreamOp op = ops_[i];
    while (!busy_until.empty() && busy_until.begin()->first <= i) {
      spare.push_back(busy_until.extract(busy_until.begin()).mapped());
    }
    if (op.kind == Kind::kRepeat) {
      op.amount = new_index[op.amount];
    } else {
      if (spare.empty()) spare.push_back(program.register_count++);
      assigned[op.to] = spare.back();
      busy_until.emplace(needed_until[op.to], spare.back());
      spare.pop_back();
    }
    for (Register* name : {&op.a, &op.b, &op.c, &op.to}) *name = assigned[*name];
    program.ops.push_back(op);
  }
  for (Register* result : results_of(program)) *result = assigned[*result];
}

}  // namespace harrow::regex
