#include "regex/cuda/launch/search.hpp"

#include "base/thread_pool.hpp"
#include "regex/cuda/launch/long_rows.hpp"
#include "regex/meta/device_choice.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex::cuda {
namespace {

/// With fewer matches than one in so many rows, the second pass visits only the rows that have any.
constexpr std::uint32_t kRowsPerSparseMatch = 6;

void allocate_spans(const Stream& stream, DeviceMatches& matches, std::uint64_t slots) {
  if (slots >= UINT32_MAX) {
    throw LimitError(
        "the column has more than 4,294,967,294 matches, the limit for one call on a device");
  }
  const std::size_t count = slots * matches.view.columns;
  matches.spans = stream.allocate<std::uint32_t>(2 * count);
  matches.view.spans =
      layout::view_of<Span, SpanLayout>(count, matches.spans.data(), matches.spans.data() + count);
  matches.view.slots = slots;
}

std::uint32_t shared_bytes(const Dfa& dfa) { return dfa.fits_in_shared ? dfa.bytes : 0; }

std::uint32_t shared_bytes(const StepProgram& program) {
  return program.fits_in_shared ? program.bytes : 0;
}

}  // namespace

void DeviceMatches::allocate_by_row(const Stream& stream, std::uint32_t rows) {
  allocate_spans(stream, *this, rows);
}

void DeviceMatches::allocate_by_match(const Stream& stream, std::uint32_t rows) {
  Offsets offsets = stream.offsets_of(counts.data(), rows);
  allocate_spans(stream, *this, offsets.total);
  first = std::move(offsets.buffer);
  row_of = stream.allocate<std::uint32_t>(offsets.total);
  view.first = first.data();
  view.row_of = row_of.data();
}

void with_growing_scratch(const Stream& stream, Search search, bool items_are_slots,
                          const PlanScratch& plan, const LaunchWithScratch& run) {
  const DeviceBuffer<std::uint32_t> out_of_steps = stream.filled<std::uint32_t>(1, 0xFF);
  std::optional<ItemList> pending;
  for (std::optional<ScratchLaunch> launch; search.items.count > 0;) {
    stop_if_interrupted();
    launch = plan(search.items, launch);
    if (!launch) {
      const std::uint32_t item = stream.read(search.items.list);
      if (search.stretches.list != nullptr)
        throw RowError(MatchError::kOutOfScratch, stream.read(search.stretches.list + item).row);
      const bool is_row = !items_are_slots || search.matches.row_of == nullptr;
      throw RowError(MatchError::kOutOfScratch,
                     is_row ? item : stream.read(search.matches.row_of + item));
    }
    const bool is_global = launch->scratch_class == ScratchClass::kGlobal;
    const auto scratch = stream.allocate<std::uint32_t>(
        is_global ? std::size_t{launch->words} * launch->threads : 0);
    ItemList deferred(stream, search.items.count);
    search.deferred = deferred.queue();
    run(search, *launch, scratch.data(), out_of_steps.data());
    search.items = deferred.items(stream);
    pending = std::move(deferred);
  }
  if (const std::uint32_t row = stream.read(out_of_steps.data()); row != UINT32_MAX) {
    throw RowError(MatchError::kOutOfSteps, row);
  }
}

DeviceMatches DeviceSearch::run(const SurveyedRows& rows) {
  const Query& query = choice_.query;
  rows_ = rows;
  has_unfinished_matches_ = false;
  if (plan_.syntax().semantics.marks != nullptr) find_stray_marks();
  DeviceMatches matches{.counts = stream_.filled<std::uint32_t>(rows.count)};
  matches.view = {.counts = matches.counts.data(),
                  .columns = static_cast<std::uint32_t>(query.groups.size() + 1)};
  Pass pass = query.wants_all() ? Pass::kCount : Pass::kPresence;
  if (query.wants_spans() && !query.wants_all()) {
    pass = Pass::kFirstSpan;
    matches.allocate_by_row(stream_, rows.count);
  }
  const Search search{
      .rows = rows, .items = {nullptr, rows.count}, .pass = pass, .matches = matches.view};
  run_pass(search);
  if (query.wants_spans() && query.wants_all()) find_all_spans(search, matches);
  if (has_unfinished_matches_)
    finish_matches({.rows = rows, .pass = pass, .matches = matches.view});
  return matches;
}

