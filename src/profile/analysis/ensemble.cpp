// Choosing runs by their metadata, and nodes by their call paths and statistics.
#include "harrow/profile/ensemble.hpp"

#include <algorithm>
#include <map>

#include "profile/analysis/summary.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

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
    return left && holds_for(*left);
  }

  bool holds_for(double left) const {
    const auto right = parse<double>(wanted);
    if (!right || std::isnan(left)) return false;
    if (!is_order) return (left == *right) != relation.starts_with('!');
    if (left == *right) return relation.ends_with('=');
    return (left < *right) == contains(relation, "<");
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

double statistic(std::string_view name, const Statistics& of) {
  const std::pair<std::string_view, double> kFigures[] = {{"mean", of.mean},
                                                          {"median", of.median},
                                                          {"min", of.min},
                                                          {"max", of.max},
                                                          {"std", of.deviation},
                                                          {"variance", of.variance},
                                                          {"cv", of.deviation / of.mean},
                                                          {"runs", static_cast<double>(of.runs)}};
  for (const auto& [known, figure] : kFigures) {
    if (name == known) return figure;
  }
  const auto percent = name.starts_with('p') ? parse<double>(name.substr(1)) : std::nullopt;
  if (!percent || !(*percent >= 0 && *percent <= 100)) {
    fail(quote(name),
         " is not a statistic: expected mean, median, min, max, std, variance, cv, runs "
         "or a percentile such as p90, as in mean(time)>0.5");
  }
  return of.percentile(*percent);
}

void keep_members(const NodeSet& set, const CallTree& tree, std::vector<bool>& kept) {
  std::vector<std::optional<NodeId>> ids{CallTree::kRoot};
  for (NodeId id = 1; id < tree.size(); ++id) {
    const std::optional<NodeId> parent = ids[tree[id].parent];
    ids.push_back(parent ? set.united.tree().find(*parent, tree[id].name, tree[id].kind) : parent);
  }
  for (NodeId id = 0; const std::optional<NodeId> own : ids) {
    if (!own || !set.is_kept[*own]) kept[id] = false;
    ++id;
  }
}

}  // namespace

const std::string* value_of(const Run& run, std::string_view key) {
  const std::string* value = find_value(run.metadata, key);
  if (value == nullptr && key == "source") return &run.source;
  return value == nullptr && key == "file" ? &run.file : value;
}

void require_key(const Ensemble& runs, std::string_view key) {
  const auto has_key = [&](const auto& run) { return value_of(*run, key) != nullptr; };
  if (runs.runs().empty() || std::ranges::any_of(runs.runs(), has_key)) return;
  std::string keys = "file";
  for (const auto& [name, value] : runs.runs()[0]->metadata) keys += ", " + name;
  fail("no run has the metadata ", quote(key), "; the first has ", keys);
}

Ensemble Ensemble::take(const std::vector<std::size_t>& positions) const {
  Ensemble taken({});
  taken.patterns_ = patterns_;
  taken.node_sets_ = node_sets_;
  for (const std::size_t position : positions) {
    if (position >= runs_.size()) fail("there is no run ", position, " among ", runs_.size());
    taken.runs_.push_back(runs_[position]);
  }
  return taken;
}

Ensemble Ensemble::followed_by(const Ensemble& other) const {
  Ensemble both = *this;
  both.runs_.insert(both.runs_.end(), other.runs_.begin(), other.runs_.end());
  return both;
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

Ensemble Ensemble::intersection() const {
  NodeSet set{UnitedTree(runs_)};
  std::vector<std::size_t> counts(set.united.tree().size());
  for (const auto& run : runs_) {
    for (const NodeId id : set.united.ids_of(*run)) ++counts[id];
  }
  for (const std::size_t count : counts) set.is_kept.push_back(count == runs_.size());
  Ensemble kept = *this;
  kept.node_sets_.push_back(std::make_shared<NodeSet>(std::move(set)));
  return kept;
}

Ensemble Ensemble::having(std::string_view text) const {
  const Condition condition(text);
  if (!parse<double>(condition.wanted))
    fail(quote(text), ": a statistic is compared with a number");
  std::string_view name = condition.key;
  std::string metric;
  if (const std::size_t open = name.find('(');
      open != std::string_view::npos && name.ends_with(')')) {
    metric = name.substr(open + 1, name.size() - open - 2);
    name = trim(name.substr(0, open));
  }
  NodeSet set{UnitedTree(runs_)};
  const Summary summary = set.united.summarise(*this, {Catalog(runs_).one(metric)});
  for (const Statistics& of : summary.of_measure[0])
    set.is_kept.push_back(condition.holds_for(statistic(name, of)) && of.runs > 0);
  Ensemble kept = *this;
  kept.node_sets_.push_back(std::make_shared<NodeSet>(std::move(set)));
  return kept;
}

std::vector<bool> Ensemble::selection(const CallTree& tree) const {
  std::vector<bool> kept(tree.size(), true);
  for (const std::string& pattern : patterns_) keep_matches(steps_of(pattern), tree, kept);
  for (const auto& set : node_sets_) keep_members(*set, tree, kept);
  return kept;
}

}  // namespace harrow::profile
