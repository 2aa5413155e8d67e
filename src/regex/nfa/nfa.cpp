// `re` ends a loop after an iteration that matched nothing. Backtrackers check that at run time,
// which makes the future of an (instruction, position) pair depend on how it was reached, and the
// textbook automaton ignores it and so finds other spans. Here the rule is compiled away. A node is
// built for two continuations: one to take once something has been consumed in the current
// iteration, and one to take while nothing has. A loop passes itself as the first and its exit as
// the second. Only the instructions reachable without consuming are built twice. A loop with the
// textbook's own rule is built as there, with a cycle, which the engines' visited sets cut.
//
// Written out, `x{5000}` costs 5,000 steps from every start. Where an iteration can end at only one
// place, subroutine k passes 2^k of them by calling subroutine k - 1 twice. The backtracker
// remembers where each subroutine ended from each position, so a count costs its logarithm.
// Optional iterations are optional jumps, largest first, which tries the counts in `re`'s order as
// a binary counter.
#include "regex/nfa/nfa.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <span>
#include <tuple>

#include "regex/analysis/facts.hpp"
#include "regex/analysis/long_repeats.hpp"

namespace harrow::regex {
namespace {

using Op = Instruction::Op;

/// This many nodes are passed faster one by one than by a subroutine.
constexpr std::uint32_t kShortestJump = 16;

struct Continuation {
  Address consumed;
  Address empty;
};

class NfaBuilder {
 public:
  NfaBuilder(const Node& root, Direction direction, const ClassTable& classes, Counting counting,
             bool is_for_table)
      : direction_(direction),
        counting_(has_empty_loop(root, EmptyIteration::kGoesOn) ? Counting::kWrittenOut : counting),
        is_for_table_(is_for_table),
        reads_groups_(has_any(root, {Node::Kind::kBackreference, Node::Kind::kConditional})),
        shares_(has_empty_loop(root)),
        classes_(classes) {
    const Address match = emit({.op = Op::kMatch});
    nfa_.start = build(root, {match, match});
    nfa_.search_start = nfa_.start;
    if (direction == Direction::kForward && !is_anchored(root)) {
      nfa_.search_start = emit({.op = Op::kSplit, .next = nfa_.start});
      const Address skip = emit({.op = Op::kAnyCharacter, .next = nfa_.search_start});
      nfa_.instructions[nfa_.search_start].other = skip;
    }
  }

  Nfa finish() && { return std::move(nfa_); }

 private:
  Address emit(const Instruction& instruction) {
    nfa_.instructions.push_back(instruction);
    return nfa_.instructions.size() - 1;
  }

  static Instruction choice(Greed greed, Address body, Address exit) {
    if (greed == Greed::kLazy) std::swap(body, exit);
    return {.op = Op::kSplit, .next = body, .other = exit};
  }

  Address build(const Node& node, Continuation then) {
    if (!node.nullable()) then.empty = then.consumed;
    if (!shares_) return build_anew(node, then);
    const std::tuple key{&node, then.consumed, then.empty};
    if (const auto found = built_.find(key); found != built_.end()) return found->second;
    const Address entry = build_anew(node, then);
    built_.emplace(key, entry);
    return entry;
  }

  /// The continuations of whatever comes just before `node`.
  Continuation prepend(const Node& node, Continuation then) {
    const Address consumed = build(node, {then.consumed, then.consumed});
    return {consumed, then.empty == then.consumed ? consumed : build(node, then)};
  }

