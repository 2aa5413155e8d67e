// Bit-parallel matching in the manner of Parabix. It turns the batch into one bit stream for each
// class, and runs the pattern backwards over them to find every position at which a match starts.
// That answers whether a row matches. For spans, the matches are then walked from their starts.
// Where one match can start inside another, either all starts are walked and the covered ones
// dropped or, if there are many, the walk takes rounds: every row's first match, then the first
// after it, and so on.
#include "regex/engines/bitstreams/bit_streams.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "regex/engines/bitstreams/empty_rows.hpp"
#include "regex/engines/bitstreams/guided_walk.hpp"
#include "regex/engines/bitstreams/stream_inputs.hpp"
#include "regex/engines/bitstreams/stream_ops.hpp"
#include "regex/engines/bitstreams/stream_readers.hpp"
#include "regex/engines/bitstreams/utf8_streams.hpp"

namespace harrow::regex {
namespace {

/// A giant row that needs more than this is left to a matcher that keeps no streams.
constexpr std::size_t kMostStreamBytes = std::size_t{64} << 20;
/// A loop runs until its longest repetition in the batch is covered. Past these many operations the
/// next matcher is faster: the DFA, or the much slower backtracker where groups are wanted.
constexpr std::size_t kMostRepeatedOps = 600;
constexpr std::size_t kMostRepeatedOpsForGroups = 6000;

constexpr std::uint32_t kLaneBytes = 96;
constexpr std::uint32_t kFewStartsInRow = 8;
constexpr std::uint32_t kMostMissedCuts = 4;

constexpr std::size_t kBytesPerRiskedStart = 32;
constexpr std::size_t kLargestRiskedBatch = 64 << 10;
constexpr std::size_t kBatchesToWaitAfterWaste = 64;

class BitStreams final : public Matcher {
 public:
  BitStreams(const StreamTables& tables, const Query& query)
      : plan_(tables.streams),
        query_(query),
        cuts_(tables.cuts),
        empty_rows_(tables.make_fallback, query),
        nullable_(tables.is_nullable),
        may_hide_longer_(tables.may_hide_longer && query.wants_all()),
        may_overlap_(query.wants_all() && plan_.steps().overlap == Overlap::kPossible),
        has_ends_(query.wants_all() && query.groups.empty() && plan_.steps().is_one_run),
        needs_characters_(tables.needs_characters) {}

  Outcome run(const Batch& batch, MatchTable& table, RowList& deferred) override {
    if (!compute_streams(batch)) return Outcome::kDeclined;
    std::uint32_t* counts = table.counts().data();
    const std::uint32_t total =
        count_bits_by_row(starts(), batch, query_.wants_all() ? kUnbounded : 1, positions_, counts);
    if (nullable_) add_row_ends(batch, counts);
    if (may_overlap_ && starts_are_few(batch, total)) {
      walk_and_drop_covered(batch, total, table);
    } else if (query_.wants_all() ? may_overlap_ : query_.wants_spans()) {
      walk_in_rounds(batch, table, deferred);
    } else if (query_.wants_spans() && total > 0) {
      table.resize(total);
      if (has_ends_) {
        read_spans(table);
      } else {
        walk_all_starts(batch, table);
      }
    }
    if (nullable_) empty_rows_.answer(batch, empty_.span(), table);
    return Outcome::kAnswered;
  }

  bool saw_no_marks() const override {
    return needs_characters_ && !variant_.multibyte[plan_.marks() - kFirstClass];
  }

 private:
  const std::vector<const CharClass*>& classes() const { return plan_.classes().classes; }
  const std::uint64_t* starts() const { return streams_[program_->starts.before_byte]; }

  bool reserve_streams(std::size_t count) {
    if (count * streams_.words() * sizeof(std::uint64_t) > kMostStreamBytes) return false;
    streams_.resize(count);
    return true;
  }

  bool compute_streams(const Batch& batch) {
    const Register high = kFirstClass + classes().size();
    streams_.reset(batch.bytes());
    if (!reserve_streams(high + 1)) return false;
    mark_rows(batch, streams_);
    StreamVariant variant{.guides = may_overlap_ || query_.wants_spans()};
    const bool has_high = mark_ascii_members(batch.text, plan_.ascii_tables(), streams_, high);
    Register copy = kFirstClass + plan_.ascii_tables().size();
    for (const Register source : plan_.ascii_copies())
      std::copy_n(streams_[source], streams_.words() + 1, streams_[copy++]);
    if (has_high) {
      if (needs_characters_) {
        if (!utf8_) utf8_.emplace(plan_.classes());
        utf8_->mark(batch.text, high, streams_, variant);
      } else {
        add_high_bytes(plan_.classes(), high, streams_);
      }
    }
    if (program_ == nullptr || variant != variant_) program_ = &plan_.program(variant);
    variant_ = variant;
    return reserve_streams(program_->register_count) &&
           run_stream_program(*program_, streams_,
                              query_.groups.empty() ? kMostRepeatedOps : kMostRepeatedOpsForGroups,
                              Prefetcher(batch));
  }

