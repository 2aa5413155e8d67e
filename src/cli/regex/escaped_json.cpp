#include "cli/regex/escaped_json.hpp"

#include <arrow/array/array_binary.h>

#include "files/values/json_objects.hpp"
#include "files/values/json_strings.hpp"
#include "files/values/text_column.hpp"

namespace harrow::cli {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// It may have text before and after it, as a log's time and level.
std::string_view json_within(std::string_view text) {
  for (const std::string_view brackets : {"{}", "[]", "\"\""}) {
    const std::size_t open = text.find(brackets[0]);
    const std::size_t close = text.rfind(brackets[1]);
    if (close == kNowhere || open >= close) continue;
    const std::string_view inner = text.substr(open, close + 1 - open);
    if (files::is_json(inner)) return inner;
  }
  return {};
}

std::vector<HiddenHit> strings_with_escapes(const arrow::BinaryArray& texts) {
  std::vector<HiddenHit> found;
  const std::string_view all(
      reinterpret_cast<const char*>(texts.raw_data()) + texts.value_offset(0),
      texts.total_values_length());
  if (all.find('\\') == kNowhere) return found;
  for (std::int64_t row = 0; row < texts.length(); ++row) {
    const std::string_view text = texts.GetView(row);
    if (texts.IsNull(row) || text.find('\\') == kNowhere) continue;
    std::string_view json = json_within(text);
    for (std::size_t at = 0; (at = json.find('"')) != kNowhere;) {
      const std::string_view spelling = json.substr(at, files::json_string_length(json.substr(at)));
      json.remove_prefix(at + spelling.size());
      if (spelling.find('\\') == kNowhere) continue;
      const std::size_t start = spelling.data() - text.data();
      found.push_back({row, {start, start + spelling.size()}});
      files::append_json_value(spelling, found.back().value);
    }
  }
  return found;
}

}  // namespace

std::vector<HiddenHit> find_hidden_hits(const files::ArrayPointer& texts,
                                        const RedactStrings& as_spelt,
                                        const RedactStrings& in_depth) {
  if (texts->length() == 0 || !files::holds_text(*texts->type())) return {};
  const auto rows = files::as_bytes(texts);
  std::vector<HiddenHit> candidates = strings_with_escapes(*rows);
  if (candidates.empty()) return {};
  files::TextColumn spellings;
  files::TextColumn values;
  for (const HiddenHit& hit : candidates) {
    const auto [start, end] = hit.spelling;
    spellings.append(rows->GetView(hit.row).substr(start + 1, end - start - 2));
    values.append(hit.value);
  }
  const auto seen = files::as_bytes(as_spelt(std::move(spellings).finish(arrow::utf8())));
  const auto due = files::as_bytes(in_depth(std::move(values).finish(arrow::utf8())));
  std::vector<HiddenHit> hits;
  for (std::int64_t i = 0; i < due->length(); ++i) {
    HiddenHit& hit = candidates[i];
    hit.redacted = due->GetString(i);
    if (hit.redacted == hit.value) continue;
    std::string without_decoding;
    files::append_json_value('"' + seen->GetString(i) + '"', without_decoding);
    if (hit.redacted != without_decoding) hits.push_back(std::move(hit));
  }
  return hits;
}

files::ArrayPointer without_hidden_hits(const files::ArrayPointer& texts,
                                        const std::vector<HiddenHit>& hits) {
  if (hits.empty()) return texts;
  const auto rows = files::as_bytes(texts);
  files::TextColumn result;
  auto hit = hits.begin();
  for (std::int64_t row = 0; row < rows->length(); ++row) {
    if (rows->IsNull(row)) {
      result.append_null();
      continue;
    }
    const std::string_view text = rows->GetView(row);
    std::size_t done = 0;
    for (; hit != hits.end() && hit->row == row; ++hit) {
      const auto [start, end] = hit->spelling;
      std::string piece(text.substr(done, start - done));
      files::append_respelt_json(hit->redacted, text.substr(start, end - start), piece);
      result.append_piece(piece);
      done = end;
    }
    result.append(text.substr(done));
  }
  const bool is_text = texts->type_id() == arrow::Type::STRING;
  return files::cast(std::move(result).finish(is_text ? arrow::utf8() : arrow::binary()),
                     texts->type(), "text");
}

}  // namespace harrow::cli