  Address build_anew(const Node& node, Continuation then) {
    switch (node.kind) {
      case Node::Kind::kClass:
        return emit({.op = reads_back_ ? Op::kClassBefore : Op::kClass,
                     .index = node.index,
                     .next = then.consumed});
      case Node::Kind::kPeek:
        return emit({.op = Op::kPeek, .look = node.look, .index = node.index, .next = then.empty});
      case Node::Kind::kAtomic:
        if (is_for_table_) return build_exclusive(node.body(), then);
        [[fallthrough]];
      case Node::Kind::kLookaround:
        return emit({.op = Op::kCall,
                     .index = routine_for(node),
                     .next = then.consumed,
                     .other = then.empty});
      case Node::Kind::kBackreference:
        return emit({.op = Op::kBackreference,
                     .look = {.is_behind = reads_back_},
                     .folding = node.folding,
                     .index = node.index,
                     .next = then.consumed,
                     .other = then.empty});
      case Node::Kind::kConditional:
        return emit({.op = Op::kIfSet,
                     .index = node.index,
                     .next = build(node.children[0], then),
                     .other = build(node.children[1], then)});
      case Node::Kind::kAssertion:
        return emit({.op = Op::kAssert, .assertion = node.assertion, .next = then.empty});
      case Node::Kind::kGroup: return build_group(node, then);
      case Node::Kind::kAlternation: return build_alternation(node, then);
      case Node::Kind::kRepeat: return build_repeat(node, then);
      case Node::Kind::kSequence: break;
    }
    const std::size_t count = node.children.size();
    const bool is_forward = direction_ == Direction::kForward && !reads_back_;
    for (std::size_t i = 0; i < count; ++i) {
      then = prepend(node.children[is_forward ? count - 1 - i : i], then);
    }
    return then.empty;
  }

  Address build_exclusive(const Node& body, Continuation then) {
    const Address consumed = emit({.op = Op::kReturn, .next = then.consumed});
    const Address empty =
        then.empty == then.consumed ? consumed : emit({.op = Op::kReturn, .next = then.empty});
    const Address entry = build(body, {consumed, empty});
    for (Instruction& own : std::span(nfa_.instructions).subspan(consumed))
      own.is_exclusive = own.op == Op::kSplit;
    return entry;
  }

  /// Copies of a repeat share one subroutine, and so what is remembered of it.
  std::uint32_t routine_for(const Node& node) {
    if (const auto found = subroutines_.find(&node); found != subroutines_.end())
      return found->second;
    const Node& body = node.body();
    const bool is_atomic = node.kind == Node::Kind::kAtomic;
    const bool steps_back = node.look.is_behind && !reads_back(node);
    const bool outer_reads_back = reads_back_;
    const std::uint32_t outer_reach = reach_back_;
    if (!is_atomic) reads_back_ = !is_for_table_ && node.look.is_behind && !steps_back;
    if (node.look.is_behind)
      reach_back_ =
          std::min<std::uint64_t>(reach_back_ + std::uint64_t{4} * body.max_width, kUnbounded);
    const Address exit = emit({.op = Op::kReturn});
    const auto [first_group, end_group] = groups_within(body);
    const bool jumps_back = steps_back && outer_reach == 0 && counting_ == Counting::kInJumps &&
                            !reads_groups_ && has_long_count(body);
    const Subroutine subroutine{
        .start = jumps_back ? build_back_and_forth(body, exit) : build(body, {exit, exit}),
        .is_atomic = is_atomic,
        .look = node.look,
        .reach_back = reach_back_,
        .steps_back = steps_back && !jumps_back ? body.min_width : 0,
        .first_slot = 2 * first_group,
        .slot_count = 2 * (end_group - first_group)};
    reads_back_ = outer_reads_back;
    reach_back_ = outer_reach;
    nfa_.subroutines.push_back(subroutine);
    return subroutines_[&node] = nfa_.subroutines.size() - 1;
  }

  /// For a wide lookbehind with groups: it jumps back without them, and then looks ahead for them.
  Address build_back_and_forth(const Node& body, Address exit) {
    reads_back_ = true;
    const Address ahead = build(made_.emplace_back(make_lookaround(body, {})), {exit, exit});
    return build(made_.emplace_back(with_only_groups(body, {})), {ahead, ahead});
  }

  Address build_group(const Node& node, Continuation then) {
    const std::uint32_t opening = 2 * node.index + (reads_back_ ? 1 : 0);
    const auto close = [&](Address next) {
      const auto [entry, is_new] = closers_.try_emplace({node.index, next});
      if (is_new) entry->second = emit({.op = Op::kSave, .index = opening ^ 1, .next = next});
      return entry->second;
    };
    const Address body = build(node.body(), {close(then.consumed), close(then.empty)});
    return emit({.op = Op::kSave, .index = opening, .next = body});
  }

