#include "regex/ops/writer.hpp"

#include <algorithm>
#include <memory>

#include "regex/ops/building_blocks.hpp"
#include "regex/ops/output.hpp"

namespace harrow::regex {
namespace {

void write_presence(const Batch& /*batch*/, MatchTable& table, ArrayData& result) {
  append_nonzero(table.counts(), result.booleans);
}

void write_counts(const Batch& batch, MatchTable& table, ArrayData& result) {
  // A row can have two matches for each byte: an empty one and a longer one.
  if (batch.bytes() >= INT32_MAX / 2) check_counts_fit(table.counts());
  std::ranges::copy(table.counts(), result.integers.extend(batch.rows));
}

template <bool kInBytes>
void write_positions(const Batch& batch, MatchTable& table, ArrayData& result) {
  std::int32_t* positions = result.integers.extend(batch.rows);
  const ConstSpanView matches = table.spans(0);
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    positions[row] = -1;
    if (table.counts()[row] == 0) continue;
    const std::uint8_t* begin = batch.text + batch.offsets[row];
    const std::uint8_t* start = batch.text + matches[match++].start;
    positions[row] =
        static_cast<std::int32_t>(kInBytes ? start - begin : count_characters(begin, start));
  }
}

void write_spans(const Batch& batch, MatchTable& table, ArrayData& result) {
  append_lists(table.counts(), result);
  ArrayData& matches = result.children[0];
  ArrayData& spans = matches.children[0];
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    CharacterCounter counter(batch.text, batch.offsets[row]);
    for (const std::size_t end = match + table.counts()[row]; match < end; ++match) {
      matches.offsets.push_back(matches.offsets.back() + table.column_count());
      for (std::uint32_t column = 0; column < table.column_count(); ++column) {
        const Span span = table.spans(column)[match];
        const bool is_set = span.start != kUnset;
        spans.validity.push_back(is_set);
        spans.children[0].integers.push_back(is_set ? counter.position_of(span.start) : -1);
        spans.children[1].integers.push_back(is_set ? counter.position_of(span.end) : -1);
      }
    }
  }
}

/// Gives each row a span: its match's, or an unset one.
void spread_over_rows(std::span<const std::uint32_t> counts, ConstSpanView matches, SpanView rows) {
  for (std::size_t row = 0, match = 0; row < counts.size(); match += counts[row++]) {
    const std::uint32_t unset = counts[row] - 1;
    rows[row] = Span{matches[match].start | unset, matches[match].end | unset};
  }
}

struct FirstMatchWriter {
  void operator()(const Batch& batch, MatchTable& table, ArrayData& result) {
    append_nonzero(table.counts(), result.validity);
    by_row.resize(batch.rows);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const SpanColumn& matches = table.column(columns[i]);
      const bool all_match = table.size() == batch.rows;
      if (!all_match) spread_over_rows(table.counts(), matches.padded_view(), by_row.view());
      append_pieces_or_nulls(batch, (all_match ? matches : by_row).view(), result.children[i]);
    }
  }

  std::span<const std::uint32_t> columns;
  SpanColumn by_row;
};

struct AllMatchesWriter {
  void operator()(const Batch& batch, MatchTable& table, ArrayData& result) const {
    append_lists(table.counts(), result);
    ArrayData& items = result.children[0];
    const bool is_struct = items.kind == ArrayKind::kStruct;
    if (is_struct) items.validity.append_ones(table.size());
    const auto append = recipe.is_unset_null ? append_pieces_or_nulls : append_pieces;
    for (std::size_t i = 0; i < recipe.columns.size(); ++i)
      append(batch, table.spans(recipe.columns[i]), is_struct ? items.children[i] : items);
  }

  const Recipe& recipe;
};

Writer replacing_writer(const Recipe& recipe) {
  const auto& [texts, columns] = recipe.templates.front();
  const auto substitution = std::make_shared<Substitution>();
  substitution->reads_ahead = recipe.reads_ahead;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    substitution->pieces.push_back(
        {.text_offset = static_cast<std::uint32_t>(substitution->texts.size()),
         .text_length = static_cast<std::uint32_t>(texts[i].size()),
         .column = i < columns.size() ? columns[i] : 0});
    substitution->texts.append({bytes_of(texts[i]), texts[i].size()});
  }
  return [substitution, most = recipe.most, scratch = std::make_shared<Buffer<std::uint32_t>>()](
             const Batch& batch, MatchTable& table, ArrayData& result) {
    if (most > 1) table.keep(MatchTable::End::kFirst, most);
    append_replaced(batch, table, *substitution, *scratch, result);
  };
}

class SplitWriter {
 public:
  SplitWriter(std::size_t maxsplit, MatchTable::End kept) : maxsplit_(maxsplit), kept_(kept) {}

  void operator()(const Batch& batch, MatchTable& table, ArrayData& result) {
    if (maxsplit_ > 0) table.keep(kept_, maxsplit_);
    const std::size_t per_match = table.column_count();
    std::uint32_t end = result.offsets.back();
    std::uint32_t* offsets = result.offsets.extend(batch.rows);
    const std::uint32_t* counts = table.counts().data();
    for (std::uint32_t row = 0, rows = batch.rows; row < rows; ++row) {
      offsets[row] = end += counts[row] * per_match + (batch.is_valid(row) ? 1 : 0);
    }
    const std::size_t null_rows = batch.validity != nullptr ? batch.validity->count_zeros() : 0;
    gaps_.resize(table.size() + batch.rows - null_rows);
    list_gaps(batch, table, gaps_.padded_view());
    if (per_match == 1) return append_pieces(batch, gaps_.view(), result.children[0]);
    interleave_groups(batch, table);
    append_pieces_or_nulls(batch, pieces_.view(), result.children[0]);
  }

 private:
  /// As in `re.split`, each match's groups come between the gaps on either side of it.
  void interleave_groups(const Batch& batch, const MatchTable& table) {
    const ConstSpanView gaps = gaps_.view();
    pieces_.resize(gaps.size() + table.size() * (table.column_count() - 1));
    const SpanView pieces = pieces_.view();
    for (std::size_t row = 0, match = 0, gap = 0, piece = 0; row < batch.rows; ++row) {
      if (batch.is_valid(row)) pieces[piece++] = Span(gaps[gap++]);
      for (const std::size_t end = match + table.counts()[row]; match < end; ++match) {
        for (std::uint32_t column = 1; column < table.column_count(); ++column) {
          pieces[piece++] = Span(table.spans(column)[match]);
        }
        pieces[piece++] = Span(gaps[gap++]);
      }
    }
  }

  std::size_t maxsplit_;
  MatchTable::End kept_;
  SpanColumn gaps_;
  SpanColumn pieces_;
};

}  // namespace

Writer make_writer(const Recipe& recipe) {
  using enum Recipe::Kind;
  switch (recipe.kind) {
    case kPresence: return write_presence;
    case kCount: return write_counts;
    case kFirstPosition:
      return recipe.counts_bytes ? write_positions<true> : write_positions<false>;
    case kFirstGroups: return FirstMatchWriter{recipe.columns};
    case kAllGroups: return AllMatchesWriter{recipe};
    case kAllPositions: return write_spans;
    case kReplaced: return replacing_writer(recipe);
    case kSplit: break;
  }
  return SplitWriter(recipe.most, recipe.kept);
}

void check_counts_fit(std::span<const std::uint32_t> counts) {
  if (std::ranges::max(counts) > INT32_MAX)
    throw LimitError("a row has more matches than an int32 can count");
}

}  // namespace harrow::regex