  /// Adds the rows that match only at their end. An empty row has no bit to tell by, and is listed.
  void add_row_ends(const Batch& batch, std::uint32_t* counts) {
    const std::uint64_t* at_end = streams_[program_->starts.at_end];
    std::uint32_t* empty = empty_.resize(batch.rows);
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      const std::uint32_t end = batch.offsets[row + 1];
      const std::uint32_t has_text = batch.offsets[row] != end ? 1 : 0;
      counts[row] = has_bit(at_end, end - has_text) ? has_text : counts[row];
      *empty = row;
      empty += 1 - has_text;
    }
    empty_.resize(empty - empty_.data());
  }

  void walk(Lanes lanes, MatchTable& table) {
    walk_matches({plan_, variant_, *program_, streams_}, lanes, spare_lanes_.resize(lanes.size()),
                 table);
  }

  const std::uint32_t* list_positions(Register stream, std::uint32_t added, std::size_t count) {
    list_bits({streams_[stream], streams_.blocks()}, added, {positions_.resize(count), count});
    return positions_.data();
  }

  void read_starts(MatchTable& table) {
    const SpanView spans = table.spans(0);
    const std::uint32_t* from = list_positions(program_->starts.before_byte, 0, spans.size());
    for (std::size_t i = 0, count = spans.size(); i < count; ++i) spans[i].start = from[i];
  }

  void read_spans(MatchTable& table) {
    read_starts(table);
    const SpanView spans = table.spans(0);
    const std::uint32_t* from = list_positions(program_->last_bytes, 1, spans.size());
    for (std::size_t i = 0, count = spans.size(); i < count; ++i) spans[i].end = from[i];
  }

  void walk_all_starts(const Batch& batch, MatchTable& table) {
    read_starts(table);
    const std::uint32_t total = table.size();
    // Each row's end goes to its first match and is carried on from there, with no branch by row.
    std::uint32_t* ends = rows_.assign(total + 1, 0);
    const std::uint32_t* counts = table.counts().data();
    for (std::uint32_t row = 0, rows = batch.rows, match = 0; row < rows; match += counts[row++]) {
      ends[match] = batch.offsets[row + 1];
    }
    Lane* lanes = lanes_.resize(total);
    const std::uint32_t* from = positions_.data();
    for (std::uint32_t match = 0, end = 0; match < total; ++match) {
      end = std::max(end, ends[match]);
      lanes[match].at = from[match];
      lanes[match].end = end;
      lanes[match].id = match;
    }
    walk({lanes, total}, table);
  }

  /// A covered start's walk is wasted, so only a few are risked, where each is sure to be short.
  bool starts_are_few(const Batch& batch, std::uint32_t total) {
    if (!query_.wants_spans() || nullable_ || plan_.steps().has_loop) return false;
    if (batches_to_wait_ > 0) {
      --batches_to_wait_;
      return false;
    }
    return total <= batch.bytes() / kBytesPerRiskedStart && batch.bytes() <= kLargestRiskedBatch;
  }

  void walk_and_drop_covered(const Batch& batch, std::uint32_t total, MatchTable& table) {
    table.resize(total);
    walk_all_starts(batch, table);
    const ConstSpanView spans = table.spans(0);
    std::uint32_t overlaps = 0;
    for (std::size_t i = 1; i < total; ++i) overlaps += spans[i].start < spans[i - 1].end ? 1 : 0;
    if (overlaps == 0) return;
    if (overlaps > total / 3) batches_to_wait_ = kBatchesToWaitAfterWaste;
    table.drop_covered();
  }