  Address build_alternation(const Node& node, Continuation then) {
    Address rest = build(node.children.back(), then);
    for (std::size_t i = node.children.size() - 1; i-- > 0;) {
      rest = emit(choice(Greed::kGreedy, build(node.children[i], then), rest));
    }
    return rest;
  }

  Address build_repeat(const Node& node, Continuation then) {
    if (node.empty_iteration == EmptyIteration::kGoesOn) return build_textbook(node, then.empty);
    if (node.empty_iteration == EmptyIteration::kEndsAll) return build_ending_early(node, then);
    // Jumps cannot tell an outer loop that they consumed nothing.
    const bool may_jump = !node.body().nullable() || then.empty == then.consumed;
    if (const LongRepeat* repeat = may_jump ? long_repeat_for(node) : nullptr)
      return build_jumps(node, *repeat, then);
    std::uint32_t required = node.min;
    if (node.max > node.min) {
      const auto [again, first] = build_optional_iterations(node, then.consumed);
      if (node.max == kUnbounded && required > 0 && !node.body().nullable()) {
        // The loop's own body serves as the last required iteration.
        const Instruction& loop = nfa_.instructions[first];
        then.consumed = then.empty = node.greed == Greed::kGreedy ? loop.next : loop.other;
        --required;
      } else if (then.empty == then.consumed) {
        then = {first, first};
      } else {
        const Address body = build(node.body(), {again, then.empty});
        then = {first, emit(choice(node.greed, body, then.empty))};
      }
    }
    for (; required > 0; --required) then = prepend(node.body(), then);
    return then.empty;
  }

  /// As RE2 and Rust build it: a star is an optional plus, and other counts are written out.
  Address build_textbook(const Node& node, Address exit) {
    Address entry = exit;
    std::uint32_t required = node.min;
    if (node.max == kUnbounded) {
      nfa_.has_empty_cycle = true;
      const Address loop = emit({});
      entry = build(node.body(), {loop, loop});
      nfa_.instructions[loop] = choice(node.greed, entry, exit);
      if (required == 0) return emit(choice(node.greed, entry, exit));
      --required;
    } else {
      for (std::uint32_t i = node.min; i < node.max; ++i)
        entry = emit(choice(node.greed, build(node.body(), {entry, entry}), exit));
    }
    for (; required > 0; --required) entry = build(node.body(), {entry, entry});
    return entry;
  }

  /// A required iteration that consumes nothing leaves the loop, as an optional one does.
  Address build_ending_early(const Node& node, Continuation then) {
    Address again = build_optional_iterations(node, then.consumed).first;
    for (std::uint32_t i = 1; i < node.min; ++i) again = build(node.body(), {again, then.consumed});
    return build(node.body(), {again, then.empty});
  }

  struct Iterations {
    Address again;  // where the first optional iteration goes on, if it consumed something
    Address first;
  };

  Iterations build_optional_iterations(const Node& node, Address exit) {
    if (const auto found = iterations_.find({&node, exit}); found != iterations_.end()) {
      return found->second;
    }
    Iterations built{exit, exit};
    if (node.max == kUnbounded) {
      built.again = built.first = emit({});
      const Address body = build(node.body(), {built.again, exit});
      nfa_.instructions[built.first] = choice(node.greed, body, exit);
    } else {
      for (std::uint32_t i = node.min; i < node.max; ++i) {
        built.again = built.first;
        built.first = emit(choice(node.greed, build(node.body(), {built.again, exit}), exit));
      }
    }
    if (shares_) iterations_.emplace(std::pair(&node, exit), built);
    return built;
  }

  const LongRepeat* long_repeat_for(const Node& node) {
    if (counting_ == Counting::kWrittenOut) return nullptr;
    const auto [entry, is_new] = long_repeats_.try_emplace(&node);
    std::optional<LongRepeat>& repeat = entry->second;
    if (is_new) repeat = find_long_repeat(node, {classes_, reads_back_, reads_groups_});
    return repeat ? &*repeat : nullptr;
  }

