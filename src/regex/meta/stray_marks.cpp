#include "regex/meta/stray_marks.hpp"

#include <algorithm>

#include "regex/matches/match_error.hpp"
#include "regex/simd/high_bytes.hpp"

namespace harrow::regex {
namespace {

std::uint8_t lead_byte_of(char32_t point) {
  std::string bytes;
  append_utf8(bytes, point);
  return bytes[0];
}

}  // namespace

StrayMarkSearch::StrayMarkSearch(const Choice& choice)
    : choice_(choice), classes_(choice.plan->class_tables().view(kInPlace)), table_(choice.query) {
  for (const CharRange range : choice.plan->syntax().semantics.marks->set().ranges()) {
    for (unsigned lead = lead_byte_of(range.first); lead <= lead_byte_of(range.last); ++lead)
      leads_.add(lead);
  }
}

void StrayMarkSearch::find_rows(const Batch& batch) {
  find_high_bytes({batch.text, batch.bytes()}, leads_, positions_);
  rows_.clear();
  const std::uint32_t* end = batch.offsets;  // of the row that holds the position
  for (const std::uint32_t at : positions_.span()) {
    while (*end <= at) ++end;
    const auto row = static_cast<std::uint32_t>(end - 1 - batch.offsets);
    if (!rows_.empty() && rows_.back() == row) continue;
    const PlainText text{batch.text + end[-1], *end - end[-1]};
    if (classes_.starts_stray_marks(text, at - end[-1])) rows_.push_back(row);
  }
}

void StrayMarkSearch::correct(const Batch& batch, MatchTable& table) {
  find_rows(batch);
  if (rows_.empty()) return;
  if (!backtracker_) backtracker_ = start_backtracker(*choice_.plan, choice_.query);
  const Batch part = selection_.select(batch, rows_.span());
  table_.reset(part.rows);
  try {
    RowList none;
    backtracker_->run(part, table_, none);
  } catch (RowError& error) {
    error.row = rows_[error.row];
    throw;
  }
  table.drop_rows(rows_.span());
  table.merge(table_, part, rows_.span(), batch);
}

}  // namespace harrow::regex
