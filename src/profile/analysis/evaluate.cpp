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
  // Caliper writes six decimals. The weight of a sum is the number of its terms here.
  const double rounding = 1e-6 * (below.weight + 1);
  const double rest = to_number(inclusive) - to_number(below.value);
  return rest < -rounding ? Value{} : std::max(rest, 0.0);
}

}  // namespace

Evaluator::Evaluator(const Run& run)
    : run_(run), own_(run.tree.size()), below_(run.tree.size()), is_reached_(run.tree.size()) {
  for (const Series& series : run.series) series_.emplace(series.metric.name, &series);
}

void Evaluator::derive_rank(const Metric& metric, const Sample* begin, const Sample* end,
                            std::vector<Sample>& out) {
  std::vector<NodeId> reached;
  for (const Sample* sample = begin; sample != end; ++sample) {
    own_[sample->node] = {sample->value, sample->weight};
    for (NodeId id = sample->node; !is_reached_[id]; id = run_.tree[id].parent) {
      is_reached_[id] = true;
      reached.push_back(id);
    }
  }
  std::ranges::sort(reached, std::greater{});
  for (const NodeId id : reached) {
    const Accumulator own = std::exchange(own_[id], {});
    const Accumulator below = std::exchange(below_[id], {});
    is_reached_[id] = false;
    Accumulator total = own.is_used() ? own : below;
    if (metric.scope == Scope::kExclusive) {
      if (own.is_used() && below.is_used()) total.add(metric.rollup, below.value, below.weight);
      out.push_back({id, begin->rank, total.value});
    } else if (own.is_used()) {
      // Records without a path hold what happened outside every region, not the whole run.
      out.push_back(
          {id, begin->rank, id == CallTree::kRoot ? own.value : remainder(own.value, below)});
    }
    if (id == CallTree::kRoot) continue;
    Accumulator& siblings = below_[run_.tree[id].parent];
    const double terms = siblings.weight + 1;
    siblings.add(metric.rollup, total.value, total.weight);
    if (metric.scope == Scope::kInclusive) siblings.weight = terms;
  }
}

std::vector<Sample> Evaluator::derive(const Series& series) {
  std::vector<Sample> samples = series.samples;
  if (run_.ranks > 1) std::ranges::sort(samples, {}, &Sample::rank);
  std::vector<Sample> derived;
  const Sample* const end = samples.data() + samples.size();
  for (const Sample* first = samples.data(); first != end;) {
    const Sample* last =
        std::find_if(first, end, [&](auto& each) { return each.rank != first->rank; });
    derive_rank(series.metric, first, last, derived);
    first = last;
  }
  return derived;
}

std::vector<NodeValue> Evaluator::operator()(const Measure& measure) {
  const auto found = series_.find(measure.metric.name);
  if (found == series_.end()) return {};
  const Series& series = *found->second;
  const bool derives = measure.is_derived && series.metric.scope != Scope::kLocal;
  const std::vector<Sample> derived = derives ? derive(series) : std::vector<Sample>{};
  Rollup rollup = series.metric.rollup == Rollup::kSame ? Rollup::kSame : Rollup::kMean;
  if (measure.over_ranks != OverRanks::kMean) {
    rollup = measure.over_ranks == OverRanks::kMin ? Rollup::kMin : Rollup::kMax;
  }
  std::vector<NodeValue> values;
  for (const Sample& sample : derives ? derived : series.samples) {
    if (!own_[sample.node].is_used()) values.push_back({sample.node});
    own_[sample.node].add(rollup, sample.value, 1);
  }
  for (NodeValue& each : values) each.value = std::exchange(own_[each.node], {}).value;
  std::erase_if(values, [](const NodeValue& each) { return !has_value(each.value); });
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
