// Values go up or down the tree within each rank, and only then are the ranks combined: the least
// total of any rank is not the total of the least values.
#include <algorithm>
#include <utility>

#include "profile/analysis/measures.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

/// Nothing if what is below took longer than the node, as work on several threads does.
Value remainder(const Value& inclusive, const Accumulator& below) {
  if (!below.is_used()) return inclusive;
  constexpr double kRounding = 1e-4;  // of a hundred or so values with six decimals each
  const double rest = to_number(inclusive) - to_number(below.value);
  return rest < -kRounding ? Value{} : std::max(rest, 0.0);
}

}  // namespace

Evaluator::Evaluator(const Run& run)
    : run_(run),
      combined_count_(run.tree.size()),
      own_(run.tree.size()),
      below_(run.tree.size()),
      is_reached_(run.tree.size()) {
  use(run.series);
}

void Evaluator::use(const std::vector<Series>& series) {
  series_.clear();
  known_.clear();
  for (const Series& each : series) series_.emplace(each.metric.name, &each);
}

void Evaluator::add_rank(const Metric& metric, NodeId node, const Value& value) {
  if (combined_count_[node] == 0) {
    const Accumulator first{value, 1};
    combined_.push_back({node, {first, first, first}});
    combined_count_[node] = static_cast<std::uint32_t>(combined_.size());
    return;
  }
  auto& [mean, least, greatest] = combined_[combined_count_[node] - 1].ways;
  mean.add(metric.rollup == Rollup::kSame ? Rollup::kSame : Rollup::kMean, value, 1);
  least.add(Rollup::kMin, value, 1);
  greatest.add(Rollup::kMax, value, 1);
}

void Evaluator::derive_rank(const Metric& metric, std::span<const Sample* const> samples) {
  // Each path is listed downwards from where it leaves the earlier ones, so parents come first.
  std::vector<NodeId> reached;
  for (const Sample* sample : samples) {
    own_[sample->node] = {sample->value, sample->weight};
    const auto earlier = std::ssize(reached);
    for (NodeId id = sample->node; is_reached_[id] == 0; id = run_.tree[id].parent) {
      is_reached_[id] = 1;
      reached.push_back(id);
    }
    std::reverse(reached.begin() + earlier, reached.end());
  }
  std::ranges::reverse(reached);
  for (const NodeId id : reached) {
    const Accumulator own = std::exchange(own_[id], {});
    const Accumulator below = std::exchange(below_[id], {});
    is_reached_[id] = 0;
    Accumulator total = own.is_used() ? own : below;
    if (metric.scope == Scope::kExclusive) {
      if (own.is_used() && below.is_used()) total.add(metric.rollup, below.value, below.weight);
      add_rank(metric, id, total.value);
    } else if (own.is_used()) {
      // Records without a path hold what happened outside every region, not the whole run.
      add_rank(metric, id, id == CallTree::kRoot ? own.value : remainder(own.value, below));
    }
    if (id == CallTree::kRoot) continue;

    below_[run_.tree[id].parent].add(metric.rollup, total.value, total.weight);
  }
}

std::vector<Evaluator::Combined> Evaluator::combine(const Series& series, bool is_derived) {
  if (is_derived) {
    std::vector<std::vector<const Sample*>> of_rank(run_.ranks.size());
    for (const Sample& sample : series.samples) of_rank[sample.rank].push_back(&sample);
    for (const auto& samples : of_rank) derive_rank(series.metric, samples);
  } else {
    for (const Sample& sample : series.samples) add_rank(series.metric, sample.node, sample.value);
  }
  for (const Combined& each : combined_) combined_count_[each.node] = 0;
  return std::exchange(combined_, {});
}

std::vector<NodeValue> Evaluator::operator()(const Measure& measure) {
  const auto found = series_.find(measure.metric.name);
  if (found == series_.end()) return {};
  const Series& series = *found->second;
  const bool is_derived = measure.is_derived && series.metric.scope != Scope::kLocal;
  // The mean, the least and the greatest come from one pass, which only several ranks ask for
  // again.
  if (run_.ranks.size() == 1) known_.clear();
  const auto [entry, is_new] = known_.try_emplace({&series, is_derived});
  if (is_new) entry->second = combine(series, is_derived);
  std::vector<NodeValue> values;
  values.reserve(entry->second.size());
  for (const auto& [node, ways] : entry->second) {
    const Value& value = ways[static_cast<std::size_t>(measure.over_ranks)].value;
    if (has_value(value)) values.push_back({node, value});
  }
  return values;
}

Placement::Placement(const Run& run) : launches(run.tree.size()), is_inexact(run.tree.size()) {
  std::uint32_t launch = 0;
  for (const Match* match : matches_by_launch(run)) {
    if (match->node) launches[*match->node].push_back(launch);
    if (match->node && !match->is_exact) is_inexact[*match->node] = true;
    ++launch;
  }
}

std::vector<const Match*> matches_by_launch(const Run& run) {
  std::vector<const Match*> matches(run.report ? run.report->launches.size() : 0);
  for (const Match& match : run.matches) {
    for (const std::uint32_t launch : match.launches) matches[launch] = &match;
  }
  return matches;
}

std::string place_of(const CallTree& tree, NodeId id) {
  std::vector<std::string_view> path = tree.path(id);
  if (tree[id].kind == NodeKind::kKernel) path.push_back(tree[id].name);
  return id == CallTree::kRoot ? "(whole run)" : join(path, " / ");
}

std::vector<NodeId> listed_nodes(const Ensemble& runs, const Run& run) {
  std::vector<bool> is_listed = runs.selection(run.tree);
  const auto has_root = [](const Series& series) {
    return std::ranges::find(series.samples, CallTree::kRoot, &Sample::node) !=
           series.samples.end();
  };
  if (std::ranges::none_of(run.series, has_root)) is_listed[CallTree::kRoot] = false;
  std::vector<NodeId> nodes = run.tree.preorder();
  std::erase_if(nodes, [&](NodeId id) { return !is_listed[id]; });
  return nodes;
}

}  // namespace harrow::profile
