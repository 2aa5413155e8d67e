// Turns Caliper's records, in either format, into a run's series. Records of the same path and
// rank, such as those of successive time steps, are combined as they come.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "profile/metrics.hpp"
#include "profile/text.hpp"

namespace harrow::profile {

inline constexpr std::uint32_t kNone = ~0U;

inline bool names_kernel(std::string_view attribute) {
  return attribute == "cupti.kernel.name" || attribute == "rocm.kernel.name";
}

/// Numbers the pairs of a node and a rank in the order that they first come up.
class Places {
 public:
  std::uint32_t operator()(NodeId node, std::uint32_t rank) {
    if (node >= of_node_.size()) of_node_.resize(2 * std::size_t{node} + 1);
    // Sorted by rank. Files give ranks in the same order for each node, so a new one goes last.
    std::vector<Place>& places = of_node_[node];
    auto place = places.end();
    if (!places.empty() && rank <= places.back().rank) {
      place = std::ranges::lower_bound(places, rank, {}, &Place::rank);
      if (place->rank == rank) return place->number;
    }
    return places.insert(place, {rank, count_++})->number;
  }

 private:
  struct Place {
    std::uint32_t rank;
    std::uint32_t number;
  };

  std::vector<std::vector<Place>> of_node_;
  std::uint32_t count_ = 0;
};

class RunBuilder {
 public:
  explicit RunBuilder(Run& run) : run_(run) {}

  bool has_records() const { return !index_of_rank_.empty(); }

  std::uint32_t series_of(const Metric& metric) {
    const auto [entry, is_new] = series_of_name_.emplace(metric.name, run_.series.size());
    if (is_new) {
      run_.series.push_back({metric});
      states_.push_back({.iteration_priority = iteration_priority(metric.name)});
    }
    return entry->second;
  }

  /// The last value that a record gives a metric counts.
  void set(std::uint32_t series, const Value& value) {
    SeriesState& state = states_[series];
    if (state.last_record != record_number_) series_in_record_.push_back(series);
    state.last_record = record_number_;
    state.value = value;
  }

  /// `count` is how many snapshots the record stands for.
  void end_record(NodeId node, std::int32_t mpi_rank, double count) {
    const std::uint32_t rank =
        index_of_rank_.try_emplace(mpi_rank, index_of_rank_.size()).first->second;
    const std::uint32_t place = places_(node, rank);
    const std::optional<std::int64_t> iteration = record_iteration();
    for (const std::uint32_t series : series_in_record_) {
      std::vector<Sample>& samples = run_.series[series].samples;
      std::uint32_t& index = sample_index(series, place);
      if (index == kNone) {
        index = static_cast<std::uint32_t>(samples.size());
        samples.push_back({node, rank});
      }
      const Value& value = states_[series].value;
      add_to(samples[index], run_.series[series].metric.rollup, value, count);
      if (iteration) run_.iterations.push_back({*iteration, series, {node, rank, value, count}});
    }
    ++record_number_;
    series_in_record_.clear();
  }

  void finish() {
    run_.ranks.resize(std::max<std::size_t>(1, index_of_rank_.size()));
    for (const auto& [rank, index] : index_of_rank_) run_.ranks[index] = rank;
  }

 private:
  struct SeriesState {
    std::vector<std::uint32_t> sample_of_place;  // see `sample_index`
    std::size_t last_record = 0;
    Value value;
    int iteration_priority = 0;
  };

  /// The loop monitor names a block by its first iteration, and so does Spot. A record at the
  /// block's end also has the loop's own counter, which then does not count.
  static int iteration_priority(std::string_view name) {
    if (name == "loop.start_iteration" || name == "block") return 2;
    return name.starts_with("iteration#") ? 1 : 0;
  }

  std::optional<std::int64_t> record_iteration() const {
    std::optional<std::int64_t> iteration;
    int priority = 0;
    for (const std::uint32_t series : series_in_record_) {
      const SeriesState& state = states_[series];
      if (state.iteration_priority <= priority) continue;
      const double number = to_number(state.value);
      if (!(number >= 0 && number < 0x1p62)) continue;  // before the loop it is -1
      iteration = static_cast<std::int64_t>(number);
      priority = state.iteration_priority;
    }
    return iteration;
  }

  /// The first few series have a table over all places. Any number more cost only what they hold.
  std::uint32_t& sample_index(std::uint32_t series, std::uint32_t place) {
    if (series >= kSeriesWithTables) {
      return other_samples_.try_emplace(std::uint64_t{series} << 32 | place, kNone).first->second;
    }
    std::vector<std::uint32_t>& table = states_[series].sample_of_place;
    if (place >= table.size()) table.resize(2 * std::size_t{place} + 1, kNone);
    return table[place];
  }

  static constexpr std::uint32_t kSeriesWithTables = 64;

  Run& run_;
  std::size_t record_number_ = 1;
  std::unordered_map<std::int32_t, std::uint32_t> index_of_rank_;
  std::unordered_map<std::string, std::uint32_t> series_of_name_;
  std::vector<SeriesState> states_;
  std::vector<std::uint32_t> series_in_record_;
  Places places_;
  std::unordered_map<std::uint64_t, std::uint32_t> other_samples_;
};

}  // namespace harrow::profile
