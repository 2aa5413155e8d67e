// A scaling law for each node, and what the laws say of a size that has not been run.
#pragma once

#include "profile/analysis/scaling_law.hpp"
#include "profile/analysis/summary.hpp"

namespace harrow::profile {

/// Of a node's own part, without the nodes below: a sum of laws has more terms than one can fit.
struct NodeModel {
  std::vector<Observation> observations;
  std::optional<Law> law;
  double predicted = NAN;
  double share = NAN;  ///< of the whole at that size, in percent
  double total = NAN;  ///< predicted, with the nodes below
};

class NodeModeller {
 public:
  /// Throws unless every run has a size, and there are enough different ones.
  NodeModeller(const Ensemble& runs, const Scaling& scaling);

  const std::vector<double>& size_of_run() const { return size_of_run_; }
  const std::vector<double>& sizes() const { return fitter_.sizes(); }
  double target() const { return target_; }

  /// By node.
  std::vector<NodeModel> model(const CallTree& tree, const Measure& measure,
                               const std::vector<Statistics>& of_node) const;

 private:
  std::vector<double> size_of_run_;
  LawFitter fitter_;
  double target_;
};

}  // namespace harrow::profile
