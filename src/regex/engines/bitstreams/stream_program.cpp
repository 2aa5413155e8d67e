// The pattern is run backwards on all positions at once. Every position can end a match; each step,
// last to first, turns the positions from which the rest matches into those from which it and the
// rest do. A character is a shift and an AND, a class run fills back through its class, and an
// alternation is an OR. What comes out at the front is where matches start.
#include "regex/engines/bitstreams/stream_program.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

#include "regex/engines/bitstreams/stream_assembler.hpp"

namespace harrow::regex {
namespace {

/// So few multibyte characters are passed faster one by one than by packing.
constexpr std::uint32_t kFewCharacters = 8;

class StreamCompiler {
 public:
  StreamCompiler(const Syntax& syntax, const StreamClasses& classes, const StreamVariant& variant)
      : syntax_(syntax),
        classes_(classes),
        variant_(variant),
        ops_(kFirstClass + classes.classes.size()) {}

  StreamProgram compile(const StepPlan& plan) && {
    program_.guides.resize(plan.choice_count);
    program_.starts = before(plan.steps, everywhere());
    if (plan.overlap == Overlap::kInFirstRun) {
      const Register inside_run = ops_.behind(stream_of(plan.first_run), kRowFirst);
      program_.starts.before_byte = ops_.without(program_.starts.before_byte, inside_run);
    }
    if (plan.is_one_run && variant_.guides) {
      const Register set = stream_of(plan.first_run);
      program_.last_bytes = ops_.without(set, ops_.ahead(set, kRowInner, set, 1));
    }
    if (!variant_.guides) program_.guides.clear();
    ops_.finish(program_);
    return std::move(program_);
  }

 private:
  Register stream_of(ClassId id) const { return classes_.register_of(syntax_.classes[id]); }
  bool is_multibyte(Register set) const { return variant_.multibyte[set - kFirstClass]; }

  /// The length in bytes that all of the class's members in the batch have, or else 0.
  std::uint32_t width_of(Register set) const {
    if (!is_multibyte(set)) return 1;
    const std::span<const CharRange> ranges = classes_.classes[set - kFirstClass]->set().ranges();
    const std::uint32_t width = encoded_length(ranges.front().first);
    const char32_t last = ranges.back().last;
    return last != kInvalidByte && encoded_length(last) == width ? width : 0;
  }

  Positions either(Positions a, Positions b) {
    return {ops_.either(a.before_byte, b.before_byte), ops_.either(a.at_end, b.at_end)};
  }

  Positions everywhere() const { return {variant_.decoded ? kCharFirst : kOnes, kRowLast}; }

  Positions where_look_holds(const Step& step, Positions rest) {
    const Positions seen = seen_by(step);
    if (step.look.is_negated) {
      return {ops_.without(rest.before_byte, seen.before_byte),
              ops_.without(rest.at_end, seen.at_end)};
    }
    return {ops_.both(rest.before_byte, seen.before_byte), ops_.both(rest.at_end, seen.at_end)};
  }

  Positions seen_by(const Step& step) {
    if (step.kind == Step::Kind::kPeek) {
      return step.look.is_behind ? after_byte(stream_of(step.set), {kOnes})
                                 : Positions{stream_of(step.set)};
    }
    if (step.look.is_behind) return after(step.body, {kOnes, kRowLast});
    const std::vector<Positions> guides = program_.guides;  // the walk does not enter a lookahead
    const Positions seen = before(step.body, everywhere());
    program_.guides = guides;
    return seen;
  }

  Positions after_byte(Register set, Positions start) {
    const Register taken = ops_.both(start.before_byte, set);
    return {ops_.behind(taken, kRowFirst), ops_.both(taken, kRowLast)};
  }

  /// Forwards, for a lookbehind. It may start inside a character, but then never ends between two.
  Positions after(const Steps& steps, Positions start) {
    for (const Step& step : steps) {
      for (const ClassId character : step.characters) {
        const char32_t point = syntax_.classes[character].set().ranges().front().first;
        for (std::uint32_t i = 0; i < encoded_length(point); ++i)
          start = after_byte(stream_of(character), start);
      }
      if (step.kind == Step::Kind::kRun) {
        for (std::uint32_t i = 0; i < step.max; ++i) {
          const Positions longer = after_byte(stream_of(step.set), start);
          start = i < step.min ? longer : either(start, longer);
        }
      } else if (step.kind == Step::Kind::kBranch) {
        Positions any;
        for (const Arm& arm : step.arms) any = either(any, after(arm.steps, start));
        start = any;
      } else if (step.kind != Step::Kind::kLiteral) {
        start = before({step}, start);  // a condition has no direction
      }
    }
    return start;
  }

