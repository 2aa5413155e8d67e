// Runs the chosen kernels over a column on a device, and leaves the match table there.
#pragma once

#include <functional>
#include <optional>

#include "regex/cuda/launch/stream.hpp"
#include "regex/meta/choice.hpp"

namespace harrow::regex::cuda {

/// A column whose offsets have been checked.
struct SurveyedRows : Rows {
  std::uint32_t longest;

  std::uint64_t text_bytes() const { return end - begin; }
  std::uint64_t mean_bytes() const { return text_bytes() / std::max(count, 1U); }
};

struct DeviceMatches {
  DeviceBuffer<std::uint32_t> counts;
  DeviceBuffer<std::uint64_t> first;
  DeviceBuffer<std::uint32_t> row_of;
  DeviceBuffer<std::uint32_t> spans;
  DeviceBuffer<std::uint32_t> members;
  Matches view;

  /// Makes a slot for each row.
  void allocate_by_row(const Stream& stream, std::uint32_t rows);
  /// Makes a slot for each match that the counts tell of.
  void allocate_by_match(const Stream& stream, std::uint32_t rows);
};

/// Lists the items that launches push to it.
class ItemList {
 public:
  ItemList(const Stream& stream, std::uint32_t capacity)
      : list_(stream.allocate<std::uint32_t>(capacity)), count_(stream.filled<std::uint32_t>(1)) {}

  Queue queue() const { return {list_.data(), count_.data()}; }
  /// Waits for the launches.
  Items items(const Stream& stream) const { return {list_.data(), stream.read(count_.data())}; }

 private:
  DeviceBuffer<std::uint32_t> list_;
  DeviceBuffer<std::uint32_t> count_;
};

using PlanScratch = std::function<std::optional<ScratchLaunch>(
    Items, const std::optional<ScratchLaunch>& outgrown)>;
using LaunchWithScratch =
    std::function<void(const Search&, const ScratchLaunch&, std::uint32_t* global_scratch,
                       std::uint32_t* first_row_out_of_steps)>;

/// Launches again with more scratch for the items that a launch defers, until none is left. Throws
/// `RowError`.
void with_growing_scratch(const Stream& stream, Search search, bool items_are_slots,
                          const PlanScratch& plan, const LaunchWithScratch& run);

/// One choice's kernels on one stream. Each table is uploaded when it is first needed.
class DeviceSearch {
 public:
  DeviceSearch(const Stream& stream, const Choice& choice)
      : stream_(stream),
        planner_(stream.planner()),
        choice_(choice),
        plan_(*choice.plan),
        uploads_(stream) {}

  /// Throws `RowError` for a row that the backtracker cannot finish.
  DeviceMatches run(const SurveyedRows& rows);

 private:
  void run_pass(Search search);
  void find_all_spans(Search search, DeviceMatches& matches);
  void find_stray_marks();
  /// Backtracks the rows with a stray mark, and returns the others.
  ItemList run_stray_rows(Search search, const std::uint32_t* has_stray);
  /// Returns whether rows may have been deferred.
  bool run_literal_scan(const Search& search);
  void run_steps(const Search& search);
  void run_dfa(const Search& search);
  void finish_matches(const Search& search);
  /// The counters or the backtracker, which leave no row.
  void run_last_resort(const Search& search, MatcherId matcher);
  void run_counters(const Search& search, std::uint64_t mean_bytes);
  void run_backtracker(const Search& search, std::uint64_t mean_bytes, bool retraces);
  template <class Launch, class LaunchLong>
  void run_short_and_long(const Search& search, std::uint32_t threshold, Launch launch,
                          LaunchLong launch_long);

  Workload workload(Items items) const;
  KnownStarts starts() const;
  const Classes& classes();
  const Dfa& dfa(DenseKind kind);
  const StepProgram& step_program();
  const std::uint32_t* groups();

  const Stream& stream_;
  const LaunchPlanner& planner_;
  const Choice& choice_;
  const Plan& plan_;
  Uploads uploads_;
  SurveyedRows rows_{};
  bool has_unfinished_matches_ = false;
  std::optional<DeviceBuffer<std::uint32_t>> has_stray_;  // by row, if any row has
  std::optional<Classes> classes_;
  const WindowNeedle* needles_ = nullptr;
  std::optional<Symbols> symbols_;
  std::array<std::optional<Dfa>, 3> dfas_;
  std::optional<StepProgram> step_program_;
  std::optional<CounterMachine> counter_machine_;
  std::optional<Machine> machine_;
  const std::uint32_t* groups_ = nullptr;
};

}  // namespace harrow::regex::cuda
