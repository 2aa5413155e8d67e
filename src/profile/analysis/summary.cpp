#include "profile/analysis/summary.hpp"

#include "profile/text.hpp"

namespace harrow::profile {

UnitedTree::UnitedTree(std::vector<std::shared_ptr<const Run>> runs) : runs_(std::move(runs)) {
  for (const auto& run : runs_) {
    std::vector<NodeId>& ids = united_ids_[run.get()] = {CallTree::kRoot};
    for (NodeId id = 1; id < run->tree.size(); ++id) {
      const Node& node = run->tree[id];
      ids.push_back(tree_.child(ids[node.parent], node.name, node.kind));
    }
  }
}

UnitedTree unite(const Ensemble& first, const Ensemble& second) {
  return UnitedTree(first.followed_by(second).runs());
}

Summary UnitedTree::summarise(const Ensemble& some, const std::vector<Measure>& measures) const {
  const std::vector<bool> is_selected = some.selection(tree_);
  Summary summary{std::vector<bool>(tree_.size()), std::vector<bool>(tree_.size())};
  std::vector gathered(measures.size(), std::vector<std::vector<Observation>>(tree_.size()));
  for (std::uint32_t position = 0; position < some.runs().size(); ++position) {
    const auto& run = some.runs()[position];
    const std::vector<NodeId>& ids = ids_of(*run);
    for (const NodeId id : ids) summary.is_present[id] = is_selected[id];
    for (const Match& match : run->matches) {
      if (match.node && !match.is_exact) summary.is_inexact[ids[*match.node]] = true;
    }
    Evaluator evaluate(*run);
    for (std::size_t i = 0; i < measures.size(); ++i) {
      // A record without a path is not the run's total, though it would pass for that here.
      const Measure& measure = measures[i];
      const bool has_root = measure.is_derived || measure.metric.scope == Scope::kExclusive;
      for (const auto& [id, value] : evaluate(measure)) {
        const double number = to_number(value);
        if (std::isnan(number) || !is_selected[ids[id]] || (id == CallTree::kRoot && !has_root))
          continue;
        gathered[i][ids[id]].push_back({position, number});
      }
    }
  }
  for (auto& of_node : gathered) {
    summary.of_measure.emplace_back(std::make_move_iterator(of_node.begin()),
                                    std::make_move_iterator(of_node.end()));
  }
  return summary;
}

std::string percentile_name(double percent) {
  if (!(percent >= 0 && percent <= 100)) fail("a percentile is a number from 0 to 100");
  std::string name = "p";
  append_value(percent, name);
  return name.ends_with(".0") ? name.substr(0, name.size() - 2) : name;
}

}  // namespace harrow::profile