  /// The last iteration is built as written, since it may end anywhere and sets the groups.
  Address build_jumps(const Node& node, const LongRepeat& repeat, Continuation then) {
    const Node& body = repeat.body;
    const std::uint32_t least = std::max(node.min, 1U);
    Address next = then.consumed;
    if (!repeat.jumps_optional && node.max > node.min)
      next = build_optional_iterations(node, next).first;
    next = build(node.body(), {next, next});
    if (repeat.jumps_optional) next = optional_jumps(body, node.max - least, node.greed, next);
    // The short jumps come first, so that most attempts fail before they call anything.
    const std::uint32_t plain = std::min(least - 1, kShortestJump / body.expanded_size);
    for (std::uint32_t left = least - 1 - plain; left > 0; left -= std::bit_floor(left)) {
      next = jump(body, std::bit_floor(left), next);
    }
    for (std::uint32_t i = 0; i < plain; ++i) next = jump(body, 1, next);
    return node.min > 0 ? next : emit(choice(node.greed, next, then.empty));
  }

  Address optional_jumps(const Node& body, std::uint32_t most, Greed greed, Address exit) {
    const std::uint32_t plain = std::min(most, 2 * kShortestJump / body.expanded_size);
    Address entry = exit;
    Address fewer = exit;  // takes any number below `count`
    for (std::uint32_t count = 1; count <= most - plain; count *= 2) {
      if (count > 1) fewer = emit(choice(greed, jump(body, count / 2, fewer), fewer));
      if (((most - plain) & count) != 0)
        entry = emit(choice(greed, jump(body, count, entry), fewer));
    }
    for (std::uint32_t i = 0; i < plain; ++i)
      entry = emit(choice(greed, jump(body, 1, entry), exit));
    return entry;
  }

  /// Exactly `count` iterations, which is a power of two.
  Address jump(const Node& body, std::uint32_t count, Address next) {
    if (count == 1) return build(body, {next, next});
    const auto halves = [&](Address to) {
      return jump(body, count / 2, jump(body, count / 2, to));
    };
    if (count <= kShortestJump / body.expanded_size) return halves(next);
    if (!jumps_.contains({&body, count})) {
      const auto [first_group, end_group] = groups_within(body);
      const Subroutine subroutine{.start = halves(emit({.op = Op::kReturn})),
                                  .is_atomic = true,
                                  .is_jump = true,
                                  .reach_back = reach_back_,
                                  .first_slot = 2 * first_group,
                                  .slot_count = 2 * (end_group - first_group)};
      jumps_[{&body, count}] = nfa_.subroutines.size();
      nfa_.subroutines.push_back(subroutine);
    }
    return emit({.op = Op::kCall, .index = jumps_[{&body, count}], .next = next, .other = next});
  }

  Direction direction_;
  Counting counting_;
  bool is_for_table_;
  bool reads_groups_;
  bool shares_;  // without an empty loop, no node is built twice for one continuation
  const ClassTable& classes_;
  Nfa nfa_;
  std::deque<Node> made_;    // the maps below go by a node's address
  bool reads_back_ = false;  // inside a lookbehind of several widths
  std::uint32_t reach_back_ = 0;
  std::map<const Node*, std::uint32_t> subroutines_;
  std::map<const Node*, std::optional<LongRepeat>> long_repeats_;
  std::map<std::pair<const Node*, std::uint32_t>, std::uint32_t> jumps_;
  std::map<std::tuple<const Node*, Address, Address>, Address> built_;
  std::map<std::pair<const Node*, Address>, Iterations> iterations_;
  std::map<std::pair<std::uint32_t, Address>, Address> closers_;
};

}  // namespace

Nfa build_nfa(const Node& root, Direction direction, const ClassTable& classes, Counting counting) {
  return NfaBuilder(root, direction, classes, counting, false).finish();
}

Nfa build_nfa_for_dense_dfa(const Node& root, Direction direction, const ClassTable& classes) {
  return NfaBuilder(root, direction, classes, Counting::kWrittenOut, true).finish();
}

}  // namespace harrow::regex
