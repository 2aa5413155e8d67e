// Counters over a node's launches, and the rates that a roofline needs.
#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "profile/join/join.hpp"
#include "profile/metrics.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

constexpr double kMissing = NAN;

double first_known(std::initializer_list<double> choices) {
  const auto* known = std::ranges::find_if(choices, [](double x) { return std::isfinite(x); });
  return known == choices.end() ? kMissing : *known;
}

/// As Nsight Compute's roofline counts them. Every instruction in half precision, and each whose
/// name ends in 2, works on a pair of values.
constexpr std::pair<std::string_view, int> kFlopsByInstruction[] = {
    {"dadd", 1}, {"dmul", 1}, {"dfma", 2}, {"fadd", 1},  {"fmul", 1},  {"ffma", 2},
    {"hadd", 2}, {"hmul", 2}, {"hfma", 4}, {"fadd2", 2}, {"fmul2", 2}, {"ffma2", 4}};

/// One launch's counters at a time. What a report lacks is NaN, and so is all that needs it.
class Throughput {
 public:
  explicit Throughput(const Report& report) : values_(report.metrics.size(), kMissing) {
    for (const Metric& metric : report.metrics) index_.emplace(metric.name, index_.size());
    for (const auto& [instruction, operations] : kFlopsByInstruction) {
      const std::string counter =
          concat("__sass_thread_inst_executed_op_", instruction, "_pred_on");
      flop_counters_.push_back({concat("sm", counter, ".sum"), concat("smsp", counter, ".sum"),
                                concat("smsp", counter, ".sum.per_cycle_elapsed"),
                                concat("derived__smsp", counter, "_x", operations),
                                static_cast<double>(operations)});
    }
  }

  void look_at(const Launch& launch) {
    if (launch_ != nullptr) {
      for (const Reading& reading : launch_->readings) values_[reading.metric] = kMissing;
    }
    launch_ = &launch;
    for (const Reading& reading : launch.readings)
      values_[reading.metric] = to_number(reading.value);
  }

  double seconds() const { return get(kDuration) * 1e-9; }

  double bandwidth() const {
    return first_known(
        {get("dram__bytes.sum.per_second"), get("dram__bytes.sum") / seconds(),
         (get("dram__bytes_read.sum") + get("dram__bytes_write.sum")) / seconds(),
         get("dram__bytes_read.sum.per_second") + get("dram__bytes_write.sum.per_second")});
  }

  double flop_rate() const {
    double total = kMissing;
    for (const FlopCounter& counter : flop_counters_) {
      const double rate =
          first_known({get(counter.of_sm) / seconds(), get(counter.of_partition) / seconds(),
                       get(counter.per_cycle) * clock_rate(),
                       get(counter.flops_per_cycle) / counter.operations * clock_rate()});
      if (!std::isnan(rate)) total = first_known({total, 0}) + counter.operations * rate;
    }
    return total;
  }

  double peak_bandwidth() const {
    // The memory clock is in kHz, the bus is in bits, and there are two transfers a cycle.
    return first_known(
        {get("dram__bytes.sum.peak_sustained") * get("dram__cycles_elapsed.avg.per_second"),
         get("device__attribute_memory_clock_rate") * 1e3 *
             get("device__attribute_global_memory_bus_width") / 8 * 2});
  }

  /// In single precision.
  double peak_flop_rate() const {
    return 2 * get("sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained") *
           clock_rate();
  }

 private:
  struct FlopCounter {
    std::string of_sm;
    std::string of_partition;
    std::string per_cycle;
    std::string flops_per_cycle;
    double operations;
  };

  double get(std::string_view name) const {
    const auto found = index_.find(name);
    return found == index_.end() ? kMissing : values_[found->second];
  }

  double clock_rate() const {
    return first_known(
        {get("smsp__cycles_elapsed.avg.per_second"), get("sm__cycles_elapsed.avg.per_second")});
  }

  std::unordered_map<std::string_view, std::size_t> index_;
  std::vector<FlopCounter> flop_counters_;
  std::vector<double> values_;
  const Launch* launch_ = nullptr;
};

void raise(std::optional<double>& peak, double more) {
  if (std::isfinite(more) && more > peak.value_or(0)) peak = more;
}

Metric rate_metric(std::string_view name, const char* alias, const char* unit, Scope scope) {
  return {std::string(name), alias, unit, Rollup::kMean, scope};
}