  Positions before(const Steps& steps, Positions rest) {
    for (const Step& step : steps | std::views::reverse) {
      switch (step.kind) {
        case Step::Kind::kLiteral:
          for (const ClassId character : step.characters | std::views::reverse) {
            rest = before_character(stream_of(character), rest);
          }
          break;
        case Step::Kind::kRun: rest = before_run(step, rest); break;
        case Step::Kind::kAssertion: rest = before_assertion(step.assertion, rest); break;
        case Step::Kind::kBranch: rest = before_branch(step, rest); break;
        case Step::Kind::kLoop: rest = before_loop(step, rest); break;
        case Step::Kind::kPeek:
        case Step::Kind::kLookaround: rest = where_look_holds(step, rest); break;
        case Step::Kind::kAtomic:  // refused beforehand
        case Step::Kind::kSave: break;
      }
    }
    return rest;
  }

  /// The last bytes of the members of `set` that `rest` follows.
  Register last_bytes(Register set, Positions rest) {
    if (rest.before_byte == kOnes && rest.at_end == kRowLast) return set;
    return ops_.either(ops_.ahead(set, kRowInner, rest.before_byte, 1),
                       ops_.both(set, rest.at_end));
  }

  Positions before_character(Register set, Positions rest) {
    if (!is_multibyte(set)) return {last_bytes(set, rest)};
    const std::uint32_t width = width_of(set);
    if (width == 0 || rest.at_end != kZeros) return {ops_.to_lead(last_bytes(set, rest))};
    return {ops_.ahead(set, leads_before_more(), rest.before_byte, width)};
  }

  /// The first bytes of the characters that do not end their row.
  Register leads_before_more() { return ops_.to_lead(ops_.without(kRowInner, kCharInner)); }

  Positions before_one_or_more(Register set, Positions rest) {
    const Register last = last_bytes(set, rest);
    const Register bytes = last == set ? set : ops_.fill_back(set, kRowInner, last);
    return {is_multibyte(set) ? ops_.both(bytes, kCharFirst) : bytes};
  }

  /// The members of a class after which the row goes on, and the bits from one to the next.
  struct Members {
    Register stream;
    std::uint32_t stride;
  };

  /// Where `length` of the `members` come next. `length` is a power of two.
  Register stretch(Members members, std::uint32_t length) {
    if (length == 1) return members.stream;
    const Register half = stretch(members, length / 2);
    return ops_.ahead(half, half, half, length / 2 * members.stride);
  }

  Register before_members(Members members, std::uint32_t count, Register rest) {
    for (; count > 0; count &= count - 1) {
      const std::uint32_t length = 1U << std::countr_zero(count);
      const Register run = stretch(members, length);
      rest = ops_.ahead(run, run, rest, length * members.stride);
    }
    return rest;
  }

  /// Counting shifts by whole characters, so where their lengths differ it works on packed streams.
  /// `count` takes the members and `rest`.
  template <class Count>
  Register by_characters(Register set, Register rest, Count count) {
    const std::uint32_t width = width_of(set);
    const Register members = ops_.both(set, width == 1 ? kRowInner : leads_before_more());
    if (width > 0) return count({members, width}, rest);
    return ops_.unpack(count({ops_.pack(members), 1}, ops_.pack(rest)));
  }

  Positions before_exactly(Register set, std::uint32_t count, Positions rest) {
    const std::uint32_t few = width_of(set) == 0 ? kFewCharacters : 1;
    for (; count > 0 && (count <= few || rest.at_end != kZeros); --count) {
      rest = before_character(set, rest);
    }
    if (count == 0) return rest;
    return {by_characters(set, rest.before_byte, [&](Members members, Register after) {
      return before_members(members, count, after);
    })};
  }

  /// Each operation doubles the lengths covered.
  Positions before_up_to(Register set, std::uint32_t most, Positions rest) {
    if (most == 0) return rest;
    Register some = before_character(set, rest).before_byte;
    if (width_of(set) == 0 && most <= kFewCharacters) {
      while (--most > 0) some = ops_.either(some, before_character(set, {some}).before_byte);
      return either(rest, {some});
    }
    some = by_characters(set, some, [&](Members members, Register reached) {
      for (std::uint32_t covered = 1; covered < most;) {
        const std::uint32_t length = std::bit_floor(std::min(covered, most - covered));
        reached = ops_.either(reached, before_members(members, length, reached));
        covered += length;
      }
      return reached;
    });
    return either(rest, {some});
  }

