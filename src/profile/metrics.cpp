#include "profile/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "profile/text.hpp"

namespace harrow::profile {
namespace {

using Words = std::initializer_list<std::string_view>;

bool contains_any(std::string_view text, Words parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, Words starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

/// `dram__bytes.sum.per_second` is a counter, how its hardware units were combined, and a suffix.
struct CounterName {
  explicit CounterName(std::string_view name) {
    const std::vector<std::string_view> parts = split(name, '.');
    auto part = std::ranges::find_if(parts, [](auto each) { return contains(each, "__"); });
    if (part == parts.end()) part = parts.begin();
    counter = *part++;
    if (part != parts.end() &&
        (*part == "sum" || *part == "avg" || *part == "min" || *part == "max")) {
      operation = *part++;
    }
    if (part != parts.end()) suffix = *part;
  }

  std::string_view counter;
  std::string_view operation;
  std::string_view suffix;
};

/// The first entry that is part of a counter's name gives its unit.
constexpr std::pair<std::string_view, std::string_view> kUnits[] = {
    {"device__attribute_", ""},
    {"_pct", "%"},
    {"time_duration", "ns"},
    {"_interval_time", "ns"},
    {"launch__registers_per_thread", "register/thread"},
    {"launch__shared_mem_per_block", "byte/block"},
    {"launch__shared_mem_config", "byte"},
    {"launch__occupancy_limit_", "block"},
    {"launch__block_dim_", "block"},
    {"launch__thread_count", "thread"},
    {"launch__sm_count", "SM"},
    {"launch__", ""},
    {"_per_opcode", ""},
    {"_per_inst_executed", ""},
    {"bytes_per_sector", "byte/sector"},
    {"_bytes", "byte"},
    {"_sectors", "sector"},
    {"lts__t_requests", "request"},
    {"average_warps_issue_stalled", "inst"},
    {"_warp_latency", "cycle"},
    {"_cycles", "cycle"},
    {"_writeback_active", "cycle"},
    {"_branch_targets", "branches"},
    {"inst_executed", "inst"},
    {"inst_issued", "inst"},
    {"_warps", "warp"},
    {"_passes", "pass"}};

std::string unit_of(const CounterName& name) {
  if (name.suffix.starts_with("pct")) return "%";
  const auto* const found = std::ranges::find_if(
      kUnits, [&](const auto& entry) { return contains(name.counter, entry.first); });
  if (found == std::end(kUnits) || found->second.empty()) return "";
  const std::string_view unit = found->second;
  if (name.suffix == "per_second") return unit == "cycle" ? "hz" : concat(unit, "/s");
  const bool is_per_cycle = starts_with_any(name.suffix, {"per_cycle", "peak_sustained"});
  return concat(unit, is_per_cycle && unit != "warp" ? "/cycle" : "");
}

Rollup rollup_of(const CounterName& name) {
  // Rates, ratios and percentages, however the units of one launch were combined.
  if (!name.suffix.empty()) return Rollup::kMean;
  if (name.operation == "min") return Rollup::kMin;
  if (name.operation == "max") return Rollup::kMax;
  if (!name.operation.empty()) return Rollup::kSum;
  if (starts_with_any(name.counter,
                      {"device__", "nvlink__", "numa__", "c2clink__", "profiler__"}) ||
      name.counter.ends_with("_id") || name.counter.ends_with("_pcs")) {
    return Rollup::kSame;
  }
  // Counters from the source view have no operation in their names.
  const bool is_count =
      contains_any(name.counter, {"inst_executed", "pcsamp_warps", "_sectors", "sample_count",
                                  "_wavefronts", "_requests", "_branch_targets"});
  return is_count && !name.counter.ends_with("_x2") ? Rollup::kSum : Rollup::kMean;
}

Metric of_launches(std::string_view name, std::string unit, Rollup rollup) {
  // A launch's configuration describes one kernel. Its mean over several kernels says nothing.
  const bool is_local = rollup == Rollup::kSame || name.starts_with("launch__");
  return {std::string(name), "", std::move(unit), rollup,
          is_local ? Scope::kLocal : Scope::kExclusive};
}

Value sum(const Value& left, const Value& right) {
  const auto* first = std::get_if<std::int64_t>(&left);
  const auto* second = std::get_if<std::int64_t>(&right);
  std::int64_t total = 0;
  if (first && second && !__builtin_add_overflow(*first, *second, &total)) return total;
  return to_number(left) + to_number(right);
}

}  // namespace

Metric describe_counter(std::string_view name) {
  if (starts_with_any(name, {"breakdown:", "group:"})) return {std::string(name)};
  const CounterName parts(name);
  return of_launches(name, unit_of(parts), rollup_of(parts));
}

Metric describe_label(std::string_view label, std::string_view unit) {
  const bool is_count = unit == "byte" || unit == "cycle" || unit == "inst" || unit == "ns" ||
                        unit == "sector" || unit == "request";
  const bool is_setting = contains_any(label, {" Per ", "Size"});
  return of_launches(label, std::string(unit),
                     is_count && !is_setting ? Rollup::kSum : Rollup::kMean);
}

Metric describe_attribute(std::string_view name) {
  Metric metric{std::string(name)};
  // Caliper puts each operation that it applied in front of the name, the last one first.
  if (name.starts_with("min#")) {
    metric.rollup = Rollup::kMin;
  } else if (name.starts_with("max#")) {
    metric.rollup = Rollup::kMax;
  } else if (starts_with_any(name, {"avg#", "ratio#", "inclusive_ratio#", "variance#"})) {
    metric.rollup = Rollup::kMean;
  } else if (starts_with_any(name, {"any#", "iteration#"}) || name.ends_with(".id") ||
             contains_any(name,
                          {".slot", ".start", ".endtime", ".snapshot", ".offset", "timestamp"})) {
    metric.rollup = Rollup::kSame;
  } else if (contains_any(name, {"max#", "min#", "any#"}) || name == kStageCalls ||
             name == kStageBytes || name == kStageRows) {
    metric.rollup = Rollup::kSum;
  } else {
    metric.rollup = Rollup::kSum;
    const bool is_inclusive = contains_any(name, {"inclusive", "iscale#", "ipercent_total#"});
    metric.scope = is_inclusive ? Scope::kInclusive : Scope::kExclusive;
  }
  if (contains(name, "time.duration.ns") && !contains(name, "scale#")) metric.unit = "ns";
  return metric;
}

bool is_time(const Metric& metric) {
  return metric.unit == "sec" || metric.unit == "ns" || contains(metric.name, ".duration");
}

void Accumulator::add(Rollup rollup, const Value& more, double more_weight) {
  // A launch that took no time still counts, if there are no others.
  constexpr double kLeastWeight = 1e-12;
  if (!(more_weight > kLeastWeight)) more_weight = kLeastWeight;
  if (!is_used()) {
    *this = {more, more_weight};
    return;
  }
  if (rollup == Rollup::kSame || std::holds_alternative<const std::string*>(more) ||
      std::holds_alternative<const std::string*>(value) || !has_value(value)) {
    if (value != more) value = {};
    return;
  }
  if (rollup == Rollup::kSum) {
    value = sum(value, more);
    return;
  }
  // A ratio is NaN where a launch did none of what it measures, so the other launches decide.
  const double old = to_number(value);
  const double next = to_number(more);
  if (std::isnan(next)) return;
  if (std::isnan(old)) {
    *this = {more, more_weight};
  } else if (rollup == Rollup::kMean) {
    if (next != old) value = (old * weight + next * more_weight) / (weight + more_weight);
    weight += more_weight;
  } else if (rollup == Rollup::kMin ? next < old : next > old) {
    value = more;
  }
}

}  // namespace harrow::profile
