// Several runs on one tree.
#pragma once

#include <cmath>

#include "profile/analysis/measures.hpp"

namespace harrow::profile {

/// Over the runs that have a value. With none, the figures are NaN.
struct Statistics {
  std::size_t runs = 0;
  double mean = NAN;
  double median = NAN;
  double min = NAN;
  double max = NAN;
  double deviation = NAN;  ///< of a sample, so NaN for one run
};

struct Summary {
  // By node of the united tree.
  std::vector<bool> is_present;  ///< in some run, and selected
  std::vector<bool> is_inexact;
  std::vector<std::vector<Statistics>> of_measure;
};

/// Nodes of different runs are the same where their paths and names are.
class UnitedTree {
 public:
  explicit UnitedTree(std::vector<std::shared_ptr<const Run>> runs);

  const std::vector<std::shared_ptr<const Run>>& runs() const { return runs_; }
  const CallTree& tree() const { return tree_; }
  /// The runs must be among those united.
  Summary summarise(const Ensemble& some, const std::vector<Measure>& measures) const;

 private:
  std::vector<std::shared_ptr<const Run>> runs_;
  CallTree tree_;
  std::unordered_map<const Run*, std::vector<NodeId>> united_ids_;
};

UnitedTree unite(const Ensemble& first, const Ensemble& second);

}  // namespace harrow::profile
