// What the runs hold, as tables.
#include <algorithm>

#include "profile/analysis/measures.hpp"
#include "profile/analysis/table_builder.hpp"

namespace harrow::profile {
namespace {

using Type = TableColumn::Type;

/// The columns that name a launch.
struct LaunchColumns {
  explicit LaunchColumns(TableBuilder& builder)
      : table(builder),
        profile(table.column("profile", Type::kNumber)),
        index(table.column("launch", Type::kNumber)),
        kernel(table.column("kernel", Type::kText)),
        nvtx(table.list_column("nvtx", Type::kText)) {}

  std::size_t add_row(std::size_t run, std::size_t position, const Launch& launch) {
    const std::size_t row = table.add_rows(1);
    TableBuilder::set(profile, row, TableBuilder::number(run));
    TableBuilder::set(index, row, TableBuilder::number(position));
    TableBuilder::set(kernel, row, table.text(launch.demangled));
    table.set_list(nvtx, row, launch.nvtx);
    return row;
  }

  TableBuilder& table;
  TableColumn& profile;
  TableColumn& index;
  TableColumn& kernel;
  TableColumn& nvtx;
};

}  // namespace

Table Ensemble::metadata() const {
  TableBuilder table(runs_);
  TableColumn& profile = table.column("profile", Type::kNumber);
  TableColumn& file = table.column("file", Type::kText);
  TableColumn& report = table.column("report", Type::kText);
  std::unordered_map<std::string_view, TableColumn*> columns;
  for (const auto& run : runs_) {
    const std::size_t row = table.add_rows(1);
    TableBuilder::set(profile, row, TableBuilder::number(row));
    TableBuilder::set(file, row, table.text(run->file));
    if (run->report) TableBuilder::set(report, row, table.text(run->report->file));
    for (const auto& [name, value] : run->metadata) {
      TableColumn*& column = columns[name];
      if (column == nullptr) column = &table.column(name, Type::kText);
      TableBuilder::set(*column, row, table.text(value));
    }
  }
  return std::move(table).finish();
}

Table Ensemble::nodes(const MetricNames& metrics) const {
  const std::vector<Measure> measures = Catalog(runs_).named_or_all(metrics);
  TableBuilder table(runs_);
  TableColumn& profile = table.column("profile", Type::kNumber);
  NodeColumns node(table);
  TableColumn& launches = table.list_column("launches", Type::kNumber);
  TableColumn& inexact = table.column("inexact", Type::kBoolean);
  std::vector<TableColumn*> columns;
  columns.reserve(measures.size());
  for (const Measure& measure : measures) {
    columns.push_back(&table.column(measure.name(), Type::kNumber, measure.metric.unit));
  }
  for (std::size_t position = 0; position < runs_.size(); ++position) {
    const Run& run = *runs_[position];
    const Placement placement(run);
    std::vector<std::optional<std::size_t>> rows(run.tree.size());
    for (const NodeId id : listed_nodes(*this, run)) {
      const std::size_t row = rows[id].emplace(table.add_rows(1));
      TableBuilder::set(profile, row, TableBuilder::number(position));
      node.set(row, run.tree, id);
      table.set_list(launches, row, placement.launches[id]);
      TableBuilder::set(inexact, row, std::int64_t{placement.is_inexact[id]});
    }
    Evaluator evaluate(run);
    for (std::size_t i = 0; i < measures.size(); ++i) {
      for (const auto& [id, value] : evaluate(measures[i])) {
        if (const auto row = rows[id]) TableBuilder::set(*columns[i], *row, value);
      }
    }
  }
  return std::move(table).finish();
}

Table Ensemble::launches(const MetricNames& metrics) const {
  const std::vector<ListedReport> reports = listed_launches(*this, metrics);
  TableBuilder table(runs_);
  LaunchColumns names(table);
  TableColumn& symbol = table.column("mangled", Type::kText);
  TableColumn& grid = table.list_column("grid", Type::kNumber);
  TableColumn& block = table.list_column("block", Type::kNumber);
  std::unordered_map<std::string_view, TableColumn*> column_of_name;
  for (const auto& [position, report, launches, is_wanted] : reports) {
    std::vector<TableColumn*> columns(is_wanted.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Metric& metric = report->metrics[i];
      TableColumn*& column = column_of_name[metric.name];
      if (is_wanted[i] && !column) column = &table.column(metric.name, Type::kNumber, metric.unit);
      columns[i] = column;
    }
    for (const std::uint32_t index : launches) {
      const Launch& launch = report->launches[index];
      const std::size_t row = names.add_row(position, index, launch);
      if (!launch.mangled.empty()) TableBuilder::set(symbol, row, table.text(launch.mangled));
      table.set_list(grid, row, launch.grid);
      table.set_list(block, row, launch.block);
      for (const auto& [metric, value] : launch.readings) {
        if (is_wanted[metric]) TableBuilder::set(*columns[metric], row, value);
      }
    }
  }
  return std::move(table).finish();
}

Table Ensemble::unmatched() const {
  TableBuilder table(runs_);
  LaunchColumns names(table);
  TableColumn& reason = table.column("reason", Type::kText);
  TableColumn& candidates = table.list_column("candidates", Type::kText);
  for (std::size_t position = 0; position < runs_.size(); ++position) {
    const Run& run = *runs_[position];
    const std::vector<const Match*> matches = matches_by_launch(run);
    for (std::size_t index = 0; index < matches.size(); ++index) {
      if (matches[index]->node) continue;
      const std::size_t row = names.add_row(position, index, run.report->launches[index]);
      TableBuilder::set(reason, row, table.text(matches[index]->reason));
      std::vector<std::string> paths;
      for (const NodeId id : matches[index]->candidates) paths.push_back(place_of(run.tree, id));
      table.set_list(candidates, row, paths);
    }
  }
  return std::move(table).finish();
}

std::vector<ListedReport> listed_launches(const Ensemble& runs, const MetricNames& metrics) {
  std::vector<ListedReport> listed;
  std::vector<bool> is_used(metrics.size());
  for (std::size_t position = 0; position < runs.runs().size(); ++position) {
    const Run& run = *runs.runs()[position];
    if (!run.report) continue;
    ListedReport& each = listed.emplace_back(ListedReport{position, run.report.get()});
    // A launch without a match is on no call path, and goes with the root.
    const std::vector<bool> is_selected = runs.selection(run.tree);
    std::uint32_t index = 0;
    for (const Match* match : matches_by_launch(run)) {
      if (is_selected[match->node.value_or(CallTree::kRoot)]) each.launches.push_back(index);
      ++index;
    }
    for (const Metric& metric : run.report->metrics) {
      each.is_wanted.push_back(metrics.empty());
      for (std::size_t i = 0; i < metrics.size(); ++i) {
        if (matches_wildcards(metrics[i], metric.name)) each.is_wanted.back() = is_used[i] = true;
      }
    }
  }
  if (listed.empty()) fail("there are no launches without a report of Nsight Compute");
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    if (!is_used[i]) fail("no counter is called ", quote(metrics[i]));
  }
  return listed;
}

}  // namespace harrow::profile
