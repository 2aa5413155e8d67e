#include "regex/ops/building_blocks.hpp"

namespace harrow::regex {
namespace {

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

}  // namespace

Operation spans_operation(const Syntax& syntax) {
  std::vector<ArrayData> ends;
  ends.push_back(ArrayData::of_integers().named("start"));
  ends.push_back(ArrayData::of_integers().named("end"));
  return {.name = "spans",
          .query = span_query(Query::Scope::kAll, all_groups(syntax)),
          .result = ArrayData::list_of(ArrayData::list_of(ArrayData::struct_of(std::move(ends)))),
          .make_writer = every_thread(write_spans),
          .recipe = {Recipe::Kind::kAllPositions}};
}

}  // namespace harrow::regex
