#include "regex/cuda/launch/results.hpp"

#include <algorithm>

#include "regex/ops/output.hpp"
#include "regex/ops/writer.hpp"

namespace harrow::regex::cuda {
namespace {

struct CharacterIndex {
  CharacterIndex(const Stream& stream, const SurveyedRows& surveyed) : rows{surveyed, nullptr} {
    if (surveyed.longest <= 2 * kCountedStride) return;
    const std::size_t strides = surveyed.text_bytes() / kCountedStride;
    const auto counts = stream.allocate<std::uint32_t>(strides);
    stream.for_each(strides, CountCharacters{surveyed, counts.data()});
    sums = stream.sums_before(counts.data(), strides);
    rows.before_stride = sums.data();
  }

  DeviceBuffer<std::uint64_t> sums;
  CountedRows rows;
};

DeviceBuffer<std::uint32_t> measure_starts(const Stream& stream, const CountedRows& rows,
                                           const Matches& matches) {
  auto distances = stream.allocate<std::uint32_t>(matches.slots);
  stream.for_each(matches.slots, MeasureStarts{rows, matches, distances.data()});
  return distances;
}

class ResultWriter {
 public:
  ResultWriter(const Stream& stream, const Recipe& recipe, const ArrayData& type,
               const SurveyedRows& rows, DeviceMatches matches)
      : stream_(stream),
        recipe_(recipe),
        rows_(rows),
        matches_(std::move(matches)),
        result_(type, stream.backend()) {}

  DeviceArray write() && {
    using enum Recipe::Kind;
    result_.size = rows_.count;
    if (recipe_.dropped.any()) drop_empty_matches();
    if (recipe_.kind >= kAllGroups) keep_wanted_matches();
    switch (recipe_.kind) {
      case kPresence:
        result_.values = pack_bits(stream_, rows_.count, NonZero{matches_.view.counts});
        break;
      case kCount: write_counts(); break;
      case kFirstPosition:
        result_.values =
            measure_starts(stream_, CharacterIndex(stream_, rows_).rows, matches_.view);
        break;
      case kFirstGroups: write_groups(result_); break;
      case kAllGroups: write_groups(result_.children[0]); break;
      case kAllPositions: write_spans(); break;
      case kReplaced: write_replaced(); break;
      case kSplit: write_split();
    }
    if (recipe_.kind == kAllGroups || recipe_.kind == kAllPositions)
      result_.offsets = std::move(matches_.first);
    if (recipe_.kind != kFirstGroups && rows_.is_valid.bytes != nullptr)
      result_.validity = pack_bits(stream_, rows_.count, rows_.is_valid);
    return std::move(result_);
  }

 private:
  void drop_empty_matches() {
    const Matches& all = matches_.view;
    const auto is_counted = stream_.allocate<std::uint32_t>(all.slots);
    stream_.for_each(all.slots, MarkCounted{rows_, all, recipe_.dropped, is_counted.data()});
    const Offsets before = stream_.offsets_of(is_counted.data(), all.slots);
    DeviceMatches kept{.counts = stream_.allocate<std::uint32_t>(rows_.count)};
    kept.view = {.counts = kept.counts.data(), .columns = all.columns};
    stream_.for_each(rows_.count, CountCounted{all.first, before.buffer.data(), kept.view.counts});
    kept.allocate_by_match(stream_, rows_.count);
    stream_.for_each(all.slots, KeepCounted{all, before.buffer.data(), kept.view});
    matches_ = std::move(kept);
  }

  /// Afterwards the table has a slot for each match.
  void keep_wanted_matches() {
    const Matches& all = matches_.view;
    if (all.first != nullptr && recipe_.most == 0) return;
    DeviceMatches kept{.counts = stream_.allocate<std::uint32_t>(rows_.count)};
    kept.view = {.counts = kept.counts.data(), .columns = all.columns};
    const std::uint32_t most =
        recipe_.most == 0 ? UINT32_MAX : std::min<std::size_t>(recipe_.most, UINT32_MAX);
    stream_.for_each(rows_.count, LimitCounts{all.counts, most, kept.view.counts});
    kept.allocate_by_match(stream_, rows_.count);
    stream_.for_each(all.slots,
                     KeepMatches{all, kept.view, recipe_.kept == MatchTable::End::kLast});
    matches_ = std::move(kept);
  }

  void write_counts() {
    // A row can have two matches for each byte: an empty one and a longer one.
    if (rows_.longest >= INT32_MAX / 2) {
      std::vector<std::uint32_t> counts(rows_.count);
      stream_.download(counts.data(), matches_.view.counts, rows_.count);
      check_counts_fit(counts);
    }
    result_.values = std::move(matches_.counts);
  }

  void gather(const PieceList& pieces, DeviceArray& text) const {
    if (recipe_.is_unset_null) return pieces.gather_with_nulls(text);
    pieces.gather(text);
  }

  /// `to` is one text, or a struct of them.
  void write_groups(DeviceArray& to) const {
    const std::uint32_t slots = to.size = matches_.view.slots;
    const std::size_t count = recipe_.columns.size() * slots;
    const PieceList pieces(stream_, count, Source::of(rows_));
    const auto columns = stream_.upload(recipe_.columns.data(), recipe_.columns.size());
    stream_.for_each(count, CutGroups{{rows_, matches_.view, pieces.view()}, columns.data()});
    if (to.kind == ArrayKind::kText) return gather(pieces, to);
    pieces.gather_columns(to, to.children, recipe_.is_unset_null,
                          &to == &result_ ? matches_.view.counts : nullptr);
  }

