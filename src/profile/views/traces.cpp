#include "profile/views/traces.hpp"

#include <algorithm>

namespace harrow::profile {
namespace {

constexpr std::size_t kMostRowsInChart = 16;
constexpr std::size_t kMostLinesInChart = 6;

/// Each iteration's value is the mean of the runs that have it.
std::vector<Trace> trace_iterations(const UnitedTree& united, const Ensemble& runs,
                                    const Measure& measure) {
  const std::vector<bool> is_selected = runs.selection(united.tree());
  std::vector<std::map<std::int64_t, Accumulator>> of_node(united.tree().size());
  std::vector<double> totals(of_node.size());
  for (const auto& run : runs.runs()) {
    const std::vector<NodeId>& ids = united.ids_of(*run);
    for_each_iteration(*run, [&](std::int64_t iteration, Evaluator& evaluate) {
      for (const auto& [id, value] : evaluate(measure)) {
        const double number = to_number(value);
        if (id == CallTree::kRoot || !is_selected[ids[id]] || !std::isfinite(number)) continue;
        of_node[ids[id]][iteration].add(Rollup::kMean, number, 1);
        totals[ids[id]] += number;
      }
    });
  }
  // A node that only wraps another would draw the same line.
  std::vector<double> weights = totals;
  for (NodeId id = 1; id < totals.size(); ++id) {
    const NodeId parent = united.tree()[id].parent;
    if (totals[id] > 0.999 * totals[parent]) weights[parent] = 0;
  }
  std::vector<Trace> traces;
  for (const NodeId id : heaviest(weights, kMostLinesInChart)) {
    Trace& trace = traces.emplace_back(Trace{id});
    for (const auto& [iteration, mean] : of_node[id]) {
      trace.x.push_back(static_cast<double>(iteration));
      trace.y.push_back(to_number(mean.value));
    }
  }
  return traces;
}

Trace trace_of(NodeId id, const std::vector<Observation>& observations,
               const std::vector<double>* x_of_run) {
  Trace trace{id};
  for (const auto& [run, value] : observations) {
    if (!std::isfinite(value)) continue;
    trace.x.push_back(x_of_run == nullptr ? run : (*x_of_run)[run]);
    trace.y.push_back(value);
  }
  return trace;
}

}  // namespace

std::vector<NodeId> heaviest(const std::vector<double>& weight_of_node, std::size_t most) {
  std::vector<NodeId> nodes;
  for (NodeId id = 0; id < weight_of_node.size(); ++id) {
    if (weight_of_node[id] > 0) nodes.push_back(id);
  }
  std::ranges::sort(nodes, {}, [&](NodeId id) { return std::pair(-weight_of_node[id], id); });
  nodes.resize(std::min(most, nodes.size()));
  return nodes;
}

void trace_runs(const UnitedTree& united, const Ensemble& runs, const Measure& measure,
                Traces& traces) {
  traces.by_iteration = trace_iterations(united, runs, measure);
  if (runs.runs().size() < 2) return;
  for (const auto& run : runs.runs()) traces.run_names.push_back(run->file);
  const std::vector<Statistics> of_node = united.summarise(runs, {measure}).of_measure[0];
  std::vector<double> medians(of_node.size());
  for (NodeId id = 1; id < of_node.size(); ++id)
    medians[id] = std::isfinite(of_node[id].median) ? of_node[id].median : 0;
  for (const NodeId id : heaviest(medians, kMostRowsInChart))
    traces.by_run.push_back(trace_of(id, of_node[id].observations, nullptr));
}

void trace_models(const NodeModeller& modeller, const std::vector<NodeId>& nodes,
                  const std::vector<NodeModel>& models, Traces& traces) {
  constexpr int kSteps = 48;
  const double first = std::min(modeller.sizes().front(), modeller.target());
  const double last = std::max(modeller.sizes().back(), modeller.target());
  for (const NodeId id : nodes) {
    traces.by_size.push_back(trace_of(id, models[id].observations, &modeller.size_of_run()));
    Trace& curve = traces.curves.emplace_back(Trace{id});
    for (int step = 0; step <= kSteps; ++step) {
      curve.x.push_back(first * std::pow(last / first, 1.0 * step / kSteps));
      curve.y.push_back(models[id].law.value_or(Law{}).at(curve.x.back()));
    }
  }
}

}  // namespace harrow::profile
