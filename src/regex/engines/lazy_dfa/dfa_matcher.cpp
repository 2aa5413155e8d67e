// Runs the lazy DFA. Whether rows match is found for several rows at a time, since one row's next
// lookup has to wait for its last. In the rows that do, a forward run finds each match's end and a
// backward run its start. Its groups are traced back through the forward states.
#include "regex/engines/lazy_dfa/dfa_matcher.hpp"

#include <algorithm>
#include <array>
#include <exception>

#include "regex/engines/lazy_dfa/dfa_groups.hpp"

namespace harrow::regex {
namespace {

using State = LazyDfa::State;
using Row = DfaRow;
using Read = DfaText::Read;
using EmptyMatch = LazyDfa::EmptyMatch;

constexpr std::size_t kInterleavedRows = 4;
/// A DFA that fills its memory with fewer bytes read for each state is slower than backtracking.
constexpr std::size_t kLeastBytesPerState = 16;
/// Large states are few, but take as long to fill it.
constexpr std::size_t kLeastBytesPerFill = std::size_t{1} << 20;
/// A search can read far past its match. A row read more often than this goes to the backtracker,
/// which remembers what failed and so stays linear.
constexpr std::ptrdiff_t kMostReadings = 16;
/// The bit streams read a whole row in the time that the DFA takes for one such part.
constexpr std::ptrdiff_t kTrialShare = 16;
constexpr std::ptrdiff_t kFreeTrialBytes = 8;

/// Takes a DFA from the cache when first needed, and puts it back.
class BorrowedDfa {
 public:
  BorrowedDfa(LazyDfaTables tables, Direction direction)
      : tables_(std::move(tables)),
        direction_(direction),
        pool_(tables_.cache[static_cast<int>(direction)]) {}
  BorrowedDfa(const BorrowedDfa&) = delete;
  BorrowedDfa& operator=(const BorrowedDfa&) = delete;
  ~BorrowedDfa() {
    // An exception may have left a state half built.
    if (dfa_ && std::uncaught_exceptions() == 0) pool_.put(std::move(dfa_));
  }

  LazyDfa& get() {
    if (!dfa_) dfa_ = pool_.take();
    if (!dfa_)
      dfa_ = std::make_shared<LazyDfa>(tables_.nfa(direction_), tables_.alphabet,
                                       tables_.syntax.classes, direction_);
    return *dfa_;
  }

 private:
  LazyDfaTables tables_;
  Direction direction_;
  Pool<LazyDfa>& pool_;
  std::shared_ptr<LazyDfa> dfa_;
};

class Dfa final : public Matcher {
 public:
  Dfa(const LazyDfaTables& tables, const Query& query, bool is_trial)
      : text_(tables.alphabet, tables.syntax.semantics.newlines),
        query_(query),
        is_trial_(is_trial),
        facts_(tables.facts),
        after_empty_(tables.syntax.semantics.after_empty),
        tracer_(text_, query),
        forward_(tables, Direction::kForward),
        backward_(tables, Direction::kBackward) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    if (gave_up_) return Outcome::kDeclined;
    const std::span<std::uint32_t> counts = table.counts();
    if (query_.asks_only_presence() || (batch.rows >= kInterleavedRows && !is_trial_)) {
      find_matching_rows(batch, counts.data());
    } else {
      std::ranges::fill(counts, 1);
    }
    if (!query_.asks_only_presence()) {
      for (std::uint32_t row = 0; row < batch.rows && full_ == nullptr; ++row) {
        if (std::exchange(counts[row], 0) == 0) continue;
        if (query_.groups.size() <= GroupTracer::kMostGroups && find_matches(batch, row, table))
          continue;
        table.drop_matches(row);
        deferred.push_back(row);
      }
    }
    if (full_ == nullptr) {
      bytes_since_clear_ += batch.bytes();
      return Outcome::kAnswered;
    }
    // The first overflow may be of states that earlier calls built.
    gave_up_ = std::exchange(has_cleared_, true) &&
               bytes_since_clear_ < kLeastBytesPerState * full_->state_count() + kLeastBytesPerFill;
    bytes_since_clear_ = 0;
    std::exchange(full_, nullptr)->clear();
    tracer_.forget();
    return Outcome::kDeclined;
  }