/// Launches come node by node, so a node's sample is always the last.
void add_to(Series& series, NodeId node, const Value& value, double weight) {
  if (series.samples.empty() || series.samples.back().node != node)
    series.samples.push_back({node});
  add_to(series.samples.back(), series.metric.rollup, value, weight);
}

const Series* find_series(const Run& run, std::string_view name) {
  for (const Series& series : run.series) {
    if (series.metric.name == name) return &series;
  }
  return nullptr;
}

void add_stage_bandwidth(Run& run) {
  const Series* bytes = find_series(run, kStageBytes);
  const Series* seconds = find_series(run, kStageTime);
  if (bytes == nullptr || seconds == nullptr) return;
  std::map<std::pair<NodeId, std::uint32_t>, double> times;
  for (const Sample& sample : seconds->samples)
    times[{sample.node, sample.rank}] = to_number(sample.value);
  Series bandwidth{rate_metric(kBandwidth, "bandwidth", "byte/s", Scope::kLocal)};
  for (const Sample& sample : bytes->samples) {
    const double time = times[{sample.node, sample.rank}];
    const double rate = to_number(sample.value) / time;
    if (time > 0 && rate > 0) bandwidth.samples.push_back({sample.node, sample.rank, rate, time});
  }
  // The counters' bandwidth is on kernels, which are other nodes than stages.
  for (Series& series : run.series) {
    if (series.metric.name != kBandwidth) continue;
    series.metric.scope = Scope::kLocal;
    series.samples.insert(series.samples.end(), bandwidth.samples.begin(), bandwidth.samples.end());
    return;
  }
  run.series.push_back(std::move(bandwidth));
}

}  // namespace

void add_counters(Run& run) {
  const Report& report = *run.report;
  std::vector<std::pair<NodeId, std::uint32_t>> placed;
  for (const Match& match : run.matches) {
    if (!match.node) continue;
    for (const std::uint32_t launch : match.launches) placed.emplace_back(*match.node, launch);
  }
  std::ranges::sort(placed);

  Series count{{std::string(kLaunchCount), "launches", "", Rollup::kSum, Scope::kExclusive}};
  Series bandwidth{rate_metric(kBandwidth, "bandwidth", "byte/s", Scope::kExclusive)};
  Series flop_rate{rate_metric(kFlopRate, "flop rate", "flop/s", Scope::kExclusive)};
  std::vector<Series> counters;
  counters.reserve(report.metrics.size());
  for (const Metric& metric : report.metrics) counters.push_back({metric});
  Throughput throughput(report);
  for (const auto& [node, index] : placed) {
    const Launch& launch = report.launches[index];
    throughput.look_at(launch);
    const double weight = first_known({throughput.seconds() * 1e9, 1.0 * launch.invocations});
    for (const auto& [metric, value] : launch.readings)
      add_to(counters[metric], node, value, weight);
    add_to(count, node, std::int64_t{launch.invocations}, weight);
    if (const double rate = throughput.bandwidth(); !std::isnan(rate))
      add_to(bandwidth, node, rate, weight);
    if (const double rate = throughput.flop_rate(); !std::isnan(rate))
      add_to(flop_rate, node, rate, weight);
    raise(run.peak_bandwidth, throughput.peak_bandwidth());
    raise(run.peak_flop_rate, throughput.peak_flop_rate());
  }
  counters.insert(counters.begin(), {std::move(count), std::move(bandwidth), std::move(flop_rate)});
  for (Series& series : counters) {
    if (series.metric.name == kDuration) series.metric.alias = "duration";
    series.is_from_report = true;
    if (!series.samples.empty()) run.series.push_back(std::move(series));
  }
}

void add_bandwidths(Run& run, std::optional<double> peak) {
  add_stage_bandwidth(run);
  if (!peak) return;
  run.peak_bandwidth = peak;
  const Series* bandwidth = find_series(run, kBandwidth);
  if (bandwidth == nullptr) {
    run.warnings.emplace_back(
        "it counts no bytes, so there is no bandwidth to compare with the peak");
    return;
  }
  Series share = *bandwidth;
  share.metric = rate_metric(kPeakShare, "of peak", "%", bandwidth->metric.scope);
  for (Sample& sample : share.samples) sample.value = 100 * to_number(sample.value) / *peak;
  run.series.push_back(std::move(share));
}

}  // namespace harrow::profile
