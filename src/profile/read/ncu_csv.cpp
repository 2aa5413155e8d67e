// `ncu --csv` prints a row for each launch and metric, or with `--page raw` a row of units and then
// a row for each launch. With `--print-summary` it has a row for each kernel and metric. Every way,
// its values are rounded, scaled and grouped for people to read.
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

constexpr std::string_view kDefaultDomain = "<default domain>";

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
    invocations_column_ = csv_.column("Invocations");
    domain_column_ = csv_.column("Domain");
    if (domain_column_) stack_column_ = *domain_column_ + 1;
    report_.has_nvtx = stack_column_.has_value();
    if (!invocations_column_) id_column_ = csv_.required_column("ID");
    kernel_column_ = csv_.required_column("Kernel Name");
    grid_column_ = csv_.column("Grid Size");
    block_column_ = csv_.column("Block Size");
    if (invocations_column_) {
      read_summary(*invocations_column_);
    } else if (csv_.column("Metric Name")) {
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

  void refuse_more_cells() const {
    for (std::size_t i = csv_.header().size(); i < csv_.width(); ++i) {
      if (!csv_.cell(i).empty()) csv_.fail_here("the row has more cells than the header");
    }
  }

  std::array<std::uint64_t, 3> extent_in(std::optional<std::size_t> column) const {
    if (!column) return {};
    const auto extent = parse_extent(csv_.cell(*column));
    if (!extent) csv_.fail_here(quote(csv_.cell(*column)) + " is not a size such as (128, 1, 1)");
    return *extent;
  }

  void start_launch() {
    occurrences_.clear();
    if (!invocations_column_ && !has_value(parse_grouped(csv_.cell(id_column_), point_))) {
      csv_.fail_here(quote(csv_.cell(id_column_)) + " is not the ID of a launch");
    }
    Launch launch{.demangled = report_.pool->keep(csv_.cell(kernel_column_)),
                  .grid = extent_in(grid_column_),
                  .block = extent_in(block_column_)};
    if (launch.demangled.empty()) csv_.fail_here("the launch names no kernel");
    if (launch.demangled.starts_with("_Z")) launch.mangled = launch.demangled;
    const std::string prefix = domain_column_ ? "" : concat(kDefaultDomain, ":");
    for (const auto name : parse_stack(stack_column_ ? csv_.cell(*stack_column_) : "", prefix))
      launch.nvtx.emplace_back(report_.pool->keep(name));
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

  void add_reading(const MetricColumn& column, std::string_view text, double factor = 1) {
    if (text.empty() || text == "n/a" || text == "N/A" || text == "no data") return;
    // With --print-metric-instances, they follow in brackets. Some metrics have no value but those.
    if (column.is_numeric && text.starts_with('(') && text.ends_with(')')) return;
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
    } else if (column.scale * factor != 1) {
      value = to_number(value) * column.scale * factor;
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
      refuse_more_cells();
      start_launch();
      for (const auto& [i, column] : columns) add_reading(column, csv_.cell(i));
    }
  }

  /// The columns that say which metric a row has.
  struct NameColumns {
    explicit NameColumns(const CsvReader& csv)
        : section(csv.column("Section Name")),
          item(csv.column("Body Item Label")),
          label(csv.required_column("Metric Name")),
          unit(csv.required_column("Metric Unit")) {}

    std::optional<std::size_t> section;
    std::optional<std::size_t> item;  // a chart or table within the section
    std::size_t label;
    std::size_t unit;
  };

  MetricColumn metric_of_row(const NameColumns& names) {
    std::string section(names.section ? csv_.cell(*names.section) : "");
    if (names.item && !csv_.cell(*names.item).empty())
      section += concat(": ", csv_.cell(*names.item));
    const std::string_view unit = csv_.cell(names.unit);
    const auto find = [&](std::string_view label) {
      const auto [entry, is_new] =
          metric_of_cells_.try_emplace(concat(section, "\n", label, "\n", unit));
      if (is_new) entry->second = define_metric(section, label, unit);
      return entry->second;
    };
    // One label may stand for several metrics, such as a counter's least, mean and greatest.
    const std::string_view label = without_label(csv_.cell(names.label));
    const MetricColumn first = find(label);
    const int occurrence = contains(label, "__") ? 1 : ++occurrences_[first.metric];
    return occurrence == 1 ? first : find(concat(label, " (", occurrence, ")"));
  }

  void read_details_page() {
    const NameColumns names(csv_);
    const std::size_t value = csv_.required_column("Metric Value");
    std::unordered_map<std::string, std::size_t> launch_of_id;
    while (!has_decimal_comma_ && csv_.next_row()) {
      require_cells(std::max({names.label, names.unit, value}) + 1);
      const auto [launch, is_new] =
          launch_of_id.emplace(csv_.cell(id_column_), report_.launches.size());
      if (is_new) start_launch();
      if (launch->second + 1 != report_.launches.size()) {
        csv_.fail_here("launch " + launch->first + " comes up again: sort the rows by ID");
      }
      if (csv_.cell(names.label).empty()) continue;  // the advice of a rule
      add_reading(metric_of_row(names), csv_.cell(value));
    }
  }

  /// Each kernel's rows become one launch, with the readings that its invocations roll up to.
  void read_summary(std::size_t invocations) {
    const NameColumns names(csv_);
    const std::size_t least = csv_.required_column("Minimum");
    const std::size_t greatest = csv_.required_column("Maximum");
    const std::size_t mean = csv_.required_column("Average");
    const std::vector<std::size_t> keys = summary_keys();
    std::unordered_map<std::string, std::size_t> launch_of_key;
    while (!has_decimal_comma_ && csv_.next_row()) {
      require_cells(std::max({names.label, names.unit, least, greatest, mean}) + 1);
      refuse_more_cells();  // as ncu 2026.1 writes a summary with --print-details all
      if (domain_column_ && csv_.cell(*domain_column_) != kDefaultDomain) continue;
      std::string key;
      for (const std::size_t i : keys) key += concat(csv_.cell(i), "\n");
      const auto [launch, is_new] = launch_of_key.emplace(key, report_.launches.size());
      if (is_new) start_summary(invocations);
      if (launch->second + 1 != report_.launches.size())
        csv_.fail_here("this kernel comes up again: sort the rows by kernel");
      if (csv_.cell(names.label).empty()) continue;
      const MetricColumn column = metric_of_row(names);
      const Rollup rollup = report_.metrics[column.metric].rollup;
      std::string_view text = csv_.cell(rollup == Rollup::kMin   ? least
                                        : rollup == Rollup::kMax ? greatest
                                                                 : mean);
      if (text.empty()) text = csv_.cell(mean);
      add_reading(column, text, rollup == Rollup::kSum ? report_.launches.back().invocations : 1);
    }
  }

  /// The columns that tell a summary's kernels apart.
  std::vector<std::size_t> summary_keys() const {
    constexpr std::string_view kKeys[] = {"host name",   "process id", "device",
                                          "kernel name", "block size", "grid size"};
    std::vector<std::size_t> keys;
    for (std::size_t i = 0; i < csv_.header().size(); ++i) {
      const std::string name = lower_case(csv_.header()[i]);
      if (i == stack_column_ || std::ranges::count(kKeys, name) > 0) keys.push_back(i);
    }
    return keys;
  }

  void start_summary(std::size_t column) {
    const double count = to_number(parse_grouped(csv_.cell(column), point_));
    if (!(count >= 1 && count <= UINT32_MAX && count == std::floor(count)))
      csv_.fail_here(quote(csv_.cell(column)) + " is not a number of invocations");
    start_launch();
    report_.launches.back().invocations = static_cast<std::uint32_t>(count);
  }

  CsvReader csv_;
  Report report_;
  char point_;
  bool has_decimal_comma_ = false;
  std::size_t id_column_ = 0;
  std::size_t kernel_column_ = 0;
  std::optional<std::size_t> stack_column_;
  std::optional<std::size_t> invocations_column_;  // of a summary
  std::optional<std::size_t> domain_column_;       // of one for each NVTX stack
  std::optional<std::size_t> grid_column_;
  std::optional<std::size_t> block_column_;
  std::unordered_map<std::string, std::uint32_t> metric_of_name_;
  std::unordered_map<std::string, MetricColumn> metric_of_cells_;
  std::unordered_map<std::uint32_t, int> occurrences_;  // of labels, in this launch
};

}  // namespace

Report read_ncu_csv(std::string_view text, const std::string& file, const SharedPool& pool) {
  // ncu follows the locale. One number that only a decimal comma explains settles it for the file.
  for (char point = '.';; point = ',') {
    if (auto report = ExportReader(text, file, pool, point).read()) return std::move(*report);
  }
}

}  // namespace harrow::profile
