#include "regex/analysis/long_repeats.hpp"

#include <algorithm>
#include <ranges>

#include "regex/analysis/facts.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;

constexpr std::uint32_t kLeastCount = 8;
constexpr std::uint64_t kLeastNodes = 256;

bool is_long(const Node& repeat, std::uint64_t count) {
  return count >= kLeastCount && count * repeat.body().expanded_size >= kLeastNodes;
}

bool sets_all_its_groups(const Node& node) {
  const bool may_skip = node.kind == Kind::kAlternation || node.look.is_negated ||
                        (node.kind == Kind::kRepeat && node.min == 0);
  return may_skip ? !has_any(node, {Kind::kGroup})
                  : std::ranges::all_of(node.children, sets_all_its_groups);
}

class PathAnalyser {
 public:
  explicit PathAnalyser(const ClassTable& classes) : classes_(classes) {}

  CharSet first_of(const Node& node) const { return first_set(node, classes_); }

  /// Whether every path that goes on to a member of `follow` ends where the first path does. The
  /// next character must rule out all but one way at each choice, unless all have one width.
  bool ends_once(const Node& node, const CharSet& follow, bool is_last) const {
    if (node.min_width == node.max_width || node.kind == Kind::kAtomic) return true;
    switch (node.kind) {
      case Kind::kGroup: return ends_once(node.body(), follow, is_last);
      case Kind::kSequence: return sequence_ends_once(node, follow, is_last);
      case Kind::kAlternation: return arms_end_once(node, follow, is_last);
      case Kind::kRepeat: return repeat_ends_once(node, follow, is_last);
      default: return false;
    }
  }

 private:
  bool sequence_ends_once(const Node& node, CharSet follow, bool is_last) const {
    for (const Node& item : node.children | std::views::reverse) {
      if (!ends_once(item, follow, is_last)) return false;
      follow = item.nullable() ? first_of(item) | follow : first_of(item);
      is_last = is_last && item.nullable();
    }
    return true;
  }

  bool arms_end_once(const Node& node, const CharSet& follow, bool is_last) const {
    CharSet taken;
    for (const Node& arm : node.children) {
      const CharSet first = first_of(arm);
      if (arm.nullable() || first.intersects(taken) || !ends_once(arm, follow, is_last))
        return false;
      taken = taken | first;
    }
    return true;
  }

  bool repeat_ends_once(const Node& node, const CharSet& follow, bool is_last) const {
    const CharSet first = first_of(node.body());
    // With nothing after it, a lazy repeat's first path stops early, whatever follows.
    const bool is_decided = node.min == node.max || (!first.intersects(follow) &&
                                                     (node.greed == Greed::kGreedy || !is_last));
    return is_decided && !node.body().nullable() &&
           ends_once(node.body(), node.max > 1 ? first | follow : follow, is_last);
  }

  const ClassTable& classes_;
};

RepeatSetting setting_within(const Node& node, RepeatSetting setting) {
  if (node.kind == Kind::kLookaround) setting.reads_back = reads_back(node);
  if (node.kind == Kind::kLookaround || node.kind == Kind::kAtomic)
    setting.is_in_empty_loop = false;
  if (node.kind == Kind::kRepeat && node.max > 1 && node.body().nullable())
    setting.is_in_empty_loop = true;
  return setting;
}

bool lacks_jumps(const Node& node, const RepeatSetting& setting) {
  if (!is_long_repeat(node)) return false;
  if (setting.is_in_empty_loop && node.body().nullable()) return true;
  const std::optional<LongRepeat> repeat = find_long_repeat(node, setting);
  return !repeat ||
         (!repeat->jumps_optional && node.max != kUnbounded && is_long(node, node.max - node.min));
}

bool has_count_without_jumps(const Node& node, const RepeatSetting& setting) {
  const RepeatSetting inner = setting_within(node, setting);
  return lacks_jumps(node, setting) || std::ranges::any_of(node.children, [&](const Node& child) {
           return has_count_without_jumps(child, inner);
         });
}

/// `is_last` says that nothing can fail between the node and the end of a subroutine.
Node make_iterations_atomic(const Node& node, const RepeatSetting& setting, bool is_last) {
  const RepeatSetting inner = setting_within(node, setting);
  const bool is_routine = node.kind == Kind::kAtomic || node.kind == Kind::kLookaround;
  const bool is_repeat = node.kind == Kind::kRepeat;
  // These iterations may have to give way, so that the later required ones can match.
  const std::uint32_t ambiguous = is_repeat && node.min > 1 && !is_optional(node) ? node.min : 0;
  const bool is_settled = is_last && ambiguous < node.max && lacks_jumps(node, setting) &&
                          node.empty_iteration == EmptyIteration::kEndsOptional;
  is_last = is_last && ambiguous == 0;
  is_last = (is_last || is_routine) && !inner.reads_back;
  std::vector<Node> children(node.children.size());
  for (std::size_t i = children.size(); i-- > 0;) {
    children[i] = make_iterations_atomic(node.children[i], inner, is_last);
    if (node.kind == Kind::kSequence) is_last = is_last && is_optional(node.children[i]);
  }
  if (!is_settled) return with_children(node, std::move(children));
  const std::uint32_t most = node.greed == Greed::kLazy ? node.min : node.max;
  return make_sequence({make_repeat(children[0], ambiguous, ambiguous, Greed::kGreedy),
                        make_repeat(make_atomic(children[0]), node.min - ambiguous,
                                    most == kUnbounded ? most : most - ambiguous, Greed::kGreedy)});
}

}  // namespace

bool is_long_repeat(const Node& node) {
  return node.kind == Kind::kRepeat && is_long(node, node.max == kUnbounded ? node.min : node.max);
}

bool has_long_count(const Node& node) {
  return is_long_repeat(node) || std::ranges::any_of(node.children, has_long_count);
}

bool has_count_without_jumps(const Node& node, const ClassTable& classes) {
  return has_count_without_jumps(node, {classes, false, false});
}

Node with_atomic_iterations(const Node& root, const ClassTable& classes) {
  return make_iterations_atomic(root, {classes, false, false}, false);
}

std::optional<LongRepeat> find_long_repeat(const Node& repeat, const RepeatSetting& setting) {
  if (!is_long_repeat(repeat)) return std::nullopt;
  const Node& body = repeat.body();
  if (body.height > kTallestOptimisedTree) return std::nullopt;
  if (repeat.empty_iteration != EmptyIteration::kEndsOptional) return std::nullopt;
  // With one path, an empty iteration is followed only by more of the same, which change nothing.
  if (body.nullable() && !has_one_path(body)) return std::nullopt;
  if (setting.pattern_reads_groups &&
      has_any(body, {Kind::kGroup, Kind::kBackreference, Kind::kConditional})) {
    return std::nullopt;
  }
  const PathAnalyser paths(setting.classes);
  if (body.min_width != body.max_width &&
      (setting.reads_back || !paths.ends_once(body, paths.first_of(body), true))) {
    return std::nullopt;
  }
  // A lazy repeat tries an iteration's other ends only after all the later iterations.
  const bool jumps_optional =
      repeat.max != kUnbounded &&
      (repeat.greed == Greed::kGreedy || paths.ends_once(body, CharSet::everything(), true));
  if (!jumps_optional && !is_long(repeat, repeat.min)) return std::nullopt;
  return LongRepeat{sets_all_its_groups(body) ? with_only_groups(body, {}) : body, jumps_optional};
}

}  // namespace harrow::regex