  Positions before_run(const Step& run, Positions rest) {
    const Register set = stream_of(run.set);
    if (!run.possessive) program_.guides[run.exit] = rest;
    if (run.max != kUnbounded) {
      return before_exactly(set, run.min, before_up_to(set, run.max - run.min, rest));
    }
    const Positions some = before_one_or_more(set, rest);
    return run.min == 0 ? either(rest, some) : before_exactly(set, run.min - 1, some);
  }

  Positions before_assertion(Assertion assertion, Positions rest) {
    std::array<Register, 2> sets{};
    std::ranges::transform(classes_of(assertion, syntax_.semantics), sets.begin(),
                           [&](const CharClass* own) { return classes_.register_of(*own); });
    const Register set = ops_.either(sets[0], sets[1]);
    if (sets[1] != kZeros) {
      const Register in_crlf = ops_.both(sets[0], ops_.behind(returns_among(sets[1]), kRowFirst));
      rest.before_byte = ops_.without(rest.before_byte, in_crlf);
    }
    const auto only = [&](Register before_byte, Register at_end) {
      return Positions{ops_.both(rest.before_byte, before_byte), ops_.both(rest.at_end, at_end)};
    };
    switch (assertion) {
      case Assertion::kTextStart: return only(kRowFirst, kZeros);
      case Assertion::kTextEnd: return only(kZeros, kOnes);
      case Assertion::kLastLineEnd: return only(closing_breaks(sets[0], sets[1]), kOnes);
      case Assertion::kLineEnd: return only(set, kOnes);
      case Assertion::kLineStart:
        return only(ops_.either(kRowFirst, ops_.behind(set, kRowFirst)), set);
      case Assertion::kWordBoundary:
      case Assertion::kAsciiWordBoundary: return only(word_edges(set), set);
      case Assertion::kNotWordBoundary:
      case Assertion::kNotAsciiWordBoundary: break;
    }
    return {ops_.without(rest.before_byte, word_edges(set)), ops_.without(rest.at_end, set)};
  }

  /// CR is the only one of them that has a single byte.
  Register returns_among(Register other_breaks) {
    if (!is_multibyte(other_breaks)) return other_breaks;
    return ops_.without(ops_.both(other_breaks, kCharFirst), kCharInner);
  }

  Register closing_breaks(Register line_feeds, Register other_breaks) {
    const Register feeds = ops_.both(line_feeds, kRowLast);
    if (other_breaks == kZeros) return feeds;
    const Register others = before_character(other_breaks, {kZeros, kRowLast}).before_byte;
    return ops_.either(ops_.either(feeds, others),
                       last_bytes(returns_among(other_breaks), {feeds}));
  }

  Register word_edges(Register word) { return ops_.differ(word, ops_.behind(word, kRowFirst)); }

  Positions before_branch(const Step& branch, Positions rest) {
    Positions any;
    for (const Arm& arm : branch.arms) {
      const Positions own = before(arm.steps, rest);
      if (&arm != &branch.arms.back()) program_.guides[arm.entry] = own;
      any = either(any, own);
    }
    return any;
  }

  Positions before_loop(const Step& loop, Positions rest) {
    const Steps& body = loop.arms[loop.body_index()].steps;
    Positions& guide = program_.guides[loop.arms[0].entry];
    if (rest.before_byte == kOnes) {
      const Positions once = before(body, rest);
      guide = loop.greed == Greed::kGreedy ? once : rest;
      return rest;
    }
    const Positions total{ops_.begin_loop(rest.before_byte), rest.at_end};
    const Positions again = before(body, total);
    ops_.end_loop(total.before_byte, again.before_byte);
    guide = loop.greed == Greed::kGreedy ? again : rest;
    return total;
  }

  const Syntax& syntax_;
  const StreamClasses& classes_;
  const StreamVariant& variant_;
  StreamAssembler ops_;
  StreamProgram program_;
};

}  // namespace

StreamProgram build_stream_program(const StepPlan& plan, const Syntax& syntax,
                                   const StreamClasses& classes, const StreamVariant& variant) {
  return StreamCompiler(syntax, classes, variant).compile(plan);
}

}  // namespace harrow::regex
