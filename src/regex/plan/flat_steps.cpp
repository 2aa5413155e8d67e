#include "regex/plan/flat_steps.hpp"

#include <cstring>
#include <string_view>

namespace harrow::regex {
namespace {

using Op = FlatStep::Op;

class Flattener {
 public:
  explicit Flattener(const ClassTable& classes) : classes_(classes) {}

  std::vector<FlatStep> flatten(const StepPlan& plan) && {
    flat_.push_back({.guard = plan.start});
    append(plan.steps);
    flat_.push_back({.op = Op::kMatch});
    return std::move(flat_);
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
        case Step::Kind::kBranch:
        case Step::Kind::kLoop: append_arms(step);
      }
    }
  }

  void append_literal(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Guard::prefix)) {
      const std::string_view piece = bytes.substr(at, sizeof(Guard::prefix));
      FlatStep& step = flat_.emplace_back(FlatStep{.op = Op::kLiteral});
      step.min = piece.size();
      std::memcpy(&step.guard.prefix, piece.data(), piece.size());
      std::memset(&step.guard.prefix_mask, 0xFF, piece.size());
    }
  }

  void append_run(const Step& run) {
    const CharClass& set = classes_[run.set];
    const auto add = [&](Op op, std::uint32_t min, std::uint32_t max) {
      flat_.push_back({.op = op,
                       .index = run.set,
                       .min = min,
                       .max = max,
                       .members = {set.ascii(), set.has_all_non_ascii()},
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
        flat_.push_back({.op = Op::kChoose, .guard = arm.guard, .later_arms = arm.later_arms});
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
};

}  // namespace

std::vector<FlatStep> flatten_steps(const StepPlan& plan, const ClassTable& classes) {
  return Flattener(classes).flatten(plan);
}

}  // namespace harrow::regex
