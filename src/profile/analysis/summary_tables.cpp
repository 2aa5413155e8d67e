// What several runs say together, as tables.
#include <algorithm>

#include "profile/analysis/node_models.hpp"
#include "profile/analysis/table_builder.hpp"

namespace harrow::profile {
namespace {

using Type = TableColumn::Type;

Value finite_or_null(double figure) { return std::isfinite(figure) ? figure : Value{}; }

/// A row for each group, node and measure, with figures that are null where they are not finite.
class MeasureRows {
 public:
  MeasureRows(const UnitedTree& united, const std::vector<std::string>& figures)
      : table(united.runs()),
        tree_(united.tree()),
        node_(table),
        metric_(table.column("metric", Type::kText)),
        unit_(table.column("unit", Type::kText)) {
    for (const std::string& name : figures) figures_.push_back(&table.column(name, Type::kReal));
  }

  std::size_t add(NodeId id, const Measure& measure, const std::vector<double>& figures) {
    const std::size_t row = table.add_rows(1);
    node_.set(row, tree_, id);
    TableBuilder::set(metric_, row, table.text(measure.name()));
    TableBuilder::set(unit_, row, table.text(measure.metric.unit));
    for (std::size_t i = 0; i < figures.size(); ++i)
      TableBuilder::set(*figures_[i], row, finite_or_null(figures[i]));
    for (std::size_t i = 0; i < keys_.size(); ++i) TableBuilder::set(*keys_[i], row, key_[i]);
    return row;
  }

  /// For the rows that follow. Call it once all other columns are there, so that those keep their
  /// names in a clash.
  void start_group(const Metadata& key) {
    key_.clear();
    for (const auto& [name, value] : key) {
      if (keys_.size() < key.size()) keys_.push_back(&table.column(valid_utf8(name), Type::kText));
      key_.push_back(table.text(value));
    }
  }

  /// The keys come first.
  Table finish() && {
    Table result = std::move(table).finish();
    std::ranges::rotate(result.columns, result.columns.end() - std::ssize(keys_));
    return result;
  }

  TableBuilder table;

 private:
  const CallTree& tree_;
  NodeColumns node_;
  TableColumn& metric_;
  TableColumn& unit_;
  std::vector<TableColumn*> figures_;
  std::vector<TableColumn*> keys_;
  std::vector<Value> key_;
};

struct Comparison {
  Comparison(const UnitedTree& united, const Ensemble& baseline, const Ensemble& other,
             const std::vector<Measure>& measures)
      : before(united.summarise(baseline, measures).of_measure),
        after(united.summarise(other, measures).of_measure) {
    for (std::size_t i = 0; i < measures.size(); ++i)
      intervals.push_back(ratio_intervals(before[i], after[i]));
  }