void DeviceSearch::find_all_spans(Search search, DeviceMatches& matches) {
  matches.allocate_by_match(stream_, rows_.count);
  search.pass = Pass::kAllSpans;
  search.matches = matches.view;
  if (matches.view.slots > rows_.count / kRowsPerSparseMatch) return run_pass(search);
  const ItemList matching(stream_, matches.view.slots);
  stream_.for_each(rows_.count, QueueMatchingRows{matches.view.counts, matching.queue()});
  search.items = matching.items(stream_);
  run_pass(search);
}

void DeviceSearch::find_stray_marks() {
  has_stray_ = stream_.filled<std::uint32_t>(std::size_t{rows_.count} + 1);
  stream_.for_each(rows_.text_bytes() / FindStrayMarks::kBytes + 1,
                   FindStrayMarks{rows_, classes(), has_stray_->data()});
  if (stream_.read(has_stray_->data() + rows_.count) == 0) has_stray_.reset();
}

ItemList DeviceSearch::run_stray_rows(Search search, const std::uint32_t* has_stray) {
  const ItemList stray(stream_, search.items.count);
  ItemList others(stream_, search.items.count);
  stream_.for_each(search.items.count,
                   SortOutStrayRows{search.items, has_stray, stray.queue(), others.queue()});
  search.items = stray.items(stream_);
  if (search.items.count > 0) run_last_resort(search, MatcherId::kBacktracker);
  if (search.pass != Pass::kAllSpans)
    choice_.count_rows(MatcherId::kBacktracker, search.items.count);
  return others;
}

void DeviceSearch::run_pass(Search search) {
  std::optional<ItemList> pending;
  const std::uint32_t* has_stray = has_stray_ ? has_stray_->data() : nullptr;
  for (const Pick& pick : choice_.picks) {
    // The literal scan reads every row, and takes no notice of word boundaries.
    if (pick.matcher != MatcherId::kLiteralScan && has_stray != nullptr) {
      pending = run_stray_rows(search, std::exchange(has_stray, nullptr));
      search.items = pending->items(stream_);
    }
    const std::uint32_t count = search.items.count;
    if (count == 0) return;
    if (pick.matcher == MatcherId::kLiteralScan && search.pass == Pass::kAllSpans) continue;
    stop_if_interrupted();
    const std::uint64_t bytes =
        search.items.list == nullptr ? rows_.text_bytes() : count * rows_.mean_bytes();
    const DeviceStage stage(stream_, kMatchers[index_of(pick.matcher)].name, bytes, count);
    ItemList deferred(stream_, count);
    search.deferred = deferred.queue();
    bool may_defer = true;
    switch (pick.matcher) {
      case MatcherId::kLiteralScan: may_defer = run_literal_scan(search); break;
      case MatcherId::kStepProgram: run_steps(search); break;
      case MatcherId::kDfa: run_dfa(search); break;
      default: run_last_resort(search, pick.matcher); may_defer = false;
    }
    search.items = may_defer ? deferred.items(stream_) : Items{};
    pending = std::move(deferred);
    if (search.pass != Pass::kAllSpans)
      choice_.count_rows(pick.matcher, count - search.items.count);
  }
}

Workload DeviceSearch::workload(Items items) const {
  return {items.count, rows_.mean_bytes(), items.list == nullptr};
}

bool DeviceSearch::run_literal_scan(const Search& search) {
  const LiteralPlan& literals = *plan_.literals();
  if (needles_ == nullptr) needles_ = uploads_(plan_.window_needles());
  const bool may_answer = search.pass == Pass::kPresence;
  const LiteralLaunch launch = planner_.literal_scan(workload(search.items), rows_.longest);
  stream_.launch(ScanLiterals{rows_, search.matches.counts, needles_,
                              static_cast<std::uint32_t>(literals.needle_count), may_answer,
                              launch.rows_per_group, launch.blocks_per_group},
                 launch.shape);
  if (may_answer && literals.exact && literals.needle_count == literals.literal_count) return false;
  stream_.for_each(rows_.count, QueueCandidates{search.matches.counts, search.deferred});
  return true;
}

