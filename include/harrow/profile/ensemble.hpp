// Reading profiles and reports, and asking questions of many runs at once.
// Bad input throws harrow::Error, with the file and the line or offset.
#pragma once

#include <functional>

#include "harrow/profile/run.hpp"
#include "harrow/profile/table.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::profile {

struct LoadOptions {
  /// Each is joined to the profile of the same name, else of the same folder, else in order.
  std::vector<std::string> reports;
  /// Whether a launch without a match is an error.
  bool strict = false;
  /// In bytes a second. Bandwidths are then also given as a share of it.
  std::optional<double> peak_bandwidth;
  std::size_t max_decompressed_bytes = std::size_t{1} << 30;
  /// Decodes a Parquet file, which is then taken for an `Ensemble::archive`. This library cannot.
  /// It may be called from several threads.
  std::function<Table(std::string_view bytes)> read_parquet;
};

/// The best bandwidth, in bytes a second, in what `harrow stream --csv`  printed.
double read_peak_bandwidth(const std::string& file);

/// Metrics by full name or alias, with `*` and `?` as wildcards. A name may end in ` (inc)` or
/// ` (exc)`, and then in ` (min)` or ` (max)` over the ranks in place of their mean.
using MetricNames = std::vector<std::string>;

/// How to model a metric by the size of the runs.
struct Scaling {
  std::string parameter;       ///< metadata that is a positive number, such as `mpi.world.size`
  std::optional<double> size;  ///< to predict for; by default eight times the largest
};

struct Group;
struct NodeSet;

/// Runs, and a selection of their nodes. Immutable: what is derived from it shares its runs.
class Ensemble {
 public:
  /// A file is a Caliper profile, or a report or its CSV export. A folder stands for the
  /// profiles below it, or if it has none for the reports.
  static Ensemble load(const std::vector<std::string>& files, const LoadOptions& options = {});

  explicit Ensemble(std::vector<std::shared_ptr<const Run>> runs) : runs_(std::move(runs)) {}

  const std::vector<std::shared_ptr<const Run>>& runs() const { return runs_; }
  /// The runs at these positions.
  Ensemble take(const std::vector<std::size_t>& positions) const;
  /// These runs and then the other's, with this selection of nodes.
  Ensemble followed_by(const Ensemble& other) const;
  /// The runs whose metadata meet a condition such as `variant=RAJA*` or `jobsize>=64`.
  Ensemble where(std::string_view condition) const;
  std::vector<Group> group_by(const std::vector<std::string>& keys) const;
  /// The nodes on a call path such as `Solve/**/LTimes*`, and those below them. A pattern that
  /// starts with `/` starts at the root. Inclusive values still cover the whole run.
  Ensemble select(std::string_view pattern) const;
  /// The nodes that every run has.
  Ensemble intersection() const;
  /// The nodes whose statistics meet a condition such as `mean(time)>0.5`, `p90>=2` or `cv>0.1`.
  /// Without a metric it is the first leading one.
  Ensemble having(std::string_view condition) const;
  /// Which nodes of a tree all those three have kept so far.
  std::vector<bool> selection(const CallTree& tree) const;

  /// The few metrics that a first look needs, the most telling first.
  MetricNames leading_metrics() const;

  /// A row for each run.
  Table metadata() const;
  /// A row for each node of each run. No names means every metric.
  Table nodes(const MetricNames& metrics = {}) const;
  /// A row for each launch.
  Table launches(const MetricNames& metrics = {}) const;
  Table unmatched() const;
  /// A row for each group, node and metric: its mean, median, extremes, spread and percentiles
  /// over the runs that have it. No names means the leading metrics.
  Table statistics(const MetricNames& metrics = {}, const std::vector<std::string>& group_keys = {},
                   const std::vector<double>& percentiles = {25, 75}) const;
  /// A row for each node: how two metrics go together over the runs. Either may be metadata.
  Table correlation(const std::string& first, const std::string& second) const;
  /// A row for each node and metric: its mean here, its mean in `other`, and how they differ. A
  /// metric's intervals for the ratio all hold together with 95% confidence.
  Table compare(const Ensemble& other, const MetricNames& metrics = {}) const;
  /// In words, each node whose whole interval says that `other` is slower by more than this share.
  /// No names means the first leading metric. Each side needs two runs.
  std::vector<std::string> slowdowns(const Ensemble& other, double share,
                                     const MetricNames& metrics = {}) const;
  /// A row for each group, node and metric: the law c0 + c1 * p^a * log2(p)^b that best predicts
  /// its own part, without the nodes below. No names means the first leading metric.
  Table models(const Scaling& scaling, const MetricNames& metrics = {},
               const std::vector<std::string>& group_keys = {}) const;
  /// A row for each run, loop iteration and node. No names means the leading metrics.
  Table time_series(const MetricNames& metrics = {}) const;
  /// A row for each run, with all that is known of it, whatever nodes are selected.
  Table archive() const;
  /// In words, where a launch of the one report was put, and why.
  std::string why(std::size_t launch) const;
  /// What a reader of the results should know: launches left out or matched inexactly, and such.
  std::vector<std::string> warnings() const;
  /// In words, why the runs are not repeats of one experiment, or nothing if they seem to be.
  std::optional<std::string> differences() const;

 private:
  std::vector<std::shared_ptr<const Run>> runs_;
  std::vector<std::string> patterns_;
  std::vector<std::shared_ptr<const NodeSet>> node_sets_;
};

struct Group {
  Metadata key;
  Ensemble runs;
};

}  // namespace harrow::profile
