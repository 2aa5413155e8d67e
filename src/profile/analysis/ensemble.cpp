// Choosing runs by their metadata, and nodes by their call paths.
#include "harrow/profile/ensemble.hpp"

#include <algorithm>
#include <map>

#include "profile/text.hpp"

namespace harrow::profile {
namespace {

const std::string* value_of(const Run& run, std::string_view key) {
  const std::string* value = find_value(run.metadata, key);
  return value == nullptr && key == "file" ? &run.file : value;
}

void require_key(const Ensemble& runs, std::string_view key) {
  const auto has_key = [&](const auto& run) { return value_of(*run, key) != nullptr; };
  if (runs.runs().empty() || std::ranges::any_of(runs.runs(), has_key)) return;
  std::string keys = "file";
  for (const auto& [name, value] : runs.runs()[0]->metadata) keys += ", " + name;
  fail("no run has the metadata ", quote(key), "; the first has ", keys);
}

struct Condition {
  explicit Condition(std::string_view text) {
    std::size_t start = text.find_first_of("=<>");
    if (start == std::string_view::npos || start == 0) {
      fail(quote(text), " is not a condition such as variant=RAJA* or jobsize>=64");
    }
    const std::size_t end = start + (text.substr(start + 1).starts_with('=') ? 2 : 1);
    if (text[start - 1] == '!') --start;
    key = trim(text.substr(0, start));
    relation = text.substr(start, end - start);
    wanted = trim(text.substr(end));
    is_order = contains(relation, "<") || contains(relation, ">");
    if (is_order && !parse<double>(wanted)) fail(quote(text), ": ", relation, " needs a number");
  }

  bool holds_for(const std::string* value) const {
    if (value == nullptr) return relation.starts_with('!');
    const auto left = parse<double>(*value);
    const auto right = parse<double>(wanted);
    // As text, too: 1048576 equals 1048576.000000, and a version or a hash only equals itself.
    const bool is_equal =
        matches_wildcards(wanted, *value) || (left && left == right && !is_version(*value));
    if (!is_order) return is_equal != relation.starts_with('!');
    if (!left || !right) return false;
    if (*left == *right) return relation.ends_with('=');
    return (*left < *right) == contains(relation, "<");
  }

  /// 2.10 and 2.1 are different versions. Caliper writes a real number with six decimals.
  static bool is_version(std::string_view value) {
    const std::size_t point = value.find('.');
    return point != std::string_view::npos && value.size() - point <= 3;
  }

  std::string_view key;
  std::string_view relation;
  std::string_view wanted;
  bool is_order;
};

/// The steps of a call path. `\/` is a slash within a name.
std::vector<std::string> steps_of(std::string_view pattern) {
  std::vector<std::string> steps;
  if (!pattern.starts_with('/')) steps.emplace_back("**");
  for (const std::string_view part : split(pattern, '/')) {
    if (!steps.empty() && steps.back().ends_with('\\')) {
      steps.back().back() = '/';
      steps.back() += part;
    } else if (!part.empty()) {
      steps.emplace_back(part);
    }
  }
  constexpr std::size_t kMostSteps = 63;
  if (pattern.empty() || steps.size() > kMostSteps) {
    fail("a call path has 1 to ", kMostSteps - 1, " steps, such as Solve/**/LTimes*");
  }
  return steps;
}

/// Runs the pattern as an automaton down the tree. Bit i of a state says that i steps are done.
void keep_matches(const std::vector<std::string>& steps, const CallTree& tree,
                  std::vector<bool>& kept) {
  const auto skip_gaps = [&](std::uint64_t state) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i] == "**") state |= (state & 1ULL << i) << 1;
    }
    return state;
  };
  const std::uint64_t done = 1ULL << steps.size();
  std::vector<std::uint64_t> states{skip_gaps(1)};
  for (NodeId id = 1; id < tree.size(); ++id) {
    const std::uint64_t above = states[tree[id].parent];
    std::uint64_t state = above & done;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if ((above >> i & 1) == 0 || !matches_wildcards(steps[i], tree[id].name)) continue;
      state |= 1ULL << (steps[i] == "**" ? i : i + 1);
    }
    states.push_back(skip_gaps(state));
  }
  for (NodeId id = 0; id < tree.size(); ++id) kept[id] = kept[id] && (states[id] & done) != 0;
}

}  // namespace

Ensemble Ensemble::take(const std::vector<std::size_t>& positions) const {
  Ensemble taken({});
  taken.patterns_ = patterns_;
  for (const std::size_t position : positions) {
    if (position >= runs_.size()) fail("there is no run ", position, " among ", runs_.size());
    taken.runs_.push_back(runs_[position]);
  }
  return taken;
}

Ensemble Ensemble::where(std::string_view text) const {
  const Condition condition(text);
  require_key(*this, condition.key);
  Ensemble kept = *this;
  std::erase_if(kept.runs_,
                [&](auto& run) { return !condition.holds_for(value_of(*run, condition.key)); });
  return kept;
}

std::vector<Group> Ensemble::group_by(const std::vector<std::string>& keys) const {
  for (const std::string& key : keys) require_key(*this, key);
  std::vector<Group> groups;
  std::map<Metadata, std::size_t> group_of_key;
  for (const auto& run : runs_) {
    Metadata key;
    for (const std::string& name : keys) {
      const std::string* value = value_of(*run, name);
      key.emplace_back(name, value == nullptr ? "" : *value);
    }
    const auto [entry, is_new] = group_of_key.try_emplace(key, groups.size());
    if (is_new) groups.push_back({std::move(key), take({})});
    groups[entry->second].runs.runs_.push_back(run);
  }
  return groups;
}

Ensemble Ensemble::select(std::string_view pattern) const {
  steps_of(pattern);  // so that a bad pattern fails here
  Ensemble selected = *this;
  selected.patterns_.emplace_back(pattern);
  return selected;
}

std::vector<bool> Ensemble::selection(const CallTree& tree) const {
  std::vector<bool> kept(tree.size(), true);
  for (const std::string& pattern : patterns_) keep_matches(steps_of(pattern), tree, kept);
  return kept;
}

}  // namespace harrow::profile
