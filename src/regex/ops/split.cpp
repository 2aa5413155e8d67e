// split and rsplit.
#include "regex/ops/building_blocks.hpp"
#include "regex/simd/output.hpp"

namespace harrow::regex {
namespace {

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

Operation split_operation(const Syntax& syntax, TextType type, std::size_t maxsplit,
                          MatchTable::End kept) {
  const bool first_only = maxsplit == 1 && kept == MatchTable::End::kFirst;
  return {.name = kept == MatchTable::End::kFirst ? "split" : "rsplit",
          .query = span_query(first_only ? Query::Scope::kFirst : Query::Scope::kAll,
                              all_groups(syntax)),
          .result = ArrayData::list_of(ArrayData::of_text(type)),
          .make_writer = every_thread(SplitWriter(first_only ? 0 : maxsplit, kept)),
          .recipe = {.kind = Recipe::Kind::kSplit,
                     .columns = all_groups(syntax),
                     .is_unset_null = !syntax.group_names.empty(),
                     .most = maxsplit,
                     .kept = kept}};
}

}  // namespace harrow::regex
