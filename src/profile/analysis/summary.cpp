#include "profile/analysis/summary.hpp"

#include <algorithm>
#include <numeric>

#include "profile/analysis/table_builder.hpp"

namespace harrow::profile {
namespace {

using Type = TableColumn::Type;

Statistics describe(std::vector<double>& values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t count = values.size();
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(count);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const bool is_constant = values.front() == values.back();
  return {
      count,
      is_constant ? values.front() : mean,
      std::midpoint(values[(count - 1) / 2], values[count / 2]),
      values.front(),
      values.back(),
      count == 1 ? NAN : (is_constant ? 0 : std::sqrt(squares / static_cast<double>(count - 1)))};
}

/// A row for each node and measure, with real numbers that are null where they are not finite.
class MeasureRows {
 public:
  MeasureRows(TableBuilder& table, std::initializer_list<const char*> figures)
      : table_(table),
        node_(table),
        metric_(table.column("metric", Type::kText)),
        unit_(table.column("unit", Type::kText)) {
    for (const char* name : figures) figures_.push_back(&table.column(name, Type::kReal));
  }

  std::size_t add(const CallTree& tree, NodeId id, const Measure& measure,
                  std::initializer_list<double> figures) {
    const std::size_t row = table_.add_rows(1);
    node_.set(row, tree, id);
    TableBuilder::set(metric_, row, table_.text(measure.name()));
    TableBuilder::set(unit_, row, table_.text(measure.metric.unit));
    auto column = figures_.begin();
    for (const double figure : figures) {
      TableBuilder::set(**column++, row, std::isfinite(figure) ? figure : Value{});
    }
    return row;
  }

 private:
  TableBuilder& table_;
  NodeColumns node_;
  TableColumn& metric_;
  TableColumn& unit_;
  std::vector<TableColumn*> figures_;
};

}  // namespace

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
  std::vector<std::shared_ptr<const Run>> runs = first.runs();
  runs.insert(runs.end(), second.runs().begin(), second.runs().end());
  return UnitedTree(std::move(runs));
}

Summary UnitedTree::summarise(const Ensemble& some, const std::vector<Measure>& measures) const {
  const std::vector<bool> is_selected = some.selection(tree_);
  Summary summary{std::vector<bool>(tree_.size()), std::vector<bool>(tree_.size())};
  std::vector<std::vector<std::pair<NodeId, double>>> gathered(measures.size());
  for (const auto& run : some.runs()) {
    const std::vector<NodeId>& ids = united_ids_.at(run.get());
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
        gathered[i].emplace_back(ids[id], number);
      }
    }
  }
  std::vector<std::vector<double>> of_node(tree_.size());
  for (const auto& values : gathered) {
    for (const auto& [id, number] : values) of_node[id].push_back(number);
    std::vector<Statistics>& statistics = summary.of_measure.emplace_back();
    statistics.reserve(of_node.size());
    for (std::vector<double>& numbers : of_node) {
      statistics.push_back(describe(numbers));
      numbers.clear();
    }
  }
  return summary;
}

Table Ensemble::statistics(const MetricNames& metrics,
                           const std::vector<std::string>& group_keys) const {
  const std::vector<Measure> measures = Catalog(runs_).named_or_leading(metrics);
  const UnitedTree united(runs_);
  const std::vector<NodeId> order = united.tree().preorder();
  TableBuilder table(runs_);
  MeasureRows rows(table, {"mean", "median", "min", "max", "std"});
  TableColumn& count = table.column("runs", Type::kNumber);
  std::vector<TableColumn*> keys;
  keys.reserve(group_keys.size());
  for (const std::string& key : group_keys)
    keys.push_back(&table.column(valid_utf8(key), Type::kText));
  for (const Group& group : group_by(group_keys)) {
    const Summary summary = united.summarise(group.runs, measures);
    for (const NodeId id : order) {
      for (std::size_t i = 0; i < measures.size(); ++i) {
        const Statistics& of = summary.of_measure[i][id];
        if (of.runs == 0) continue;
        const std::size_t row = rows.add(united.tree(), id, measures[i],
                                         {of.mean, of.median, of.min, of.max, of.deviation});
        TableBuilder::set(count, row, TableBuilder::number(of.runs));
        for (std::size_t k = 0; k < keys.size(); ++k) {
          TableBuilder::set(*keys[k], row, table.text(group.key[k].second));
        }
      }
    }
  }
  // The keys come first. They were added last, so that the figures keep their names in a clash.
  Table result = std::move(table).finish();
  std::ranges::rotate(result.columns, result.columns.end() - std::ssize(keys));
  return result;
}

Table Ensemble::compare(const Ensemble& other, const MetricNames& metrics) const {
  const UnitedTree united = unite(*this, other);
  const std::vector<Measure> measures = Catalog(united.runs()).named_or_leading(metrics);
  const Summary before = united.summarise(*this, measures);
  const Summary after = united.summarise(other, measures);
  TableBuilder table(united.runs());
  MeasureRows rows(table, {"baseline", "other", "difference", "ratio"});
  for (const NodeId id : united.tree().preorder()) {
    for (std::size_t i = 0; i < measures.size(); ++i) {
      const double baseline = before.of_measure[i][id].mean;
      const double changed = after.of_measure[i][id].mean;
      if (std::isnan(baseline) && std::isnan(changed)) continue;
      rows.add(united.tree(), id, measures[i],
               {baseline, changed, changed - baseline, changed / baseline});
    }
  }
  return std::move(table).finish();
}

}  // namespace harrow::profile
