// A scaling law for each node, and what the laws say of a size that has not been run.
#pragma once

#include "profile/analysis/scaling_law.hpp"
#include "profile/analysis/summary.hpp"

namespace harrow::profile {

struct NodeModel {
  std::optional<Law> law;
  double predicted = NAN;
  /// Of the whole at that size, in percent, without the nodes below.
  double share = NAN;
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
