#include "regex/sets/set_matcher.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/thread_pool.hpp"
#include "harrow/regex/stages.hpp"
#include "regex/engines/backtrack/growing_scratch.hpp"
#include "regex/engines/counters/counted_search.hpp"
#include "regex/engines/words/word_matcher.hpp"
#include "regex/matches/leftmost.hpp"
#include "regex/meta/settings.hpp"

namespace harrow::regex {
namespace {

/// For less text, the backtracker is done before the other matchers are planned.
constexpr std::size_t kLeastBytesToPlan = 2048;
/// Bounds the scratch that the members keep between batches.
constexpr std::size_t kMostKeptRunners = 256;

Query table_query(const SetQuery& query) {
  if (query.kind == SetQuery::Kind::kFirst || query.kind == SetQuery::Kind::kWhich) return {};
  return {query.kind == SetQuery::Kind::kFirstMatch ? Query::Scope::kFirst : Query::Scope::kAll,
          Query::Detail::kSpans, query.groups};
}

struct MemberSearch {
  MemberSearch(const Plan& plan, PlainText text)
      : machine(member_machine(plan, kInPlace)),
        scratch(machine.backtracker),
        search(machine, scratch) {
    search.begin_row(text);
  }

  std::uint32_t last_start = 0;  // that is worth trying
  CounterMachine machine;
  GrowingScratch scratch;
  CountedSearch<PlainText, GrowingScratch> search;
};

}  // namespace

SetMatcher::SetMatcher(const SetProgram& set, const SetQuery& query)
    : set_(set),
      query_(query),
      columns_(table_query(query).wants_spans() ? query.groups.size() + 1 : 0),
      word_rules_(preferred_matcher().value_or(MatcherId::kWords) == MatcherId::kWords &&
                          set.word_rules()
                      ? &*set.word_rules()
                      : nullptr),
      selector_(word_rules_ != nullptr ? word_rules_->others : set.selector()),
      candidates_(selector_.view(kInPlace), set.size()),
      matches_{MatchTable(table_query(query))} {}

Query SetMatcher::query_for(std::uint32_t member) const {
  Query query = table_query(query_);
  std::erase_if(query.groups,
                [&](std::uint32_t group) { return group > set_.group_count(member); });
  return query;
}

SetMatcher::Runner& SetMatcher::runner_for(std::uint32_t member, std::size_t bytes) {
  if (const auto kept = runners_.find(member); kept != runners_.end()) return *kept->second;
  std::optional<MatcherId> preferred = preferred_matcher();
  const bool is_small = bytes < kLeastBytesToPlan && !preferred;
  if (is_small) preferred = MatcherId::kBacktracker;
  std::unique_ptr<Runner>& runner =
      is_small || runners_.size() == kMostKeptRunners ? passing_runner_ : runners_[member];
  runner = std::make_unique<Runner>(
      choose(set_[member], Anchoring::kAnywhere, query_for(member), Device::kCpu, preferred));
  return *runner;
}

void SetMatcher::verify(std::uint32_t member, const Batch& batch,
                        std::span<const std::uint32_t> rows) {
  const auto size_of = [&](std::uint32_t row) {
    return std::size_t{batch.offsets[row + 1] - batch.offsets[row]};
  };
  Pipeline& pipeline =
      runner_for(member, std::transform_reduce(rows.begin(), rows.end(), std::size_t{0},
                                               std::plus(), size_of))
          .pipeline;
  while (!rows.empty()) {
    std::size_t count = 1;
    for (std::size_t bytes = size_of(rows[0]), most = pipeline.batch_bytes(); count < rows.size();
         ++count) {
      bytes += size_of(rows[count]);
      if (bytes > most) break;
    }
    const Batch part = selection_.select(batch, rows.first(count));
    try {
      take_in(member, pipeline.run(part), part, batch, rows);
    } catch (RowError& error) {
      error.row = rows[error.row];
      error.member = member;
      throw;
    }
    rows = rows.subspan(count);
  }
}

bool SetMatcher::verify_at_hits(std::uint32_t member, const Batch& batch) {
  const bool wants_all = query_.wants_all();
  const auto found = [&](std::uint32_t row, Span match, const HitVerifier::Search& search) {
    const std::uint32_t begin = batch.offsets[row];
    ++found_by_row_[row];
    found_.push_back({row, member, spans_.size()});
    for (std::uint32_t column = 0; column < columns_; ++column) {
      const Span span = column == 0 ? match : search.group(query_.groups[column - 1]);
      spans_.push_back(span.end == kUnset ? Span{kUnset, kUnset}
                                          : Span{begin + span.start, begin + span.end});
    }
    return wants_all;
  };
  return verifier_->verify(member, rows_, std::cref(found));
}

/// A member's groups are the first of the query's, so its columns are the first of the set's.
void SetMatcher::take_in(std::uint32_t member, const MatchTable& table, const Batch& part,
                         const Batch& batch, std::span<const std::uint32_t> rows) {
  for (std::uint32_t i = 0, match = 0; i < part.rows; ++i) {
    const std::uint32_t shift = batch.offsets[rows[i]] - part.offsets[i];
    found_by_row_[rows[i]] += table.counts()[i];
    for (const std::uint32_t end = match + table.counts()[i]; match < end; ++match) {
      found_.push_back({rows[i], member, spans_.size()});
      for (std::uint32_t column = 0; column < columns_; ++column) {
        const Span span =
            column < table.column_count() ? Span(table.spans(column)[match]) : Span{kUnset, kUnset};
        spans_.push_back(span.end == kUnset ? span : Span{span.start + shift, span.end + shift});
      }
    }
  }
}

void SetMatcher::find_words(const Batch& batch) {
  const Stage stage("words", batch.bytes(), batch.rows);
  const WordTable& words = word_rules_->words;
  const bool wants_all = query_.wants_all();
  next_starts_.assign(set_.size(), 0);
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    const std::uint32_t begin = batch.offsets[row];
    const PlainText text{batch.text + begin, batch.offsets[row + 1] - begin};
    for (std::uint32_t at = 0; at < text.size; at += kWordStretchBytes) {
      words.list_starts(text, {at, std::min(at + kWordStretchBytes, text.size)}, word_starts_);
      for (const std::uint32_t start : word_starts_) {
        words.list_hits(text, start, word_hits_);
        for (const WordTable::Hit hit : word_hits_) {
          const std::uint32_t member = words.owner_of(hit);
          if (begin + start < next_starts_[member]) continue;
          next_starts_[member] = begin + (wants_all ? hit.end : text.size);
          ++found_by_row_[row];
          found_.push_back({row, member, spans_.size()});
          if (columns_ == 0) continue;
          spans_.push_back({begin + start, begin + hit.end});
          spans_.resize(spans_.size() + columns_ - 1, {kUnset, kUnset});
        }
      }
    }
  }
  RowTally::of_process().add(MatcherId::kWords, batch.rows);
}

