// Tries the automaton's paths in order, as `re` does, but enters no (instruction, position) pair
// twice. The automaton has no cycle that consumes nothing, so a pair seen before is not on the
// current path: it has failed, and would fail again. That holds from one start to the next and from
// one match to the next, so all the matches of a row together take linear time. The one exception
// is the position where a match ends, whose pairs are forgotten because they led to it.
#include <algorithm>

#include "regex/match/matcher.hpp"
#include "regex/match/visit_log.hpp"

namespace harrow::regex {
namespace {

using Op = Instruction::Op;

/// A choice to come back to, or a slot's value to restore on the way there.
struct Frame {
  static constexpr std::uint32_t kRestores = 1U << 31;

  std::uint32_t target;
  std::uint32_t position;
};

class Backtracker final : public Matcher {
 public:
  Backtracker(const Plan& plan, const Query& query)
      : syntax_(plan.syntax()),
        nfa_(plan.nfa(Direction::kForward)),
        outlooks_(plan.backtrack_tables().outlooks.data()),
        query_(query),
        anchored_(plan.facts().anchored),
        visits_(plan.backtrack_tables().join_count),
        slots_(2 * (syntax_.group_names.size() + 1), kUnset) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& /*deferred*/) override {
    text_ = batch.text;
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      begin_ = batch.offsets[row];
      end_ = batch.offsets[row + 1];
      search_row(row, table);
    }
    return Outcome::kAnswered;
  }

 private:
  static constexpr std::uint32_t kNoMatch = UINT32_MAX;

  bool is_plausible(Address address, std::uint32_t at) const {
    return at == end_ ? outlooks_[address].at_end : outlooks_[address].bytes.has(text_[at]);
  }

  void search_row(std::uint32_t row, MatchTable& table) {
    visits_.clear(begin_);
    forbidden_end_ = kNoMatch;
    for (std::uint32_t start = begin_; !anchored_ || start == begin_;) {
      const std::uint32_t end = is_plausible(nfa_.start, start) ? attempt(start) : kNoMatch;
      if (end == kNoMatch) {
        if (start == end_) return;
        start += decode(text_ + start, text_ + end_).length;
        continue;
      }
      record(row, {start, end}, table);
      if (!query_.wants_all()) return;
      visits_.forget_at(end);
      forbidden_end_ = start == end ? end : kNoMatch;
      start = end;
    }
  }

  void record(std::uint32_t row, Span span, MatchTable& table) {
    table.add_match(row, span);
    for (const std::uint32_t group : query_.groups) {
      table.spans(table.column_of(group))[table.size() - 1] =
          Span{slots_[2 * group], slots_[2 * group + 1]};
    }
  }

  /// Returns the end of the match at `start`, or `kNoMatch`.
  std::uint32_t attempt(std::uint32_t start) {
    visits_.advance_to(start);
    stack_.clear();
    if (std::exchange(has_saved_, false)) std::ranges::fill(slots_, kUnset);
    for (Frame frame{nfa_.start, start};;) {
      if ((frame.target & Frame::kRestores) != 0) {
        slots_[frame.target & ~Frame::kRestores] = frame.position;
      } else if (const auto end = follow(frame.target, frame.position);
                 end != kNoMatch && end != forbidden_end_) {
        return end;
      }
      if (stack_.empty()) return kNoMatch;
      frame = stack_.back();
      stack_.resize(stack_.size() - 1);
    }
  }

  /// Follows one path until it matches or fails.
  std::uint32_t follow(Address address, std::uint32_t at) {
    const Instruction* instructions = nfa_.instructions.data();
    while (true) {
      const std::uint32_t join = outlooks_[address].join;
      if (join != Outlook::kNotAJoin && !visits_.visit(at, join)) return kNoMatch;
      const Instruction& instruction = instructions[address];
      address = instruction.next;
      if (instruction.op == Op::kClass) {
        if (at == end_) return kNoMatch;
        const Character next = decode(text_ + at, text_ + end_);
        if (!syntax_.classes[instruction.index].contains(next.point)) return kNoMatch;
        at += next.length;
      } else if (instruction.op == Op::kSplit) {
        // A choice that the next byte rules out is not kept, so that long rows need little stack.
        if (!is_plausible(instruction.next, at)) {
          address = instruction.other;
        } else if (is_plausible(instruction.other, at)) {
          // Nor are those that a sure match comes before.
          if (outlooks_[instruction.other].is_certain && at != forbidden_end_) stack_.clear();
          push({instruction.other, at});
        }
      } else if (instruction.op == Op::kSave) {
        save(instruction.index, at);
      } else if (instruction.op == Op::kMatch) {
        return at;
      } else if (!holds_at(instruction.assertion, syntax_.newlines, text_ + begin_, text_ + at,
                           text_ + end_)) {
        return kNoMatch;
      }
    }
  }

  void push(Frame frame) {
    if (stack_.size() == kMostScratchBytes / sizeof frame) fail_for_scratch();
    stack_.push_back(frame);
  }

  void save(std::uint32_t slot, std::uint32_t at) {
    if (!stack_.empty()) push({slot | Frame::kRestores, slots_[slot]});
    slots_[slot] = at;
    has_saved_ = true;
  }

  const Syntax& syntax_;
  const Nfa& nfa_;
  const Outlook* outlooks_;
  const Query& query_;
  bool anchored_;
  VisitLog visits_;
  std::vector<std::uint32_t> slots_;
  bool has_saved_ = false;
  columns::Buffer<Frame> stack_;
  const std::uint8_t* text_ = nullptr;
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
  std::uint32_t forbidden_end_ = kNoMatch;  // where the last match was, if it was empty
};

}  // namespace

std::unique_ptr<Matcher> make_backtracker(const Plan& plan, const Query& query) {
  return std::make_unique<Backtracker>(plan, query);
}

}  // namespace harrow::regex
