#include "regex/meta/pipeline.hpp"

#include <algorithm>
#include <numeric>

#include "harrow/regex/stages.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/meta/settings.hpp"
#include "regex/meta/skimmer.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kLongestPause = 256;
constexpr std::size_t kManyGroups = 10;
constexpr std::size_t kLongestPauseOfSkimming = 32;
/// Little of such a batch is read, and it needs enough rows to repay a run of the matchers.
constexpr std::size_t kLongRowsPerSkimmedBatch = 6;

/// Finding a row and copying it out takes about as long as matching this many bytes.
constexpr std::size_t kBytesPerDeferredRow = 128;
constexpr std::size_t kBytesPerFollowedHit = 112;

}  // namespace

struct Pipeline::Skimming {
  explicit Skimming(const Choice& choice)
      : skimmer(choice), table(choice.query), rest(choice.query) {}

  Skimmer skimmer;
  Backoff backoff;
  MatchTable table;
  RowList deferred;
  MatchTable rest;
  Buffer<std::uint32_t> offsets;
};

Pipeline::Pipeline(const Choice& choice) : choice_(choice) {
  stations_.reserve(choice.picks.size());
  for (const Pick& pick : choice.picks) {
    stations_.push_back({.pick = pick, .table = MatchTable(choice.query)});
  }
  if (choice.plan->syntax().semantics.marks != nullptr)
    stray_marks_ = std::make_unique<StrayMarkSearch>(choice);
}

Pipeline::~Pipeline() = default;

std::size_t Pipeline::batch_bytes() const {
  return reads_little_ ? kLongRowsPerSkimmedBatch * long_row_bytes() : station_batch_bytes();
}

std::size_t Pipeline::station_batch_bytes() const {
  // A matcher that did badly is tried on a batch that suits the next, so that a failure costs
  // little.
  const MatcherId first = std::ranges::find_if(stations_, [](const Station& station) {
                            return station.backoff.did_well();
                          })->pick.matcher;
  // Each group has its cost for a batch, and more rows share that.
  const std::size_t factor = choice_.query.groups.size() >= kManyGroups ? 4 : 1;
  return std::min(factor * kMatchers[index_of(first)].batch_bytes, 2 * long_row_bytes());
}

MatchTable& Pipeline::run(const Batch& batch) {
  reads_little_ = false;
  if (Skimmer::suits(choice_, batch)) {
    // From one start, the step program reads no more than it must.
    if (choice_.plan->facts().anchored && stations_[0].pick.matcher == MatcherId::kStepProgram &&
        stations_[0].backoff.did_well()) {
      MatchTable& table = run_unskimmed(batch);
      reads_little_ = stations_[0].backoff.did_well();
      return table;
    }
    if (!skimming_) skimming_ = std::make_unique<Skimming>(choice_);
    if (!skimming_->backoff.is_paused()) return skim(batch);
  }
  if (batch.rows == 1 || batch.bytes() <= 2 * station_batch_bytes() || !skimming_)
    return run_unskimmed(batch);
  skimming_->table.reset(batch.rows);
  std::uint32_t* rows = skimming_->deferred.resize(batch.rows);
  std::iota(rows, rows + batch.rows, 0);
  read_deferred_rows(batch);
  return skimming_->table;
}

MatchTable& Pipeline::skim(const Batch& batch) {
  Skimming& own = *skimming_;
  own.table.reset(batch.rows);
  own.deferred.clear();
  reads_little_ = own.skimmer.run(batch, own.table, own.deferred);
  own.backoff.judge(reads_little_, kLongestPauseOfSkimming);
  if (own.deferred.size() == batch.rows && batch.bytes() <= 2 * station_batch_bytes())
    return run_unskimmed(batch);
  if (!own.deferred.empty()) read_deferred_rows(batch);
  return own.table;
}

