#include "regex/engines/bitstreams/stream_plan.hpp"

#include <algorithm>
#include <map>

namespace harrow::regex {
namespace {

constexpr std::size_t kMostSpecialPrograms = 16;

}  // namespace

StreamPlan::StreamPlan(const StepPlan& steps, const Syntax& syntax, StreamClasses classes)
    : steps_(steps), syntax_(syntax), classes_(std::move(classes)) {
  // The text is looked up once for each set of ASCII members, so the first class with each leads.
  std::map<AsciiBits, Register> marked{{AsciiBits{}, kZeros}};
  std::vector<const CharClass*> others;
  std::vector<const CharClass*> leading;
  for (const CharClass* set : classes_.classes) {
    const auto [entry, is_new] = marked.try_emplace(set->ascii(), kFirstClass + leading.size());
    (is_new ? leading : others).push_back(set);
    if (is_new) {
      ascii_tables_.push_back(ShuftiTable::of(set->ascii()));
    } else {
      ascii_copies_.push_back(entry->second);
    }
  }
  std::ranges::copy(others, std::ranges::copy(leading, classes_.classes.begin()).out);
  if (syntax.semantics.marks != nullptr) marks_ = classes_.register_of(*syntax.semantics.marks);
  for (ClassId id = 0; id < syntax.classes.size(); ++id) {
    registers_.push_back(classes_.register_of(syntax.classes[id]));
  }
}

const StreamProgram& StreamPlan::program(StreamVariant variant) const {
  const std::scoped_lock lock(mutex_);
  const auto find = [&] {
    return std::ranges::find(programs_, variant, &decltype(programs_)::value_type::first);
  };
  if (find() == programs_.end() && programs_.size() >= kMostSpecialPrograms && variant.decoded) {
    for (std::size_t i = 0; i < classes_.classes.size(); ++i) {
      variant.multibyte[i] = !classes_.classes[i]->set().is_ascii();
    }
  }
  if (const auto found = find(); found != programs_.end()) return found->second;
  return programs_.emplace_back(variant, build_stream_program(steps_, syntax_, classes_, variant))
      .second;
}

}  // namespace harrow::regex