  void write_spans() {
    DeviceArray& lists = result_.children[0];
    DeviceArray& spans = lists.children[0];
    lists.size = matches_.view.slots;
    lists.offsets =
        write_positions(stream_, rows_, matches_.view, spans.children[0], spans.children[1]);
    spans.size = spans.children[0].size;
    spans.validity =
        pack_bits(stream_, spans.size, NotNegative{spans.children[0].values.as<std::int32_t>()});
  }

  /// Gathers each row's gaps, with `parts` for each match, as one row each of `pieces`. Returns
  /// where each row's pieces begin.
  Offsets cut_rows(const std::vector<TemplatePart>& parts, std::uint32_t part_count,
                   DeviceArray& text, Source templates = {}) const {
    const auto counts = stream_.allocate<std::uint32_t>(rows_.count);
    const auto overflows = stream_.filled<std::uint32_t>(1);
    stream_.for_each(rows_.count, CountRowPieces{rows_.is_valid, matches_.view.counts, part_count,
                                                 counts.data(), overflows.data()});
    Offsets first_pieces = stream_.offsets_of(counts.data(), rows_.count);
    const bool may_overflow =
        (2 * std::uint64_t{rows_.longest} + 2) * (part_count + 1) > UINT32_MAX;
    if (may_overflow && stream_.read(overflows.data()) != 0)
      throw LimitError("a row would be cut into more than 4,294,967,295 pieces");
    const PieceList pieces(stream_, first_pieces.total, Source::of(rows_), templates);
    const auto uploaded = stream_.upload(parts.data(), parts.size());
    stream_.for_each(std::size_t{matches_.view.slots} + rows_.count,
                     CutRows{{rows_, matches_.view, pieces.view()},
                             first_pieces.buffer.data(),
                             uploaded.data(),
                             part_count});
    gather(pieces, text);
    return first_pieces;
  }

  void write_replaced() {
    std::size_t part_count = 0;
    // With room around them, to be read in whole quads.
    const std::string margin(2 * sizeof(Quad), '\0');
    std::string texts = margin;
    for (const Replacement& replacement : recipe_.templates) {
      part_count = std::max(part_count, replacement.groups.size() + replacement.texts.size() -
                                            std::ranges::count(replacement.texts, ""));
      for (const std::string& text : replacement.texts) texts += text;
    }
    texts += margin;
    const auto uploaded = stream_.upload(bytes_of(texts), texts.size());
    const std::uint8_t* text = uploaded.data() + margin.size();
    std::vector<TemplatePart> parts;
    for (const auto& [own_texts, columns] : recipe_.templates) {
      const std::size_t end = parts.size() + part_count;
      for (std::size_t i = 0; i < own_texts.size(); text += own_texts[i++].size()) {
        if (!own_texts[i].empty())
          parts.push_back({text, static_cast<std::uint32_t>(own_texts[i].size())});
        if (i < columns.size()) parts.push_back({.column = columns[i]});
      }
      parts.resize(end, {text, 0});
    }
    const Offsets first_pieces =
        cut_rows(parts, part_count, result_, {uploaded.data(), texts.size()});
    auto offsets = stream_.allocate<std::uint64_t>(std::size_t{rows_.count} + 1);
    stream_.for_each(std::size_t{rows_.count} + 1,
                     PickOffsets{result_.offsets.as<std::uint64_t>(), first_pieces.buffer.data(),
                                 offsets.data()});
    result_.offsets = std::move(offsets);
    result_.size = rows_.count;
    if (result_.byte_count <= INT32_MAX) return;
    const auto survey = stream_.filled<Survey>(1);
    stream_.launch(SurveyRows{result_.rows(), survey.data()},
                   stream_.planner().survey(rows_.count));
    check_replaced_row(stream_.read(survey.data()).longest);
  }

  void write_split() {
    std::vector<TemplatePart> parts;
    parts.reserve(recipe_.columns.size());
    for (const std::uint32_t column : recipe_.columns) parts.push_back({.column = column});
    result_.offsets = cut_rows(parts, parts.size(), result_.children[0]).buffer;
  }

  const Stream& stream_;
  const Recipe& recipe_;
  const SurveyedRows& rows_;
  DeviceMatches matches_;
  DeviceArray result_;
};

}  // namespace

Memory write_positions(const Stream& stream, const SurveyedRows& rows, const Matches& matches,
                       DeviceArray& starts, DeviceArray& ends) {
  const std::size_t slots = matches.slots;
  starts.size = ends.size = slots * matches.columns;
  starts.values = stream.allocate<std::int32_t>(starts.size);
  ends.values = stream.allocate<std::int32_t>(ends.size);
  Memory offsets = stream.allocate<std::uint64_t>(slots + 1);
  const CharacterIndex index(stream, rows);
  const Offsets summed =
      stream.offsets_of(measure_starts(stream, index.rows, matches).data(), slots);
  stream.for_each(slots + 1,
                  WriteSpans{index.rows, matches, summed.buffer.data(), offsets.as<std::uint64_t>(),
                             starts.values.as<std::int32_t>(), ends.values.as<std::int32_t>()});
  return offsets;
}

DeviceArray write_result(const Stream& stream, const Recipe& recipe, const ArrayData& type,
                         const SurveyedRows& rows, DeviceMatches matches) {
  const DeviceStage stage(stream, "write", rows.text_bytes(), rows.count);
  return ResultWriter(stream, recipe, type, rows, std::move(matches)).write();
}

}  // namespace harrow::regex::cuda