/// Afterwards `found_by_row_` tells where each row's end in `sorted_`.
void SetMatcher::sort_by_row(std::uint32_t rows) {
  std::exclusive_scan(found_by_row_.begin(), found_by_row_.begin() + rows, found_by_row_.begin(),
                      0U);
  sorted_.resize(found_.size());
  for (const Found& found : found_) sorted_[found_by_row_[found.row]++] = found;
}

void SetMatcher::report(const Found& found) {
  MatchTable& table = matches_.table;
  if (table.counts()[found.row] == query_.most) return;
  if (query_.kind == SetQuery::Kind::kLeftmost && table.counts()[found.row] > 0) {
    const std::uint32_t last_end = table.spans(0)[table.size() - 1].end;
    if (spans_[found.first_span].end == last_end && set_.semantics().dropped.after_match) return;
  }
  table.add_match(found.row, {});
  matches_.members.push_back(found.member);
  for (std::uint32_t column = 0; column < columns_; ++column) {
    table.spans(column)[table.size() - 1] = spans_[found.first_span + column];
  }
}

/// Each member's matches were found alone. They stand unless one that loses reaches past the
/// winner's end, since its pattern might then match from there; or an empty one forbids another.
bool SetMatcher::are_independent(std::span<const Found> found) const {
  std::uint32_t done = 0;
  return std::ranges::all_of(found, [&](const Found& match) {
    const Span span = spans_[match.first_span];
    if (span.start >= done) done = span.end;
    return span.start < span.end && span.end <= done;
  });
}

void SetMatcher::sort_by_start(std::span<Found> found) const {
  const auto place = [&](const Found& match) {
    return std::tuple(spans_[match.first_span].start, match.member, spans_[match.first_span].end);
  };
  if (!std::ranges::is_sorted(found, {}, place)) std::ranges::sort(found, {}, place);
}

void SetMatcher::report_members(std::span<Found> found) {
  if (word_rules_ != nullptr) std::ranges::sort(found, {}, &Found::member);
  for (const Found& match : query_.kind == SetQuery::Kind::kWhich ? found : found.first(1))
    report(match);
}

void SetMatcher::report_hits(std::span<Found> found) {
  sort_by_start(found);
  for (const Found& match : found) {
    if (spans_[match.first_span].start < spans_[match.first_span].end) report(match);
  }
}

/// A member's empty matches come in their order among its others.
void SetMatcher::report_each(std::span<const Found> found) {
  const Found* last = nullptr;
  for (const Found& match : found) {
    const bool is_empty_after_match = last != nullptr && last->member == match.member &&
                                      spans_[last->first_span].end == spans_[match.first_span].end;
    if (!is_empty_after_match || !set_.semantics().dropped.after_match) report(match);
    last = &match;
  }
}

