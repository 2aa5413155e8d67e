#include "regex/ops/building_blocks.hpp"

#include <algorithm>
#include <numeric>

#include "regex/ops/output.hpp"

namespace harrow::regex {

GroupList all_groups(const Syntax& syntax) {
  GroupList groups(syntax.group_names.size());
  std::iota(groups.begin(), groups.end(), 1);
  return groups;
}

Query span_query(Query::Scope scope, GroupList groups) {
  std::erase(groups, 0);
  std::ranges::sort(groups);
  groups.erase(std::ranges::unique(groups).begin(), groups.end());
  return {scope, Query::Detail::kSpans, std::move(groups)};
}

std::vector<std::uint32_t> columns_of(const GroupList& groups, const Query& query) {
  std::vector<std::uint32_t> columns;
  for (const std::uint32_t group : groups) {
    columns.push_back(std::ranges::upper_bound(query.groups, group) - query.groups.begin());
  }
  return columns;
}

ArrayData struct_of_groups(const Syntax& syntax, const GroupList& groups, TextType type) {
  std::vector<ArrayData> fields;
  for (const std::uint32_t group : groups) {
    const bool has_name = group > 0 && !syntax.group_names[group - 1].empty();
    fields.push_back(ArrayData::of_text(type).named(has_name ? syntax.group_names[group - 1]
                                                             : std::to_string(group)));
  }
  return ArrayData::struct_of(std::move(fields));
}

void append_lists(std::span<const std::uint32_t> counts, ArrayData& lists) {
  std::uint32_t end = lists.offsets.back();
  std::uint32_t* offsets = lists.offsets.extend(counts.size());
  for (const std::uint32_t count : counts) *offsets++ = end += count;
}

void append_pieces_or_nulls(const Batch& batch, ConstSpanView spans, ArrayData& strings) {
  append_pieces(batch, spans, strings);
  append_is_set(spans, strings.validity);
}

std::uint32_t count_characters(const std::uint8_t* begin, const std::uint8_t* end) {
  std::uint32_t count = 0;
  while (begin < end) {
    if (end - begin >= 8 && (load_unaligned<std::uint64_t>(begin) & 0x8080808080808080) == 0) {
      begin += 8;
      count += 8;
    } else {
      begin += decode(begin, end).length;
      ++count;
    }
  }
  return count;
}

void CharacterCounter::move_near(std::uint32_t byte) {
  const std::uint32_t wanted = (byte - row_begin_) / kStride;
  if (landmarks_.empty()) landmarks_.push_back({row_begin_, 0});
  while (landmarks_.size() <= wanted) {
    const Landmark last = landmarks_.back();
    std::uint32_t next = row_begin_ + landmarks_.size() * kStride;
    while (!is_boundary(text_ + last.byte, text_ + next, text_ + byte)) ++next;
    landmarks_.push_back(
        {next, last.character + count_characters(text_ + last.byte, text_ + next)});
  }
  byte_ = landmarks_[wanted].byte;
  character_ = landmarks_[wanted].character;
}

}  // namespace harrow::regex
