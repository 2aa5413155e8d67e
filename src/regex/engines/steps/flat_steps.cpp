#include "regex/engines/steps/flat_steps.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace harrow::regex {
namespace {

using Op = FlatStep::Op;

class Flattener {
 public:
  explicit Flattener(const ClassTable& classes) : classes_(classes) {}

  FlatProgram flatten(const StepPlan& plan) && {
    flat_.push_back({.stop_table = stop_table(FirstBytes::all(), plan.start), .guard = plan.start});
    append(plan.steps);
    flat_.push_back({.op = Op::kMatch});
    for (FlatStep& step : flat_) step.may_retry &= flat_.size() <= FlatStep::kMostRetried;
    return {std::move(flat_), std::move(stop_tables_)};
  }

 private:
  void append(const Steps& steps) {
    for (const Step& step : steps) {
      switch (step.kind) {
        case Step::Kind::kLiteral: append_literal(step.bytes); break;
        case Step::Kind::kRun: append_run(step); break;
        case Step::Kind::kAssertion:
          flat_.push_back({.op = Op::kAssert, .assertion = step.assertion});
          break;
        case Step::Kind::kSave: flat_.push_back({.op = Op::kSave, .index = step.slot}); break;
        case Step::Kind::kPeek:
          flat_.push_back({.op = Op::kPeek, .look = step.look, .index = step.set});
          break;
        case Step::Kind::kLookaround: append_lookaround(step); break;
        case Step::Kind::kAtomic:
          ++atomic_depth_;
          append(step.arms[0].steps);
          --atomic_depth_;
          break;
        case Step::Kind::kBranch:
        case Step::Kind::kLoop: append_arms(step);
      }
    }
  }

  /// Adds a look for each text of a plain body, and lists them.
  void append_looks(const Steps& body, Look look, std::vector<std::size_t>& looks) {
    if (!body.empty() && body[0].kind == Step::Kind::kBranch) {
      for (const Arm& arm : body[0].arms) append_looks(arm.steps, look, looks);
      return;
    }
    looks.push_back(flat_.size());
    flat_.push_back({.op = Op::kLook, .look = look});
    for (const Step& step : body) {
      if (step.kind == Step::Kind::kRun) flat_.push_back({.index = step.set, .min = step.min});
      for (const ClassId character : step.characters)
        flat_.push_back({.index = character, .min = 1});
    }
    flat_[looks.back()].min = flat_.size() - looks.back() - 1;
    if (look.is_behind) std::reverse(flat_.end() - flat_[looks.back()].min, flat_.end());
  }

  void append_lookaround(const Step& step) {
    std::vector<std::size_t> looks;
    append_looks(step.body, step.look, looks);
    if (step.look.is_negated)
      flat_.push_back({.op = Op::kJump, .target = static_cast<std::uint32_t>(flat_.size() + 2)});
    flat_.push_back({.op = Op::kFail});
    for (const std::size_t look : looks)
      flat_[look].target = flat_.size() - (step.look.is_negated ? 1 : 0);
  }

  void append_literal(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(FirstSet::prefix)) {
      const std::string_view piece = bytes.substr(at, sizeof(FirstSet::prefix));
      FlatStep& step = flat_.emplace_back(FlatStep{.op = Op::kLiteral});
      step.min = piece.size();
      std::memcpy(&step.guard.prefix, piece.data(), piece.size());
      std::memset(&step.guard.prefix_mask, 0xFF, piece.size());
    }
  }

  std::uint32_t stop_table(const FirstBytes& passed, const FirstSet& follow) {
    StopTable table{};
    for (unsigned byte = 0; byte < table.flags.size(); ++byte) {
      const auto fits = [&](unsigned place) {
        return ((follow.prefix >> 8 * place ^ byte) & follow.prefix_mask >> 8 * place & 0xFF) == 0;
      };
      const bool is_first = follow.prefix_mask != 0 ? fits(0) : follow.bytes.has(byte);
      table.flags[byte] = (passed.has(byte) ? 0 : StopTable::kOutside) |
                          (is_first ? StopTable::kFirst : 0) | (fits(1) ? StopTable::kSecond : 0);
    }
    const auto found = std::ranges::find(stop_tables_, table);
    if (found != stop_tables_.end()) return found - stop_tables_.begin();
    stop_tables_.push_back(table);
    return stop_tables_.size() - 1;
  }

  void append_run(const Step& run) {
    const CharClass& set = classes_[run.set];
    const auto add = [&](Op op, std::uint32_t min, std::uint32_t max) {
      // A scan passes characters beyond ASCII where all are members and their number does not
      // matter.
      const FirstBytes passed{set.ascii(),
                              set.has_all_non_ascii() && min <= 1 && max == kUnbounded};
      flat_.push_back({.op = op,
                       .may_retry = atomic_depth_ == 0 && op == Op::kUpToLast,
                       .index = run.set,
                       .min = min,
                       .max = max,
                       .stop_table = stop_table(passed, run.follow),
                       .guard = run.follow});
    };
    if (run.possessive) return add(Op::kLongest, run.min, run.max);
    if (run.min > 0) add(Op::kLongest, run.min, run.min);
    add(run.greed == Greed::kGreedy ? Op::kUpToLast : Op::kUpToFirst, 0,
        run.max == kUnbounded ? kUnbounded : run.max - run.min);
  }

  void append_arms(const Step& step) {
    const std::uint32_t first = flat_.size();
    std::vector<std::size_t> exits;
    for (const Arm& arm : step.arms) {
      const bool is_last = &arm == &step.arms.back();
      const std::size_t choice = flat_.size();
      if (!is_last)
        flat_.push_back({.op = Op::kChoose,
                         .may_retry = atomic_depth_ == 0,
                         .guard = arm.guard,
                         .later_arms = arm.later_arms});
      append(arm.steps);
      if (step.kind == Step::Kind::kLoop && &arm == &step.arms[step.body_index()]) {
        flat_.push_back({.op = Op::kJump, .target = first});
      } else if (!is_last) {
        exits.push_back(flat_.size());
        flat_.push_back({.op = Op::kJump});
      }
      if (!is_last) flat_[choice].target = flat_.size();
    }
    for (const std::size_t exit : exits) flat_[exit].target = flat_.size();
  }

  const ClassTable& classes_;
  std::vector<FlatStep> flat_;
  std::vector<StopTable> stop_tables_;
  std::size_t atomic_depth_ = 0;
};

}  // namespace

FlatProgram flatten_steps(const StepPlan& plan, const ClassTable& classes) {
  return Flattener(classes).flatten(plan);
}

}  // namespace harrow::regex