/// The first launch sets the long rows aside for the second.
template <class Launch, class LaunchLong>
void DeviceSearch::run_short_and_long(const Search& search, std::uint32_t threshold, Launch launch,
                                      LaunchLong launch_long) {
  if (rows_.longest < threshold) return launch(Queue{});
  const ItemList long_rows(stream_, search.items.count);
  launch(long_rows.queue());
  const Items items = long_rows.items(stream_);
  if (items.count == 0) return;
  launch_long(
      items,
      Workload{items.count,
               std::min<std::uint64_t>(rows_.longest, rows_.text_bytes() / items.count), false});
}

void DeviceSearch::run_steps(const Search& search) {
  StepSearch steps{search, step_program(), plan_.facts().anchored};
  const std::uint32_t shared = shared_bytes(steps.program);
  run_short_and_long(
      search, planner_.table().long_row_bytes,
      [&](Queue long_rows) {
        const TileLaunch launch = planner_.thread_per_row(workload(search.items), shared);
        steps.tile_shape = launch.tile;
        stream_.launch(StepRows{steps, planner_.table().long_row_bytes, long_rows}, launch.shape);
      },
      [&](Items items, Workload rows) {
        steps.items = items;
        stream_.launch(StepLongRows{steps}, planner_.warp_per_row(rows, shared));
      });
}

void DeviceSearch::run_dfa(const Search& search) {
  const DenseKind kind = table_for(plan_, choice_.query);
  DfaSearch common{search, dfa(kind), kind, starts()};
  has_unfinished_matches_ |=
      common.records() && (!knows_starts(plan_) || search.matches.columns > 1);
  const std::uint32_t shared = shared_bytes(common.dfa);
  const LaunchTable& table = planner_.table();
  const auto launch_pieces = [&](const PieceLaunch& launch, Queue long_rows) {
    common.tile_shape = launch.tile;
    stream_.launch(DfaPieces{common, launch.rows_per_group, table.piece_bytes, table.guess_bytes,
                             launch.long_row_bytes, long_rows},
                   launch.shape);
  };
  // An anchored pattern often ends early, and its pieces cannot guess their starts.
  const std::optional<PieceLaunch> grouped =
      plan_.facts().anchored ? std::nullopt
                             : planner_.rows_in_pieces(workload(search.items), shared);
  run_short_and_long(
      search, grouped ? grouped->long_row_bytes : table.long_row_bytes,
      [&](Queue long_rows) {
        if (grouped) return launch_pieces(*grouped, long_rows);
        const TileLaunch launch = planner_.thread_per_row(workload(search.items), shared);
        common.tile_shape = launch.tile;
        stream_.launch(DfaRows{common, table.long_row_bytes, long_rows}, launch.shape);
      },
      [&](Items items, Workload rows) {
        common.items = items;
        launch_pieces(planner_.block_per_row(rows, shared), {});
      });
}

void DeviceSearch::finish_matches(const Search& search) {
  const std::uint32_t slots = search.matches.slots;
  const bool has_groups = search.matches.columns > 1;
  const DeviceStage stage(stream_, "finish", rows_.text_bytes(), rows_.count);
  const ItemList deferred(stream_, has_groups ? slots : 0);
  FinishMatches finish{.rows = rows_,
                       .matches = search.matches,
                       .starts = starts(),
                       .has_subroutines = plan_.facts().has_subroutines,
                       .deferred = deferred.queue()};
  if (!knows_starts(plan_)) finish.backward = dfa(DenseKind::kStarts);
  if (has_groups && steps_find_groups(plan_)) finish.program = step_program();
  const std::uint32_t shared = planner_.shared_part(finish.backward.bytes + finish.program.bytes);
  finish.fits_in_shared = shared > 0;
  const TileLaunch launch =
      planner_.thread_per_match({slots, rows_.text_bytes() / slots, true}, shared);
  finish.tile_shape = launch.tile;
  stream_.launch(finish, launch.shape);
  if (!has_groups) return;
  Search retrace = search;
  retrace.items = deferred.items(stream_);
  if (retrace.items.count > 0) run_backtracker(retrace, rows_.mean_bytes(), true);
}