 private:
  struct Scan {
    Row row;
    const std::uint8_t* at;
    State state;
    std::uint32_t index;
  };

  /// Steps at least once, and on while `more` holds. Returns whether the row is settled.
  template <class More>
  bool step_alone(LazyDfa& dfa, Scan& scan, std::uint32_t* counts, More more) {
    while ((scan.state & LazyDfa::kFlags) == 0) {
      const Read read = text_.after(scan.at, scan.row);
      scan.state = dfa.next(scan.state, read.symbol);
      scan.at += read.length;
      if ((scan.state & LazyDfa::kFlags) == 0 && !more()) return false;
    }
    if (scan.state == LazyDfa::kMissing) full_ = &dfa;
    counts[scan.index] = (scan.state & LazyDfa::kMatched) != 0 ? 1 : 0;
    return true;
  }

  /// Steps all scans until one ends, or meets anything but a known, plain transition on ASCII.
  void step_together(const State* table, std::array<Scan, kInterleavedRows>& scans) const {
    std::ptrdiff_t most = PTRDIFF_MAX;
    std::array<State, kInterleavedRows> states;
    for (std::size_t i = 0; i < scans.size(); ++i) {
      most = std::min(most, scans[i].row.closing_break - scans[i].at);
      states[i] = scans[i].state;
    }
    std::ptrdiff_t done = 0;
    for (; done < most; ++done) {
      std::array<State, kInterleavedRows> next;
      State flags = 0;
      for (std::size_t i = 0; i < scans.size(); ++i) {
        flags |= next[i] = (table + text_.symbol_of_byte(scans[i].at[done]))[states[i]];
      }
      if ((flags & LazyDfa::kFlags) != 0) break;
      states = next;
    }
    for (std::size_t i = 0; i < scans.size(); ++i) {
      scans[i].at += done;
      scans[i].state = states[i];
    }
  }

  void find_matching_rows(const Batch& batch, std::uint32_t* counts) {
    LazyDfa& dfa = forward_.get();
    const State start = dfa.start(text_.edge(), EmptyMatch::kAllowed);
    std::uint32_t next_row = 0;
    const auto open = [&] {
      const Row row = text_.row_of(batch, next_row);
      return Scan{row, row.begin, start, next_row++};
    };
    const auto always = [] { return true; };
    if (batch.rows >= kInterleavedRows && start != LazyDfa::kMissing) {
      std::array<Scan, kInterleavedRows> scans;
      for (Scan& scan : scans) scan = open();
      while (batch.rows - next_row >= kInterleavedRows && full_ == nullptr) {
        step_together(dfa.table(), scans);
        for (Scan& scan : scans) {
          const auto is_unusual = [&] {
            return scan.at >= scan.row.closing_break || *scan.at >= 0x80;
          };
          if (step_alone(dfa, scan, counts, is_unusual)) scan = open();
        }
      }
      for (Scan& scan : scans) step_alone(dfa, scan, counts, always);
    }
    while (next_row < batch.rows && full_ == nullptr) {
      Scan scan = open();
      step_alone(dfa, scan, counts, always);
    }
  }

  /// The end of the first match from `from` on, or null. It takes the bytes that it reads from
  /// `budget`, and its answer means nothing if that leaves less than none.
  const std::uint8_t* find_end(const Row& row, const std::uint8_t* from, EmptyMatch empty_match,
                               std::ptrdiff_t& budget) {
    LazyDfa& dfa = forward_.get();
    const std::uint8_t* end = nullptr;
    const std::uint8_t* at = from;
    State state = dfa.start(text_.before(from, row).symbol, empty_match);
    while ((state & LazyDfa::kDead) == 0 && at - from <= budget) {
      const Read read = text_.after(at, row);
      state = dfa.next(state, read.symbol);
      if ((state & LazyDfa::kMatched) != 0) end = at;
      at += read.length;
    }
    budget -= at - from;
    if (state == LazyDfa::kMissing) full_ = &dfa;
    return full_ == nullptr ? end : nullptr;
  }