/// They are long, so each run of neighbours is matched in place, in batches that stay in cache.
void Pipeline::read_deferred_rows(const Batch& batch) {
  Skimming& own = *skimming_;
  const std::span<const std::uint32_t> rows = own.deferred.span();
  own.rest.reset(rows.size());
  for (std::uint32_t first = 0, end = 1; first < rows.size(); first = end++) {
    const std::uint32_t* offsets = batch.offsets + rows[first];
    const std::size_t most_bytes = station_batch_bytes();
    while (end < rows.size() && rows[end] == rows[end - 1] + 1 &&
           offsets[end - first + 1] - offsets[0] <= most_bytes) {
      ++end;
    }
    own.offsets.assign(end - first + 1 + columns::kOffsetSentinels, UINT32_MAX);
    for (std::uint32_t i = 0; i <= end - first; ++i) own.offsets[i] = offsets[i] - offsets[0];
    try {
      const MatchTable& part = run_unskimmed({.text = batch.text + offsets[0],
                                              .offsets = own.offsets.data(),
                                              .rows = end - first,
                                              .is_in_place = batch.is_in_place});
      std::ranges::copy(part.counts(), own.rest.counts().begin() + first);
      own.rest.append_spans(part, 0, part.size(), offsets[0]);
    } catch (RowError& error) {
      error.row += rows[first];
      throw;
    }
  }
  own.offsets.clear();
  for (const std::uint32_t row : rows) own.offsets.push_back(batch.offsets[row]);
  own.table.merge(own.rest, {.offsets = own.offsets.data()}, rows, batch);
  if (choice_.plan->facts().nullable) own.table.drop_null_rows(batch);
}

MatchTable& Pipeline::run_unskimmed(const Batch& batch) {
  if (!LongRowSearch::suits(choice_, batch)) return run_uncut(batch);
  if (!long_rows_) long_rows_ = std::make_unique<LongRowSearch>(choice_);
  return long_rows_->run(batch);
}

MatchTable& Pipeline::run_uncut(const Batch& batch) {
  MatchTable& table = run_from(0, batch);
  if (stray_marks_ && !saw_no_marks_) stray_marks_->correct(batch, table);
  // A null row is empty, so only a pattern that matches nothing can have matched it.
  if (choice_.plan->facts().nullable) table.drop_null_rows(batch);
  return table;
}

bool Pipeline::is_ready(Station& station) const {
  if (station.backoff.is_paused()) return false;
  if (station.matcher) return true;
  const MatcherEntry& entry = kMatchers[index_of(station.pick.matcher)];
  const Plan& plan = choice_.plan_of(station.pick);
  if (entry.refuse != nullptr && entry.refuse(plan, choice_.query)) {
    station.backoff.pause = SIZE_MAX;
    return false;
  }
  const auto start = station.pick.is_trial ? start_backtracker_trial : entry.start;
  station.matcher = start(plan, choice_.query);
  return true;
}

void Pipeline::judge(Station& station, bool did_well) const {
  if (choice_.is_forced && &station == &stations_.front()) return;
  station.backoff.judge(did_well, kLongestPause);
}

Outcome Pipeline::run_matcher(Station& station, const Batch& batch) {
  const Stage stage(kMatchers[index_of(station.pick.matcher)].name, batch.bytes(), batch.rows);
  return station.matcher->run(batch, station.table, station.deferred);
}

MatchTable& Pipeline::run_from(std::size_t index, const Batch& batch) {
  Station& station = stations_[index];
  if (!is_ready(station)) return run_from(index + 1, batch);
  RowList& deferred = station.deferred;
  deferred.clear();
  station.table.reset(batch.rows);
  if (run_matcher(station, batch) == Outcome::kDeclined || deferred.size() == batch.rows) {
    judge(station, false);
    return run_from(index + 1, batch);
  }
  if (batch.even_rows_are_gaps) {
    const auto is_gap = [](std::uint32_t row) { return row % 2 == 0; };
    deferred.resize(std::remove_if(deferred.data(), deferred.data() + deferred.size(), is_gap) -
                    deferred.data());
  }
  choice_.count_rows(station.pick.matcher, batch.rows - deferred.size());
  const Batch rest =
      deferred.empty() ? Batch{} : station.deferred_batch.select(batch, deferred.span());
  const Effort effort = station.matcher->effort();
  const std::size_t cost = (deferred.empty() ? 0 : rest.bytes()) +
                           kBytesPerDeferredRow * deferred.size() +
                           kBytesPerFollowedHit * effort.followed_hits;
  judge(station, (cost == 0 || cost <= station.pick.most_deferred * batch.bytes()) &&
                     !streams_beat_decoding(choice_, effort.decoded_characters, batch.bytes()));
  saw_no_marks_ = stray_marks_ && station.matcher->saw_no_marks();
  if (deferred.empty()) return station.table;
  try {
    station.table.merge(run_from(index + 1, rest), rest, deferred.span(), batch);
  } catch (RowError& error) {
    error.row = deferred[error.row];
    throw;
  }
  saw_no_marks_ = false;
  return station.table;
}

}  // namespace harrow::regex
