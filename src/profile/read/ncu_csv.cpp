// `ncu --csv` prints a row for each launch and metric, or with `--page raw` a row of units and then
// a row for each launch. Either way its values are rounded, scaled and grouped for people to read.
#include <unordered_map>

#include "profile/metrics.hpp"
#include "profile/read/csv.hpp"
#include "profile/read/csv_cells.hpp"
#include "profile/read/readers.hpp"

namespace harrow::profile {
namespace {

struct KnownLabel {
  std::string_view label;
  std::string_view unit;
  std::string_view metric;
};

/// The default page shows labels. These get their metric's name, which rollups and charts go by.
constexpr KnownLabel kKnownLabels[] = {
    {"Duration", "ns", kDuration},
    {"Elapsed Cycles", "cycle", "gpc__cycles_elapsed.max"},
    {"SM Active Cycles", "cycle", "sm__cycles_active.avg"},
    {"Memory Throughput", "byte/s", "dram__bytes.sum.per_second"},
    {"Memory Throughput", "%", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"},
    {"DRAM Throughput", "%", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"},
    {"Compute (SM) Throughput", "%", "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"L1/TEX Hit Rate", "%", "l1tex__t_sector_hit_rate.pct"},
    {"L2 Hit Rate", "%", "lts__t_sector_hit_rate.pct"},
    {"Achieved Occupancy", "%", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {"Executed Instructions", "inst", "smsp__inst_executed.sum"},
    {"Registers Per Thread", "register/thread", "launch__registers_per_thread"},
    {"Block Size", "", "launch__block_size"},
    {"Grid Size", "", "launch__grid_size"}};

/// The columns of the raw page that say which launch a row is.
constexpr std::string_view kLaunchColumns[] = {
    "id",      "process id", "process name", "host name", "kernel name", "kernel time",
    "context", "stream",     "block size",   "grid size", "device",      "cc",
    ""};

class ExportReader {
 public:
  ExportReader(std::string_view text, const std::string& file, const SharedPool& pool, char point)
      : csv_(text, file), report_{.file = file, .pool = pool}, point_(point) {}

  /// Nothing if the numbers turn out to have decimal commas.
  std::optional<Report> read() && {
    if (!csv_.find_header("kernel name")) {
      csv_.fail_here(
          "not a Caliper profile (.cali), an Nsight Compute report (.ncu-rep, .ncu-repz) "
          "or the output of 'ncu --csv', whose header has a column 'Kernel Name'");
    }
    for (std::size_t i = 0; i < csv_.header().size(); ++i) {
      if (contains(lower_case(csv_.header()[i]), "push/pop_range")) stack_column_ = i;
    }
    report_.has_nvtx = stack_column_.has_value();
    id_column_ = csv_.required_column("ID");
    kernel_column_ = csv_.required_column("Kernel Name");
    grid_column_ = csv_.column("Grid Size");
    block_column_ = csv_.column("Block Size");
    if (csv_.column("Metric Name")) {
      read_details_page();
    } else {
      read_raw_page();
    }
    if (has_decimal_comma_) return std::nullopt;
    if (report_.launches.empty())
      csv_.fail_here("truncated: there are no launches below the header");
    drop_repeated_readings(report_);
    return std::move(report_);
  }

 private:
  struct MetricColumn {
    std::uint32_t metric;
    double scale;
    bool is_numeric;
  };

  void require_cells(std::size_t count) const {
    if (csv_.width() >= count) return;
    csv_.fail_here(concat("truncated: the row has ", csv_.width(), " of ", count, " cells"));
  }

  std::array<std::uint64_t, 3> extent_in(std::optional<std::size_t> column) const {
    if (!column) return {};
    const auto extent = parse_extent(csv_.cell(*column));
    if (!extent) csv_.fail_here(quote(csv_.cell(*column)) + " is not a size such as (128, 1, 1)");
    return *extent;
  }

  void start_launch() {
    if (!has_value(parse_grouped(csv_.cell(id_column_), point_))) {
      csv_.fail_here(quote(csv_.cell(id_column_)) + " is not the ID of a launch");
    }
    Launch launch{.demangled = report_.pool->keep(csv_.cell(kernel_column_)),
                  .grid = extent_in(grid_column_),
                  .block = extent_in(block_column_)};
    if (launch.demangled.empty()) csv_.fail_here("the launch names no kernel");
    if (launch.demangled.starts_with("_Z")) launch.mangled = launch.demangled;
    for (const auto name : parse_stack(stack_column_ ? csv_.cell(*stack_column_) : "")) {
      launch.nvtx.emplace_back(report_.pool->keep(name));
    }
    if (report_.launches.empty()) {
      note("ncu.host", "Host Name");
      note("ncu.process", "Process Name");
    }
    report_.launches.push_back(std::move(launch));
  }

  void note(const char* key, std::string_view column_name) {
    const auto column = csv_.column(column_name);
    if (column) report_.metadata.emplace_back(key, valid_utf8(csv_.cell(*column)));
  }

  MetricColumn define_metric(std::string_view section, std::string_view label,
                             std::string_view scaled_unit) {
    const BaseUnit unit = base_unit(scaled_unit);
    std::string name = valid_utf8(label);
    const bool is_in_capitals =
        std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    if (is_in_capitals && contains(name, "__")) name = lower_case(name);
    for (const KnownLabel& known : kKnownLabels) {
      if (known.label == label && known.unit == unit.name) name = known.metric;
    }
    const bool is_label = !section.empty() && (contains(name, " ") || !contains(name, "_"));
    if (is_label) name = concat(valid_utf8(section), ": ", name);
    const auto [entry, is_new] = metric_of_name_.emplace(name, report_.metrics.size());
    if (is_new) {
      report_.metrics.push_back(is_label ? describe_label(name, unit.name)
                                         : describe_counter(name));
      if (!unit.name.empty()) report_.metrics.back().unit = valid_utf8(unit.name);
    }
    // A column that someone added, of remarks perhaps, is named like no metric.
    const bool is_numeric = report_.metrics[entry->second].rollup != Rollup::kSame &&
                            (is_label || contains(name, "_")) &&
                            (!unit.name.empty() || contains(label, "."));
    return {entry->second, unit.scale, is_numeric};
  }

  void add_reading(const MetricColumn& column, std::string_view text) {
    if (text.empty() || text == "n/a" || text == "N/A" || text == "no data") return;
    // With --print-metric-instances, they follow the value in brackets.
    const std::string_view number = text.substr(0, text.find(" ("));
    Value value = parse_grouped(number, point_);
    if (!has_value(value) && column.is_numeric) {
      if (point_ == '.' && has_value(parse_grouped(number, ','))) {
        has_decimal_comma_ = true;
        return;
      }
      csv_.fail_here(concat(quote(text), " of ", report_.metrics[column.metric].name,
                            " is not a number", point_ == ',' ? " with a decimal comma" : ""));
    }
    if (!has_value(value)) {
      value = &report_.pool->keep(text);
    } else if (column.scale != 1) {
      value = to_number(value) * column.scale;
    }
    report_.launches.back().readings.push_back({column.metric, value});
  }

  void read_raw_page() {
    const std::vector<std::string>& header = csv_.header();
    bool has_row = csv_.next_row();
    // Where no metric has a unit, that row is empty and has been passed over.
    const bool is_units = has_row && csv_.cell(id_column_).empty();
    std::vector<std::pair<std::size_t, MetricColumn>> columns;
    for (std::size_t i = 0; i < header.size(); ++i) {
      const std::string name = lower_case(header[i]);
      if (std::ranges::count(kLaunchColumns, name) > 0 || contains(name, "_range:")) continue;
      if (has_row && !is_units && name == kDuration) {
        csv_.fail_here("the row of units is missing, so the values cannot be scaled");
      }
      columns.emplace_back(i, define_metric("", header[i], is_units ? csv_.cell(i) : ""));
    }
    if (is_units) has_row = csv_.next_row();
    for (; has_row && !has_decimal_comma_; has_row = csv_.next_row()) {
      require_cells(columns.empty() ? 0 : columns.back().first + 1);
      for (std::size_t i = header.size(); i < csv_.width(); ++i) {
        if (!csv_.cell(i).empty()) csv_.fail_here("the row has more cells than the header");
      }
      start_launch();
      for (const auto& [i, column] : columns) add_reading(column, csv_.cell(i));
    }
  }

  void read_details_page() {
    const std::size_t section = csv_.required_column("Section Name");
    const std::size_t label = csv_.required_column("Metric Name");
    const std::size_t unit = csv_.required_column("Metric Unit");
    const std::size_t value = csv_.required_column("Metric Value");
    std::unordered_map<std::string, std::size_t> launch_of_id;
    std::unordered_map<std::string, MetricColumn> columns;
    while (!has_decimal_comma_ && csv_.next_row()) {
      require_cells(std::max({section, label, unit, value}) + 1);
      const auto [launch, is_new] =
          launch_of_id.emplace(csv_.cell(id_column_), report_.launches.size());
      if (is_new) start_launch();
      if (launch->second + 1 != report_.launches.size()) {
        csv_.fail_here("launch " + launch->first + " comes up again: sort the rows by ID");
      }
      if (csv_.cell(label).empty()) continue;  // the advice of a rule
      const std::string key =
          concat(csv_.cell(section), "\n", csv_.cell(label), "\n", csv_.cell(unit));
      auto column = columns.find(key);
      if (column == columns.end()) {
        const auto defined = define_metric(csv_.cell(section), csv_.cell(label), csv_.cell(unit));
        column = columns.emplace(key, defined).first;
      }
      add_reading(column->second, csv_.cell(value));
    }
  }

  CsvReader csv_;
  Report report_;
  char point_;
  bool has_decimal_comma_ = false;
  std::size_t id_column_ = 0;
  std::size_t kernel_column_ = 0;
  std::optional<std::size_t> stack_column_;
  std::optional<std::size_t> grid_column_;
  std::optional<std::size_t> block_column_;
  std::unordered_map<std::string, std::uint32_t> metric_of_name_;
};

}  // namespace

Report read_ncu_csv(std::string_view text, const std::string& file, const SharedPool& pool) {
  // ncu follows the locale. One number that only a decimal comma explains settles it for the file.
  for (char point = '.';; point = ',') {
    if (auto report = ExportReader(text, file, pool, point).read()) return std::move(*report);
  }
}

}  // namespace harrow::profile
