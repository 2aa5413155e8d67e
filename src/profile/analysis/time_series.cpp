// A run split by the iterations of its loop.
#include <algorithm>

#include "profile/analysis/measures.hpp"
#include "profile/analysis/table_builder.hpp"

namespace harrow::profile {

void for_each_iteration(const Run& run,
                        const std::function<void(std::int64_t, Evaluator&)>& visit) {
  const auto place = [](const IterationSample& each) {
    return std::tuple(each.iteration, each.series, each.sample.node, each.sample.rank);
  };
  std::vector<IterationSample> sorted = run.iterations;
  std::ranges::sort(sorted, {}, place);
  std::vector<Series> part;
  part.reserve(run.series.size());
  for (const Series& series : run.series) part.push_back({series.metric});
  Evaluator evaluate(run);
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const auto& [iteration, series, sample] = sorted[i];
    std::vector<Sample>& samples = part[series].samples;
    if (i == 0 || place(sorted[i - 1]) != place(sorted[i]))
      samples.push_back({sample.node, sample.rank});
    add_to(samples.back(), part[series].metric.rollup, sample.value, sample.weight);
    if (i + 1 < sorted.size() && sorted[i + 1].iteration == iteration) continue;
    evaluate.use(part);
    visit(iteration, evaluate);
    for (Series& each : part) each.samples.clear();
  }
}

Table Ensemble::time_series(const MetricNames& metrics) const {
  if (std::ranges::all_of(runs_, [](const auto& run) { return run->iterations.empty(); })) {
    fail(
        "no record names a loop's iteration: Caliper's loop_monitor and timeseries services write "
        "such");
  }
  const std::vector<Measure> measures = Catalog(runs_).named_or_leading(metrics);
  TableBuilder table(runs_);
  TableColumn& profile = table.column("profile", TableColumn::Type::kNumber);
  TableColumn& number = table.column("iteration", TableColumn::Type::kNumber);
  NodeColumns node(table);
  std::vector<TableColumn*> columns;
  columns.reserve(measures.size());
  for (const Measure& measure : measures)
    columns.push_back(
        &table.column(measure.name(), TableColumn::Type::kNumber, measure.metric.unit));
  for (std::size_t position = 0; position < runs_.size(); ++position) {
    const Run& run = *runs_[position];
    const std::vector<bool> is_selected = selection(run.tree);
    for_each_iteration(run, [&](std::int64_t iteration, Evaluator& evaluate) {
      std::map<NodeId, std::vector<std::pair<TableColumn*, Value>>> cells;
      for (std::size_t i = 0; i < measures.size(); ++i) {
        for (const auto& [id, value] : evaluate(measures[i])) {
          if (is_selected[id]) cells[id].emplace_back(columns[i], value);
        }
      }
      for (const auto& [id, values] : cells) {
        const std::size_t row = table.add_rows(1);
        TableBuilder::set(profile, row, TableBuilder::number(position));
        TableBuilder::set(number, row, iteration);
        node.set(row, run.tree, id);
        for (const auto& [column, value] : values) TableBuilder::set(*column, row, value);
      }
    });
  }
  return std::move(table).finish();
}

}  // namespace harrow::profile
