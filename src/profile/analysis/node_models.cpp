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

/// Both lists are in the order of the runs.
void subtract(const std::vector<Observation>& child, std::vector<Observation>& parent) {
  constexpr double kRounding = 1e-9;
  for (const auto& [run, value] : child) {
    const auto same = std::ranges::lower_bound(parent, run, {}, &Observation::run);
    if (same == parent.end() || same->run != run) continue;
    same->value = same->value - value > kRounding * value ? same->value - value : 0;
  }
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
  std::vector<NodeModel> models(tree.size());
  for (NodeId id = 0; id < tree.size(); ++id) {
    models[id].observations = of_node[id].observations;
    if (id != CallTree::kRoot && covers_nodes_below(measure))
      subtract(of_node[id].observations, models[tree[id].parent].observations);
  }
  std::vector<double> totals(tree.size());
  for (NodeId id = tree.size(); id-- > 0;) {
    NodeModel& model = models[id];
    model.law = fitter_.fit(model.observations);
    if (model.law) {
      model.predicted = model.law->at(target_);
      model.total = totals[id] += model.predicted;
    }
    if (id != CallTree::kRoot) totals[tree[id].parent] += totals[id];
  }
  for (NodeModel& model : models) model.share = 100 * model.predicted / totals[CallTree::kRoot];
  return models;
}

}  // namespace harrow::profile
