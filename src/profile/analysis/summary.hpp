// Several runs on one tree.
#pragma once

#include "profile/analysis/measures.hpp"
#include "profile/analysis/statistics.hpp"

namespace harrow::profile {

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
  /// The united tree's id for each of a run's nodes.
  const std::vector<NodeId>& ids_of(const Run& run) const { return united_ids_.at(&run); }
  /// The runs must be among those united.
  Summary summarise(const Ensemble& some, const std::vector<Measure>& measures) const;

 private:
  std::vector<std::shared_ptr<const Run>> runs_;
  CallTree tree_;
  std::unordered_map<const Run*, std::vector<NodeId>> united_ids_;
};

UnitedTree unite(const Ensemble& first, const Ensemble& second);

/// Some nodes of a united tree.
struct NodeSet {
  UnitedTree united;
  std::vector<bool> is_kept;
};

/// Metadata, or the run's `file` or `source`. Null if it has none.
const std::string* value_of(const Run& run, std::string_view key);
/// Throws if no run has it.
void require_key(const Ensemble& runs, std::string_view key);

/// Such as `p25`. Throws unless it is from 0 to 100.
std::string percentile_name(double percent);

}  // namespace harrow::profile
