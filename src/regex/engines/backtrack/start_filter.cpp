#include "regex/engines/backtrack/start_filter.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/buffer.hpp"
#include "regex/analysis/byte_set.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex {
namespace {

/// A start from which the runs are longer passes, so that the filter takes linear time.
constexpr std::uint32_t kLongestWalk = 64;
constexpr std::size_t kMostRuns = 16;
constexpr std::uint32_t kWordBytes = 8;
constexpr std::uint64_t kEachByte = 0x0101010101010101;
constexpr std::uint64_t kHighBits = 0x80 * kEachByte;
constexpr std::uint8_t kCaseBit = 0x20;

bool is_ascii_word(std::uint8_t byte) {
  return (describe_ascii(byte, Newlines::kLineFeed) & kAsciiWord) != 0;
}

}  // namespace

class StartFilter::Builder {
 public:
  explicit Builder(const ClassTable& classes) : classes_(classes) {}

  std::optional<StartFilter> build(const Node& root) && {
    if (root.height > kTallestOptimisedTree || visit(root) != Walk::kAtReference ||
        !has_no_choice())
      return std::nullopt;
    std::uint64_t offset = 0;
    for (std::size_t i = 0; i < filter_.runs_.size(); ++i) {
      if (i == filter_.group_run_) filter_.group_offset_ = offset;
      offset += filter_.runs_[i].min == filter_.runs_[i].max ? filter_.runs_[i].min : kUnbounded;
    }
    if (offset <= kWordBytes) filter_.reference_offset_ = offset;
    return std::move(filter_);
  }

 private:
  enum class Walk : std::uint8_t { kGoesOn, kAtReference, kLost };

  Walk add_run(const Node& set, std::uint32_t min, std::uint32_t max) {
    filter_.runs_.push_back({&classes_[set.index], min, max});
    return filter_.runs_.size() <= kMostRuns ? Walk::kGoesOn : Walk::kLost;
  }

  Walk visit(const Node& node) {
    using enum Node::Kind;
    switch (node.kind) {
      case kClass: return add_run(node, 1, 1);
      case kAssertion:
        filter_.starts_word_ |=
            filter_.runs_.empty() && (node.assertion == Assertion::kWordBoundary ||
                                      node.assertion == Assertion::kAsciiWordBoundary);
        return Walk::kGoesOn;
      case kPeek:
      case kLookaround: return Walk::kGoesOn;  // they only rule more starts out
      case kRepeat:
        if (node.body().kind == kClass) return add_run(node.body(), node.min, node.max);
        return node.min > 0 && visit(node.body()) == Walk::kAtReference ? Walk::kAtReference
                                                                        : Walk::kLost;
      case kBackreference:
        if (!first_runs_.contains(node.index)) return Walk::kLost;
        filter_.group_run_ = first_runs_[node.index];
        filter_.ignores_case_ = node.folding != Folding::kNone;
        return Walk::kAtReference;
      case kAlternation:
      case kConditional: return Walk::kLost;
      default: break;
    }
    const std::size_t first = filter_.runs_.size();
    for (const Node& child : node.children) {
      if (const Walk walk = visit(child); walk != Walk::kGoesOn) return walk;
    }
    if (node.kind == kGroup && !node.nullable() && filter_.runs_[first].min > 0)
      first_runs_[node.index] = first;
    return Walk::kGoesOn;
  }

  /// Whether each run must take all that it can, as what follows it is of another class.
  bool has_no_choice() const {
    const std::vector<Run>& runs = filter_.runs_;
    const CharSet letters = CharSet::between('A', 'Z') | CharSet::between('a', 'z');
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (runs[i].min == runs[i].max) continue;
      const bool is_last = i + 1 == runs.size();
      const Run& next = runs[is_last ? filter_.group_run_ : i + 1];
      if (next.min == 0 || runs[i].set->set().intersects(next.set->set())) return false;
      if (is_last && filter_.ignores_case_ && runs[i].set->set().intersects(letters)) return false;
    }
    return true;
  }

  const ClassTable& classes_;
  StartFilter filter_;
  std::map<std::uint32_t, std::size_t> first_runs_;  // of the groups that are closed
};

std::optional<StartFilter> StartFilter::of(const Node& root, const ClassTable& classes) {
  return Builder(classes).build(root);
}

bool StartFilter::may_start(const PlainText& text, std::uint32_t at) const {
  char32_t first = 0;
  std::uint32_t walked = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const Run run = runs_[i];
    if (at == text.size) return false;
    if (i == group_run_) first = character_at(text, at).point;
    std::uint32_t taken = 0;
    for (; taken < run.max && at < text.size; ++taken) {
      const Character next = character_at(text, at);
      if (!run.set->contains(next.point)) break;
      // Beyond ASCII, a member may be the other case of the group's first letter.
      if (++walked > kLongestWalk || (ignores_case_ && next.point >= 0x80)) return true;
      at += next.length;
    }
    if (taken < run.min) return false;
  }
  if (at == text.size) return false;
  const char32_t again = character_at(text, at).point;
  return again == first || (ignores_case_ && (again >= 0x80 || (again ^ first) == kCaseBit));
}

/// In ASCII, eight starts are compared at once.
std::uint32_t StartFilter::skip_unequal(const PlainText& text, std::uint32_t at) const {
  const std::uint64_t compared = ignores_case_ ? ~(kCaseBit * kEachByte) : ~std::uint64_t{0};
  for (; at < text.size; at += kWordBytes) {
    const auto word_at = [&](std::uint32_t offset) {
      return load_unaligned<std::uint64_t>(text.bytes + at + offset);
    };
    if (((word_at(0) | word_at(reference_offset_)) & kHighBits) != 0) break;
    const std::uint64_t differences =
        (word_at(group_offset_) ^ word_at(reference_offset_)) & compared;
    const std::uint64_t zeros = (differences - kEachByte) & ~differences & kHighBits;
    if (zeros != 0) return at + std::countr_zero(zeros) / 8;
  }
  return at;
}

std::uint32_t StartFilter::next_start(const PlainText& text, std::uint32_t at) const {
  const AsciiBits first_bytes = runs_[0].min > 0 ? runs_[0].set->ascii() : FirstBytes::all().ascii;
  for (;; at += character_at(text, at).length) {
    if (reference_offset_ > 0) at = skip_unequal(text, at);
    while (at < text.size && text[at] < 0x80 &&
           (!has_bit(first_bytes.data(), text[at]) ||
            (starts_word_ && at > 0 && is_ascii_word(text[at]) && is_ascii_word(text[at - 1])))) {
      ++at;
    }
    if (at >= text.size) return kUnset;
    if (may_start(text, at)) return at;
  }
}

}  // namespace harrow::regex
