#include <algorithm>

#include "profile/analysis/measures.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

bool remove_ending(std::string_view& text, std::string_view ending) {
  if (!text.ends_with(ending)) return false;
  text = trim(text.substr(0, text.size() - ending.size()));
  return true;
}

Measure in_scope(const Metric& metric, std::optional<Scope> scope) {
  return {metric, scope && metric.scope != Scope::kLocal && metric.scope != scope};
}

/// Lower is more telling. Nothing for what is no time, or only that of single calls.
std::optional<int> rank_as_time(const Metric& metric) {
  if (!is_time(metric) || metric.rollup == Rollup::kSame) return std::nullopt;
  const bool is_of_totals = contains(metric.name, "#sum#");
  if (metric.rollup == Rollup::kMean && is_of_totals) return 0;
  if (metric.scope != Scope::kLocal) return metric.name.starts_with("timeseries") ? 3 : 1;
  return is_of_totals ? std::optional(2) : std::nullopt;
}

}  // namespace

std::string Measure::suffix() const {
  std::string text;
  if (is_derived) text = metric.scope == Scope::kExclusive ? " (inc)" : " (exc)";
  if (over_ranks != OverRanks::kMean) text += over_ranks == OverRanks::kMin ? " (min)" : " (max)";
  return text;
}

Catalog::Catalog(const std::vector<std::shared_ptr<const Run>>& runs) {
  for (const auto& run : runs) {
    for (const Series& series : run->series) {
      const auto [place, is_new] = index_.try_emplace(series.metric.name, entries_.size());
      if (is_new) entries_.push_back({&series.metric, series.is_from_report});
      if (run->ranks.size() > 1 && !series.is_from_report &&
          series.metric.rollup != Rollup::kSame) {
        entries_[place->second].has_ranks = true;
      }
    }
  }
}

void Catalog::add_named(std::string_view name, std::vector<Measure>& measures) const {
  OverRanks over_ranks = OverRanks::kMean;
  std::optional<Scope> scope;
  const auto is_called = [&](const Entry& entry) {
    return matches_wildcards(name, entry.metric->name) ||
           (!entry.metric->alias.empty() && matches_wildcards(name, entry.metric->alias));
  };
  // An alias may itself end in what looks like a suffix. Of two scopes, the last counts.
  while (std::ranges::none_of(entries_, is_called)) {
    if (remove_ending(name, "(min)")) {
      over_ranks = OverRanks::kMin;
    } else if (remove_ending(name, "(max)")) {
      over_ranks = OverRanks::kMax;
    } else if (remove_ending(name, "(inc)")) {
      scope = scope.value_or(Scope::kInclusive);
    } else if (remove_ending(name, "(exc)")) {
      scope = scope.value_or(Scope::kExclusive);
    } else {
      std::vector<std::string> some;
      for (const Measure& measure : leading()) some.push_back(quote(measure.title()));
      fail("no metric is called ", quote(name), "; there are ", entries_.size(),
           some.empty() ? "" : ", such as ", join(some, ", "));
    }
  }
  for (const Entry& entry : entries_) {
    if (!is_called(entry)) continue;
    measures.push_back(in_scope(*entry.metric, scope));
    measures.back().over_ranks = over_ranks;
  }
}

std::vector<Measure> Catalog::named(const MetricNames& names) const {
  std::vector<Measure> measures;
  if (entries_.empty()) return measures;
  for (const std::string& name : names) add_named(trim(name), measures);
  std::unordered_set<std::string> seen;
  std::erase_if(measures, [&](const Measure& each) { return !seen.insert(each.name()).second; });
  return measures;
}

std::vector<Measure> Catalog::all() const {
  std::vector<Measure> measures;
  for (const Entry& entry : entries_) {
    for (const bool is_derived : {false, true}) {
      if (is_derived && entry.metric->scope == Scope::kLocal) continue;
      measures.push_back({*entry.metric, is_derived});
      if (!entry.has_ranks) continue;
      measures.push_back({*entry.metric, is_derived, OverRanks::kMin});
      measures.push_back({*entry.metric, is_derived, OverRanks::kMax});
    }
  }
  return measures;
}

std::vector<Measure> Catalog::leading_times() const {
  constexpr std::size_t kMostTimes = 4;
  std::vector<Measure> times;
  for (int rank = 0; rank <= 3; ++rank) {
    for (const Entry& entry : entries_) {
      if (entry.is_from_report || rank_as_time(*entry.metric) != rank) continue;
      times.push_back(in_scope(*entry.metric, Scope::kInclusive));
      if (times.size() > 1 || !entry.has_ranks) continue;
      times.push_back({times[0].metric, times[0].is_derived, OverRanks::kMin});
      times.push_back({times[0].metric, times[0].is_derived, OverRanks::kMax});
    }
  }
  if (times.size() > kMostTimes) times.resize(kMostTimes);
  if (times.size() == 1 && times[0].metric.scope != Scope::kLocal) {
    times.push_back(in_scope(times[0].metric, Scope::kExclusive));
  }
  return times;
}

std::vector<Measure> Catalog::leading() const {
  std::vector<Measure> measures = leading_times();
  for (const std::string_view name : {kStageCalls, kStageRows, kStageRowShare, kStageBytes,
                                      kDuration, kLaunchCount, kBandwidth, kPeakShare, kFlopRate}) {
    const auto found = index_.find(name);
    if (found == index_.end()) continue;
    measures.push_back(in_scope(*entries_[found->second].metric, Scope::kInclusive));
  }
  constexpr std::size_t kOthersShown = 4;
  if (measures.size() > 1) return measures;
  for (const Entry& entry : entries_) {
    const Metric& metric = *entry.metric;
    const bool is_shown = !measures.empty() && measures[0].metric.name == metric.name;
    if (is_shown || metric.rollup == Rollup::kSame || measures.size() == kOthersShown) continue;
    measures.push_back(in_scope(metric, Scope::kInclusive));
  }
  return measures;
}

std::vector<Measure> Catalog::named_or_first(const MetricNames& names) const {
  std::vector<Measure> measures = named_or_leading(names);
  if (names.empty() && !measures.empty()) measures.resize(1);
  return measures;
}

Measure Catalog::one(const std::string& name) const {
  const auto measures = named_or_first(name.empty() ? MetricNames{} : MetricNames{name});
  if (measures.size() != 1)
    fail(quote(name), " fits ", measures.size(), " metrics, and one is needed");
  return measures[0];
}

MetricNames Ensemble::leading_metrics() const {
  MetricNames names;
  for (const Measure& measure : Catalog(runs_).leading()) names.push_back(measure.name());
  return names;
}

}  // namespace harrow::profile