  /// A lane for each row that has a match. For all of a long row's matches it has one for each
  /// piece between cuts, as a round takes as long for a few lanes as for dozens. A lane's `row` is
  /// its number.
  Lanes open_lanes(const Batch& batch, std::uint32_t* counts) {
    const bool may_cut = query_.wants_all() && batch.bytes() > 2 * kLaneBytes * batch.rows;
    const CutPlan* cuts = may_cut ? cuts_() : nullptr;
    const std::size_t most = batch.rows + (cuts != nullptr ? batch.bytes() / kLaneBytes : 0);
    Lane* lanes = lanes_.resize(most + 1);
    std::uint32_t* rows = lane_rows_.resize(most + 1);
    std::uint32_t* stops = lane_stops_.resize(most + 1);
    std::uint32_t count = 0;
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      const std::uint32_t matches = std::exchange(counts[row], 0);
      const std::uint32_t end = batch.offsets[row + 1];
      lanes[count] = {batch.offsets[row], end, 0, count};
      rows[count] = row;
      if (cuts != nullptr && matches > kFewStartsInRow) {
        std::uint32_t misses = 0;
        for (std::uint32_t at = batch.offsets[row] + kLaneBytes;
             at + kLaneBytes / 2 < end && misses < kMostMissedCuts; at += kLaneBytes) {
          const std::uint32_t limit = at + kLaneBytes / 4;
          at = cuts->next_cut(batch.text, at, limit);
          misses = at == limit ? misses + 1 : 0;
          if (misses > 0) continue;
          stops[count++] = at;
          lanes[count] = {at, end, 0, count};
          rows[count] = row;
        }
      }
      stops[count] = end + 1;
      count += matches > 0 ? 1 : 0;
    }
    lane_counts_.assign(count, 0);
    return {lanes, count};
  }

  void walk_in_rounds(const Batch& batch, MatchTable& table, RowList& deferred) {
    Lanes lanes = open_lanes(batch, table.counts().data());
    rows_.clear();  // the lane of each match, in the order found
    std::size_t rounds = 0;
    for (; rounds == 0 || query_.wants_all(); ++rounds) {
      const std::uint64_t* at_end = streams_[program_->starts.at_end];
      lanes = lanes.first(seek_starts(starts(), at_end, lane_stops_.data(), lanes));
      if (lanes.empty()) break;
      const std::uint32_t first = rows_.size();
      std::uint32_t* rows = rows_.extend(lanes.size());
      std::uint32_t* from = positions_.resize(lanes.size());
      std::uint32_t* counts = lane_counts_.data();
      for (std::uint32_t i = 0; i < lanes.size(); ++i) {
        lanes[i].id = first + i;
        from[i] = lanes[i].at;
        ++counts[rows[i] = lanes[i].row];
      }
      table.resize(rows_.size());
      save_positions(lanes, 0, 0, table);
      walk(lanes, table);
      if (may_hide_longer_) {
        for (Lane& lane : lanes) {
          if (lane.at != from[lane.id - first]) continue;
          if (lane.at < lane.end) deferred.push_back(lane_rows_[lane.row]);
          lane.at = lane.end + 1;
        }
      } else if (nullable_) {
        for (Lane& lane : lanes) lane.at += lane.at == from[lane.id - first] ? 1 : 0;
      }
      if (!query_.wants_spans()) rows_.clear();
    }
    for (std::size_t i = 0; i < lane_counts_.size(); ++i)
      table.counts()[lane_rows_[i]] += lane_counts_[i];
    if (rounds > 1 && query_.wants_spans()) sort_by_lane(table);
    if (deferred.empty()) return;
    std::uint32_t* rows = deferred.data();
    std::sort(rows, rows + deferred.size());
    deferred.resize(std::unique(rows, rows + deferred.size()) - rows);
    table.drop_rows(deferred.span());
  }

  void sort_by_lane(MatchTable& table) {
    std::uint32_t* next_place = positions_.resize(lane_counts_.size());
    std::exclusive_scan(lane_counts_.begin(), lane_counts_.end(), next_place, std::uint32_t{0});
    std::uint32_t* order = order_.resize(rows_.size());
    for (std::uint32_t i = 0; i < rows_.size(); ++i) order[next_place[rows_[i]]++] = i;
    table.select(order_.span());
  }

  const StreamPlan& plan_;
  const Query& query_;
  std::function<const CutPlan*()> cuts_;
  EmptyRows empty_rows_;
  RowList empty_;
  bool nullable_;
  bool may_hide_longer_;
  bool may_overlap_;
  bool has_ends_;
  bool needs_characters_;
  std::size_t batches_to_wait_ = 0;
  Streams streams_;
  std::optional<Utf8Marker> utf8_;
  StreamVariant variant_;
  const StreamProgram* program_ = nullptr;
  Buffer<Lane> lanes_;
  Buffer<Lane> spare_lanes_;
  Buffer<std::uint32_t> lane_rows_;
  Buffer<std::uint32_t> lane_stops_;
  Buffer<std::uint32_t> lane_counts_;
  Buffer<std::uint32_t> positions_;
  Buffer<std::uint32_t> rows_;
  Buffer<std::uint32_t> order_;
};

}  // namespace

std::unique_ptr<Matcher> make_bit_streams(const StreamTables& tables, const Query& query) {
  return std::make_unique<BitStreams>(tables, query);
}

}  // namespace harrow::regex