void SetMatcher::report_leftmost(std::span<Found> found, const Batch& batch) {
  if (word_rules_ == nullptr && found.front().member == found.back().member) {
    for (const Found& match : found) report(match);
    return;
  }
  sort_by_start(found);
  if (!are_independent(found)) return search_together(found, batch);
  for (std::uint32_t done = 0; const Found& match : found) {
    if (spans_[match.first_span].start < done) continue;
    report(match);
    done = spans_[match.first_span].end;
  }
}

/// A member can match only within the matches that it has alone, which come sorted by their starts.
void SetMatcher::search_together(std::span<const Found> found, const Batch& batch) {
  const std::uint32_t row = found.front().row;
  const std::uint32_t begin = batch.offsets[row];
  const PlainText text{batch.text + begin, batch.offsets[row + 1] - begin};
  const Form form = query_.groups.empty() ? Form::kWithoutGroups : Form::kWithGroups;
  std::map<std::uint32_t, MemberSearch> open;  // by member
  const auto attempt = [&](std::uint32_t start, std::uint32_t least_end) {
    for (auto& [member, own] : open) {
      const std::uint32_t end = own.search.match_at(start, least_end);
      if (own.search.error() != MatchError::kNone) throw RowError(own.search.error(), row, member);
      if (end == kUnset) continue;
      const std::size_t first = spans_.size();
      spans_.push_back({begin + start, begin + end});
      for (const std::uint32_t group : query_.groups) {
        const Span inner = own.search.group(group);
        spans_.push_back(inner.end == kUnset ? inner
                                             : Span{begin + inner.start, begin + inner.end});
      }
      report({row, member, first});
      return end;
    }
    return kUnset;
  };
  // A member keeps what it remembers while it is closed.
  std::map<std::uint32_t, MemberSearch> closed;
  const auto move_to = [&](std::uint32_t start) {
    for (; !found.empty() && spans_[found.front().first_span].start - begin <= start;
         found = found.subspan(1)) {
      const std::uint32_t member = found.front().member;
      open.insert(closed.extract(member));
      open.try_emplace(member, set_[member].plan(form), text).first->second.last_start =
          spans_[found.front().first_span].end - begin;
    }
    for (auto next = open.begin(); next != open.end();) {
      if (const auto entry = next++; entry->second.last_start < start)
        closed.insert(open.extract(entry));
    }
  };
  search_leftmost(text, set_.semantics().after_empty, attempt, [&](std::uint32_t start) {
    if (matches_.table.counts()[row] == query_.most) return kUnset;
    move_to(start);
    if (!open.empty()) return start;
    if (found.empty()) return kUnset;
    start = spans_[found.front().first_span].start - begin;
    move_to(start);
    return start;
  });
}

SetMatches& SetMatcher::run(const Batch& batch) {
  const bool has_documents = HitVerifier::suits(batch);
  {
    const Stage stage("select", batch.bytes(), batch.rows);
    candidates_.find(batch, has_documents);
  }
  if (has_documents) {
    const Form form = query_.groups.empty() ? Form::kWithoutGroups : Form::kWithGroups;
    if (!verifier_) verifier_ = std::make_unique<HitVerifier>(set_, selector_, candidates_, form);
    verifier_->begin_batch(batch);
  }
  found_by_row_.assign(batch.rows, 0);
  found_.clear();
  spans_.clear();
  const bool takes_first =
      query_.kind == SetQuery::Kind::kFirst || query_.kind == SetQuery::Kind::kFirstMatch;
  for (const std::uint32_t member : candidates_.patterns()) {
    rows_.clear();
    for (const std::uint32_t row : candidates_.rows_of(member)) {
      if (!takes_first || found_by_row_[row] == 0) rows_.push_back(row);
    }
    stop_if_interrupted();
    if (rows_.empty() || (has_documents && verify_at_hits(member, batch))) continue;
    verify(member, batch, rows_);
  }
  if (word_rules_ != nullptr) find_words(batch);
  sort_by_row(batch.rows);
  matches_.table.reset(batch.rows);
  matches_.members.clear();
  for (std::uint32_t row = 0, first = 0; row < batch.rows; first = found_by_row_[row++]) {
    const std::span<Found> found = std::span(sorted_).subspan(first, found_by_row_[row] - first);
    if (found.empty()) continue;
    if (query_.kind == SetQuery::Kind::kLeftmost) {
      report_leftmost(found, batch);
    } else if (query_.kind == SetQuery::Kind::kHits) {
      report_hits(found);
    } else if (query_.kind == SetQuery::Kind::kEach) {
      report_each(found);
    } else {
      report_members(found);
    }
  }
  return matches_;
}

}  // namespace harrow::regex
