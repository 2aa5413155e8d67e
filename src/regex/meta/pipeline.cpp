#include "regex/meta/pipeline.hpp"

#include <algorithm>

#include "harrow/regex/stages.hpp"
#include "regex/matches/match_error.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kLongestPause = 256;

/// Finding a row and copying it out takes about as long as matching this many bytes.
constexpr std::size_t kBytesPerDeferredRow = 128;
constexpr std::size_t kBytesPerFollowedHit = 112;

}  // namespace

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
  // A matcher that did badly is tried on a batch that suits the next, so that a failure costs
  // little.
  const MatcherId first = std::ranges::find_if(stations_, [](const Station& station) {
                            return station.pause == 0 && station.last_pause == 0;
                          })->pick.matcher;
  return std::min(kMatchers[index_of(first)].batch_bytes, 2 * long_row_bytes());
}

MatchTable& Pipeline::run(const Batch& batch) {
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
  if (station.pause > 0) {
    --station.pause;
    return false;
  }
  if (station.matcher) return true;
  const MatcherEntry& entry = kMatchers[index_of(station.pick.matcher)];
  const Plan& plan = choice_.plan_of(station.pick);
  if (entry.refuse != nullptr && entry.refuse(plan, choice_.query)) {
    station.pause = SIZE_MAX;
    return false;
  }
  const auto start = station.pick.is_trial ? start_backtracker_trial : entry.start;
  station.matcher = start(plan, choice_.query);
  return true;
}

/// Each bad batch in a row makes the pause longer. A single one costs nothing.
void Pipeline::judge(Station& station, bool did_well) const {
  if (choice_.is_forced && &station == &stations_.front()) return;
  station.pause = did_well ? 0 : station.last_pause;
  station.last_pause = did_well ? 0 : std::min(kLongestPause, 3 * station.pause + 1);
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
