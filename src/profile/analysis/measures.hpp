// A measure is a metric, seen inclusively or exclusively, and combined over the ranks in one way.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "harrow/profile/ensemble.hpp"
#include "profile/metrics.hpp"

namespace harrow::profile {

enum class OverRanks : std::uint8_t { kMean, kMin, kMax };

struct Measure {
  Metric metric;
  /// Whether it is carried up the tree if recorded as exclusive, or down if as inclusive.
  bool is_derived = false;
  OverRanks over_ranks = OverRanks::kMean;

  /// As `MetricNames` spells it: `time.duration (inc) (max)`.
  std::string name() const { return metric.name + suffix(); }
  std::string title() const {
    return (metric.alias.empty() ? metric.name : metric.alias) + suffix();
  }
  std::string suffix() const;
};

/// The measures that a set of runs has.
class Catalog {
 public:
  explicit Catalog(const std::vector<std::shared_ptr<const Run>>& runs);

  /// Throws if a name fits nothing.
  std::vector<Measure> named(const MetricNames& names) const;
  std::vector<Measure> all() const;
  /// The few that a first look needs, the most telling first: times, and what the counters sum up
  /// to.
  std::vector<Measure> leading() const;

  std::vector<Measure> named_or_all(const MetricNames& names) const {
    return names.empty() ? all() : named(names);
  }
  std::vector<Measure> named_or_leading(const MetricNames& names) const {
    return names.empty() ? leading() : named(names);
  }
  std::vector<Measure> named_or_first(const MetricNames& names) const;
  /// Throws unless the name fits exactly one. An empty name is the first leading one.
  Measure one(const std::string& name) const;

 private:
  struct Entry {
    const Metric* metric;
    bool is_from_report;
    bool has_ranks = false;
  };

  void add_named(std::string_view name, std::vector<Measure>& measures) const;
  std::vector<Measure> leading_times() const;

  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, std::size_t> index_;
};

struct NodeValue {
  NodeId node;
  Value value;
};

/// Computes measures of one run.
class Evaluator {
 public:
  explicit Evaluator(const Run& run);

  /// From now on these stand for the run's own series.
  void use(const std::vector<Series>& series);

  /// For the nodes that have a value, in no particular order.
  std::vector<NodeValue> operator()(const Measure& measure);

 private:
  /// A node's value in each way of `OverRanks`.
  struct Combined {
    NodeId node;
    std::array<Accumulator, 3> ways;
  };

  std::vector<Combined> combine(const Series& series, bool is_derived);
  void add_rank(const Metric& metric, NodeId node, const Value& value);
  void derive_rank(const Metric& metric, std::span<const Sample* const> samples);

  const Run& run_;
  std::unordered_map<std::string_view, const Series*> series_;
  std::map<std::pair<const Series*, bool>, std::vector<Combined>> known_;
  std::vector<Combined> combined_;
  // By node, and empty between calls.
  std::vector<std::uint32_t> combined_count_;  // when the node's entry was the last
  std::vector<Accumulator> own_;
  std::vector<Accumulator> below_;
  std::vector<std::uint8_t> is_reached_;
};

/// The launches on each node of a run, in order.
struct Placement {
  explicit Placement(const Run& run);

  std::vector<std::vector<std::uint32_t>> launches;
  std::vector<bool> is_inexact;
};

/// Each launch's match.
std::vector<const Match*> matches_by_launch(const Run& run);

/// The selected nodes, depth first. The root is among them only if it has records of its own.
std::vector<NodeId> listed_nodes(const Ensemble& runs, const Run& run);

/// A node's path and name, in words.
std::string place_of(const CallTree& tree, NodeId id);

/// Calls `visit` for each of a run's loop iterations in order, with an evaluator for it alone.
void for_each_iteration(const Run& run, const std::function<void(std::int64_t, Evaluator&)>& visit);

struct ListedReport {
  std::size_t position;  ///< of its run
  const Report* report;
  std::vector<std::uint32_t> launches;
  std::vector<bool> is_wanted;  ///< for each of its metrics
};

/// The launches on the selected nodes, and the counters that the names fit. No names means all.
std::vector<ListedReport> listed_launches(const Ensemble& runs, const MetricNames& metrics);

}  // namespace harrow::profile