  // By measure and node.
  std::vector<std::vector<Statistics>> before;
  std::vector<std::vector<Statistics>> after;
  std::vector<std::vector<Interval>> intervals;
};

/// By node. Numeric metadata are the same for all nodes.
std::vector<Statistics> metric_or_metadata(const Ensemble& runs, const UnitedTree& united,
                                           const std::string& name) {
  std::vector<Observation> settings;
  for (std::uint32_t i = 0; i < runs.runs().size(); ++i) {
    const std::string* text = find_value(runs.runs()[i]->metadata, name);
    const auto number = text == nullptr ? std::nullopt : parse<double>(*text);
    if (number && std::isfinite(*number)) settings.push_back({i, *number});
  }
  if (!settings.empty()) return {united.tree().size(), Statistics(settings)};
  return united.summarise(runs, {Catalog(runs.runs()).one(name)}).of_measure[0];
}

std::string percent_of(double ratio) { return concat(std::llround(100 * (ratio - 1)), "%"); }

}  // namespace

Table Ensemble::statistics(const MetricNames& metrics, const std::vector<std::string>& group_keys,
                           const std::vector<double>& percentiles) const {
  const std::vector<Measure> measures = Catalog(runs_).named_or_leading(metrics);
  const UnitedTree united(runs_);
  const std::vector<NodeId> order = united.tree().preorder();
  MeasureRows rows(united, {"mean", "median", "min", "max", "std"});
  TableColumn& count = rows.table.column("runs", Type::kNumber);
  TableColumn& variance = rows.table.column("variance", Type::kReal);
  std::vector<TableColumn*> cuts;
  cuts.reserve(percentiles.size());
  for (const double percent : percentiles)
    cuts.push_back(&rows.table.column(percentile_name(percent), Type::kReal));
  for (const Group& group : group_by(group_keys)) {
    const Summary summary = united.summarise(group.runs, measures);
    rows.start_group(group.key);
    for (const NodeId id : order) {
      for (std::size_t i = 0; i < measures.size(); ++i) {
        const Statistics& of = summary.of_measure[i][id];
        if (of.runs == 0) continue;
        const std::size_t row =
            rows.add(id, measures[i], {of.mean, of.median, of.min, of.max, of.deviation});
        TableBuilder::set(count, row, TableBuilder::number(of.runs));
        TableBuilder::set(variance, row, finite_or_null(of.variance));
        for (std::size_t k = 0; k < cuts.size(); ++k)
          TableBuilder::set(*cuts[k], row, finite_or_null(of.percentile(percentiles[k])));
      }
    }
  }
  return std::move(rows).finish();
}

Table Ensemble::correlation(const std::string& first, const std::string& second) const {
  const UnitedTree united(runs_);
  const std::vector<Statistics> left = metric_or_metadata(*this, united, first);
  const std::vector<Statistics> right = metric_or_metadata(*this, united, second);
  const std::vector<bool> is_selected = selection(united.tree());
  TableBuilder table(runs_);
  NodeColumns node(table);
  TableColumn& pearson = table.column("pearson", Type::kReal);
  TableColumn& spearman = table.column("spearman", Type::kReal);
  TableColumn& p_value = table.column("p_value", Type::kReal);
  TableColumn& count = table.column("runs", Type::kNumber);
  for (const NodeId id : united.tree().preorder()) {
    std::vector<double> xs;
    std::vector<double> ys;
    const std::vector<Observation>& others = right[id].observations;
    for (const auto& [run, value] : left[id].observations) {
      const auto same = std::ranges::lower_bound(others, run, {}, &Observation::run);
      if (same == others.end() || same->run != run) continue;
      xs.push_back(value);
      ys.push_back(same->value);
    }
    if (xs.empty() || !is_selected[id]) continue;
    const Correlation found = correlate(xs, ys);
    const std::size_t row = table.add_rows(1);
    node.set(row, united.tree(), id);
    TableBuilder::set(pearson, row, finite_or_null(found.pearson));
    TableBuilder::set(spearman, row, finite_or_null(found.spearman));
    TableBuilder::set(p_value, row, finite_or_null(found.p_value));
    TableBuilder::set(count, row, TableBuilder::number(xs.size()));
  }
  return std::move(table).finish();
}

Table Ensemble::compare(const Ensemble& other, const MetricNames& metrics) const {
  const UnitedTree united = unite(*this, other);
  const std::vector<Measure> measures = Catalog(united.runs()).named_or_leading(metrics);
  const Comparison found(united, *this, other, measures);
  MeasureRows rows(united, {"baseline", "other", "difference", "ratio", "low", "high"});
  for (const NodeId id : united.tree().preorder()) {
    for (std::size_t i = 0; i < measures.size(); ++i) {
      const double baseline = found.before[i][id].mean;
      const double changed = found.after[i][id].mean;
      if (std::isnan(baseline) && std::isnan(changed)) continue;
      const auto [low, high] = found.intervals[i][id];
      rows.add(id, measures[i],
               {baseline, changed, changed - baseline, changed / baseline, low, high});
    }
  }
  return std::move(rows).finish();
}

std::vector<std::string> Ensemble::slowdowns(const Ensemble& other, double share,
                                             const MetricNames& metrics) const {
  // A time near the clock's step can double without any spread.
  constexpr double kLeastShareOfRun = 0.001;
  if (!(share >= 0)) fail("the share by which a node may be slower cannot be negative");
  const UnitedTree united = unite(*this, other);
  const std::vector<Measure> measures = Catalog(united.runs()).named_or_first(metrics);
  const Comparison found(united, *this, other, measures);
  std::vector<std::string> lines;
  bool has_tested = false;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const bool is_rate = measures[i].metric.unit.ends_with("/s");
    double whole = 0;
    for (const Statistics& of : found.before[i]) whole = std::fmax(whole, of.mean);
    for (const NodeId id : united.tree().preorder()) {
      auto [low, high] = found.intervals[i][id];
      if (is_rate) std::tie(low, high) = std::pair(1 / high, 1 / low);
      has_tested = has_tested || !std::isnan(low);
      const double change = std::abs(found.after[i][id].mean - found.before[i][id].mean);
      if (!(low > 1 + share) || change < kLeastShareOfRun * whole) continue;
      lines.push_back(
          printable(concat(place_of(united.tree(), id), ": ", measures[i].title(), " is worse by ",
                           percent_of(low), " to ", percent_of(high))));
    }
  }
  if (!has_tested)
    fail("telling a slowdown from noise takes two runs on each side that have a node in common");
  return lines;
}

Table Ensemble::models(const Scaling& scaling, const MetricNames& metrics,
                       const std::vector<std::string>& group_keys) const {
  const std::vector<Measure> measures = Catalog(runs_).named_or_first(metrics);
  const UnitedTree united(runs_);
  MeasureRows rows(united, {"c0", "c1", "a", "b", "error", "size", "predicted", "share", "total"});
  TableColumn& text = rows.table.column("model", Type::kText);
  for (const Group& group : group_by(group_keys)) {
    const NodeModeller modeller(group.runs, scaling);
    const Summary summary = united.summarise(group.runs, measures);
    rows.start_group(group.key);
    for (std::size_t i = 0; i < measures.size(); ++i) {
      const auto models = modeller.model(united.tree(), measures[i], summary.of_measure[i]);
      for (const NodeId id : united.tree().preorder()) {
        const auto& [observations, law, predicted, share, total] = models[id];
        if (!law) {
          if (!observations.empty()) rows.add(id, measures[i], {});
          continue;
        }
        const std::size_t row =
            rows.add(id, measures[i],
                     {law->c0, law->c1, law->power(), 1.0 * law->logs, 100 * law->error,
                      modeller.target(), predicted, share, total});
        TableBuilder::set(text, row, rows.table.text(law->text()));
      }
    }
  }
  return std::move(rows).finish();
}

}  // namespace harrow::profile