void DeviceSearch::run_last_resort(const Search& search, MatcherId matcher) {
  const auto run = [&](const Search& part, std::uint64_t mean_bytes) {
    if (matcher == MatcherId::kCounters) {
      run_counters(part, mean_bytes);
    } else {
      run_backtracker(part, mean_bytes, false);
    }
  };
  if (rows_.longest < planner_.table().long_row_bytes || !plan_.cuts_for_pieces())
    return run(search, rows_.mean_bytes());
  search_in_stretches(stream_, search, *plan_.cuts_for_pieces(), run);
}

void DeviceSearch::run_counters(const Search& search, std::uint64_t mean_bytes) {
  if (!counter_machine_) counter_machine_ = plan_.counter_machine(uploads_);
  const CounterMachine& machine = *counter_machine_;
  with_growing_scratch(
      stream_, search, false,
      [&](Items items, const std::optional<ScratchLaunch>& outgrown) {
        return planner_.counters({items.count, mean_bytes}, machine, outgrown);
      },
      [&](const Search& part, const ScratchLaunch& launch, std::uint32_t* scratch, std::uint32_t*) {
        stream_.launch(CountRows{part, machine, groups(), divide_scratch(launch.words, machine),
                                 scratch, launch.threads},
                       launch.shape);
      });
}

void DeviceSearch::run_backtracker(const Search& search, std::uint64_t mean_bytes, bool retraces) {
  if (!machine_) machine_ = plan_.machine(uploads_);
  const Machine& machine = *machine_;
  with_growing_scratch(
      stream_, search, retraces,
      [&](Items items, const std::optional<ScratchLaunch>& outgrown) {
        return planner_.backtracker({items.count, mean_bytes}, machine, outgrown);
      },
      [&](const Search& part, const ScratchLaunch& launch, std::uint32_t* scratch,
          std::uint32_t* out_of_steps) {
        stream_.launch(Backtrack{part, machine, groups(), retraces, plan_.facts().has_subroutines,
                                 launch.scratch_class, divide_scratch(launch.words, machine),
                                 scratch, launch.threads, out_of_steps},
                       launch.shape);
        tally_launch(std::string("backtrack_") + name_of(launch.scratch_class));
      });
}

KnownStarts DeviceSearch::starts() const { return {plan_.facts().anchored, plan_.match_bytes()}; }

const Dfa& DeviceSearch::dfa(DenseKind kind) {
  if (!symbols_) {
    const PagedClasses& alphabet = *plan_.paged_classes();
    symbols_ = {.pages = uploads_(alphabet.pages),
                .interval_starts = uploads_(alphabet.interval_starts),
                .interval_symbols = uploads_(alphabet.interval_symbols),
                .interval_count = static_cast<std::uint32_t>(alphabet.interval_starts.size()),
                .edge = alphabet.edge,
                .sees_closing_break = alphabet.sees_closing_break,
                .newlines = plan_.syntax().semantics.newlines};
  }
  std::optional<Dfa>& dfa = dfas_[static_cast<int>(kind)];
  if (dfa) return *dfa;
  const DenseDfa& table = *plan_.dense_dfa(kind);
  return dfa.emplace(Dfa{uploads_(table.entries), table.bytes(), table.row_bytes, table.first_state,
                         table.lead, planner_.shared_part(table.bytes()) > 0, *symbols_});
}

const Classes& DeviceSearch::classes() {
  if (!classes_) classes_ = plan_.class_tables().view(uploads_);
  return *classes_;
}

const std::uint32_t* DeviceSearch::groups() {
  if (groups_ == nullptr) groups_ = uploads_(choice_.query.groups);
  return groups_;
}

const StepProgram& DeviceSearch::step_program() {
  if (step_program_) return *step_program_;
  std::vector<std::uint32_t> column_of(plan_.syntax().group_names.size() + 1);
  for (std::uint32_t column = 1; const std::uint32_t group : choice_.query.groups)
    column_of[group] = column++;
  const FlatProgram& flat = plan_.flat_steps();
  return step_program_.emplace(StepProgram{uploads_(flat.steps), uploads_(flat.stop_tables),
                                           static_cast<std::uint32_t>(flat.steps.size()),
                                           flat.bytes(), planner_.shared_part(flat.bytes()) > 0,
                                           classes(), uploads_(column_of)});
}

}  // namespace harrow::regex::cuda
