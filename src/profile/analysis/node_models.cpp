#include "profile/analysis/node_models.hpp"

#include <algorithm>

#include "profile/text.hpp"

namespace harrow::profile {
namespace {

constexpr double kDefaultGrowth = 8;

std::vector<double> sizes_of(const Ensemble& runs, const std::string& parameter) {
  require_key(runs, parameter);
  std::vector<double> sizes;
  for (const auto& run : runs.runs()) {
    const std::string* text = value_of(*run, parameter);
    const double size = text == nullptr ? NAN : parse<double>(*text).value_or(NAN);
    if (!(size > 0 && std::isfinite(size))) {
      fail(run->file, ": a model needs a positive number as its ", parameter, ", not ",
           text == nullptr ? "none" : quote(*text));
    }
    sizes.push_back(size);
  }
  return sizes;
}

bool covers_nodes_below(const Measure& measure) {
  const Metric& metric = measure.metric;
  if (metric.scope == Scope::kLocal)  // such as the mean over the ranks that Spot records
    return contains(metric.name, "inclusive") || metric.name.ends_with("time/rank");
  return (metric.scope == Scope::kInclusive) != measure.is_derived;
}

/// Each node's values less those of its children. Both lists are in the order of the runs.
std::vector<std::vector<Observation>> own_values(const CallTree& tree,
                                                 const std::vector<Statistics>& of_node) {
  std::vector<std::vector<Observation>> own(tree.size());
  for (NodeId id = 0; id < tree.size(); ++id) {
    own[id] = of_node[id].observations;
    if (id == CallTree::kRoot) continue;
    std::vector<Observation>& above = own[tree[id].parent];
    for (const auto& [run, value] : own[id]) {
      const auto same = std::ranges::lower_bound(above, run, {}, &Observation::run);
      if (same != above.end() && same->run == run) same->value = std::max(0.0, same->value - value);
    }
  }
  return own;
}

}  // namespace

NodeModeller::NodeModeller(const Ensemble& runs, const Scaling& scaling)
    : size_of_run_(sizes_of(runs, scaling.parameter)), fitter_(size_of_run_) {
  if (sizes().size() < LawFitter::kLeastSizes) {
    fail("the runs are too few for a model: they have ", counted(sizes().size(), "value", "values"),
         " of ", scaling.parameter, ", and it takes ", LawFitter::kLeastSizes, ", better ",
         LawFitter::kAdvisedSizes, " or more");
  }
  target_ = scaling.size.value_or(kDefaultGrowth * sizes().back());
  if (!(target_ > 0 && std::isfinite(target_)))
    fail("the size to predict must be a positive number");
}

std::vector<NodeModel> NodeModeller::model(const CallTree& tree, const Measure& measure,
                                           const std::vector<Statistics>& of_node) const {
  // The difference of two laws says little far from the data, so a node's own part gets its own.
  const auto own = covers_nodes_below(measure) ? own_values(tree, of_node)
                                               : std::vector<std::vector<Observation>>();
  std::vector<NodeModel> models(tree.size());
  double total = 0;
  for (NodeId id = 0; id < tree.size(); ++id) {
    const std::optional<Law> law = fitter_.fit(of_node[id].observations);
    if (!law) continue;
    const Law own_law = own.empty() ? *law : fitter_.fit(own[id]).value_or(Law{});
    models[id] = {law, law->at(target_), own_law.at(target_)};
    total += models[id].share;
  }
  for (NodeModel& model : models) model.share *= 100 / total;
  return models;
}

}  // namespace harrow::profile
