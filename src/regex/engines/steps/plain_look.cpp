#include "regex/engines/steps/plain_look.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

struct Reader {
  bool take(ClassId set) {
    if (at == (goes_back ? 0 : row.size)) return false;
    const Character seen = goes_back ? character_before(row, at) : character_at(row, at);
    at += goes_back ? -seen.length : seen.length;
    return classes[set].contains(seen.point);
  }

  bool take(const Step& step) {
    if (step.kind == Step::Kind::kBranch) {
      return std::ranges::any_of(step.arms,
                                 [this](const Arm& arm) { return Reader(*this).take(arm.steps); });
    }
    const bool is_run = step.kind == Step::Kind::kRun;
    const std::size_t count = is_run ? step.min : step.characters.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (!take(is_run ? step.set : step.characters[goes_back ? count - 1 - i : i])) return false;
    }
    return true;
  }

  bool take(const Steps& steps) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (!take(steps[goes_back ? steps.size() - 1 - i : i])) return false;
    }
    return true;
  }

  const ClassTable& classes;
  PlainText row;
  std::uint32_t at;
  bool goes_back;
};

}  // namespace

bool plain_look_holds(const Step& step, const ClassTable& classes, PlainText row,
                      std::uint32_t at) {
  Reader reader{classes, row, at, step.look.is_behind};
  return (step.kind == Step::Kind::kPeek ? reader.take(step.set) : reader.take(step.body)) !=
         step.look.is_negated;
}

}  // namespace harrow::regex
