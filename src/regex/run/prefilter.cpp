#include "harrow/regex/prefilter.hpp"

#include "regex/engines/literal/needle_finder.hpp"
#include "regex/meta/plan.hpp"

namespace harrow {

static_assert(Prefilter::kPaddingBytes == kPadding);

struct Prefilter::State {
  std::shared_ptr<const regex::Program> program;
  regex::NeedleFinder finder;
};

Prefilter::Prefilter(const Pattern& pattern) {
  const auto& literals = pattern.program_->plan(regex::Form::kAnywhere).literals();
  if (literals)
    state_ = std::make_unique<State>(State{pattern.program_, regex::NeedleFinder(*literals)});
}

Prefilter::~Prefilter() = default;

bool Prefilter::find(std::string_view text, std::vector<std::uint32_t>& positions) {
  if (!state_) return false;
  positions.clear();
  regex::NeedleFinder& finder = state_->finder;
  for (const regex::BlockHits& block : finder.scan({bytes_of(text), text.size()})) {
    for (std::uint64_t bits = block.bits; bits != 0; bits &= bits - 1) {
      const std::uint32_t position = block.position + std::countr_zero(bits);
      if (position >= text.size()) break;
      finder.compare(bytes_of(text), position, [&](const regex::Needle&, regex::Span) {
        positions.push_back(position);
        return true;
      });
    }
    if (finder.is_overworked()) return false;
  }
  return true;
}

}  // namespace harrow