  const std::uint8_t* find_start(const Row& row, const std::uint8_t* from,
                                 const std::uint8_t* end) {
    LazyDfa& dfa = backward_.get();
    const std::uint8_t* start = end;
    State state = dfa.start(text_.after(end, row).symbol, EmptyMatch::kAllowed);
    for (const std::uint8_t* at = end; at >= from && (state & LazyDfa::kDead) == 0;) {
      const Read read = text_.before(at, row);
      state = dfa.next(state, read.symbol);
      if ((state & LazyDfa::kMatched) != 0) start = at;
      at -= read.length;
    }
    if (state == LazyDfa::kMissing) full_ = &dfa;
    return start;
  }

  static Span span_in(const Batch& batch, GroupTracer::Match match) {
    if (match.end == nullptr) return {kUnset, kUnset};
    return {static_cast<std::uint32_t>(match.start - batch.text),
            static_cast<std::uint32_t>(match.end - batch.text)};
  }

  void add_groups(const Batch& batch, const Row& row, GroupTracer::Match match, MatchTable& table) {
    LazyDfa& dfa = forward_.get();
    if (!tracer_.trace(dfa, row, match)) {
      full_ = &dfa;
      return;
    }
    for (std::uint32_t i = 0; i < query_.groups.size(); ++i) {
      table.spans(i + 1)[table.size() - 1] = span_in(batch, tracer_.group(i));
    }
  }

  /// Returns false if that takes too long.
  bool find_matches(const Batch& batch, std::uint32_t index, MatchTable& table) {
    const Row row = text_.row_of(batch, index);
    const std::ptrdiff_t size = row.end - row.begin;
    std::ptrdiff_t budget =
        is_trial_ ? kFreeTrialBytes + size / kTrialShare : kMostReadings * (size + 1);
    EmptyMatch empty_match = EmptyMatch::kAllowed;
    for (const std::uint8_t* from = row.begin;;) {
      const std::uint8_t* end = find_end(row, from, empty_match, budget);
      if (budget < 0) return false;
      if (end == nullptr) return true;
      // Where it is not asked for, the start only tells whether the match is empty.
      const bool needs_start = !facts_.anchored && (query_.wants_spans() || facts_.nullable);
      const std::uint8_t* start = needs_start ? find_start(row, from, end) : from;
      table.add_match(index, span_in(batch, {start, end}));
      if (!query_.groups.empty() && full_ == nullptr) add_groups(batch, row, {start, end}, table);
      if (full_ != nullptr) return true;
      if (!query_.wants_all() || (facts_.anchored && end != row.begin)) return true;
      from = end;
      if (after_empty_ == AfterEmpty::kLongerMatch) {
        empty_match = start == end ? EmptyMatch::kForbidden : EmptyMatch::kAllowed;
      } else if (start == end) {
        if (end == row.end) return true;
        from += text_.after(end, row).length;
      }
    }
  }

  DfaText text_;
  const Query& query_;
  bool is_trial_;
  const Facts& facts_;
  AfterEmpty after_empty_;
  GroupTracer tracer_;
  BorrowedDfa forward_;
  BorrowedDfa backward_;
  LazyDfa* full_ = nullptr;
  std::size_t bytes_since_clear_ = 0;
  bool has_cleared_ = false;
  bool gave_up_ = false;
};

}  // namespace

std::unique_ptr<Matcher> make_lazy_dfa(const LazyDfaTables& tables, const Query& query) {
  return std::make_unique<Dfa>(tables, query, false);
}

std::unique_ptr<Matcher> make_lazy_dfa_trial(const LazyDfaTables& tables, const Query& query) {
  return std::make_unique<Dfa>(tables, query, true);
}

}  // namespace harrow::regex
