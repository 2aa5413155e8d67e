#include "regex/sets/set_operation.hpp"

#include <algorithm>
#include <numeric>

#include "regex/ops/building_blocks.hpp"
#include "regex/ops/output.hpp"
#include "regex/sets/merge_hits.hpp"

namespace harrow::regex {
namespace {

/// Null where no pattern matches.
void write_members(const SetMatches& matches, ArrayData& integers) {
  for (std::size_t match = 0; const std::uint32_t count : matches.table.counts()) {
    integers.integers.push_back(count > 0 ? static_cast<std::int32_t>(matches.members[match++])
                                          : 0);
  }
  append_nonzero(matches.table.counts(), integers.validity);
}

void write_counts_by_member(const SetProgram& set, const Batch& batch, const SetMatches& matches,
                            ArrayData& lists) {
  auto& numbers = lists.children[0].integers;
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    const std::size_t size = batch.is_valid(row) ? set.size() : 0;
    std::int32_t* counts = numbers.extend(size);
    std::fill_n(counts, size, 0);
    for (const std::size_t end = match + matches.table.counts()[row]; match < end; ++match)
      ++counts[matches.members[match]];
    lists.offsets.push_back(numbers.size());
  }
}

void write_groups(const SetProgram& set, const Batch& batch, const SetMatches& matches,
                  ArrayData& lists) {
  std::size_t total = 0;
  for (const std::uint32_t member : matches.members) total += set.group_count(member);
  SpanColumn pieces;
  pieces.resize(total);
  for (std::size_t match = 0, piece = 0; const std::uint32_t count : matches.table.counts()) {
    const std::uint32_t groups = count > 0 ? set.group_count(matches.members[match]) : 0;
    for (std::uint32_t group = 1; group <= groups; ++group)
      pieces.view()[piece++] = Span(matches.table.spans(group)[match]);
    lists.offsets.push_back(lists.offsets.back() + groups);
    match += count;
  }
  append_nonzero(matches.table.counts(), lists.validity);
  append_pieces_or_nulls(batch, pieces.view(), lists.children[0]);
}

void write_spans(const Batch& batch, const SetMatches& matches, ArrayData& spans) {
  spans.validity.append_ones(matches.members.size());
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    CharacterCounter counter(batch.text, batch.offsets[row]);
    for (const std::size_t end = match + matches.table.counts()[row]; match < end; ++match) {
      const Span span = matches.table.spans(0)[match];
      spans.children[0].integers.push_back(static_cast<std::int32_t>(matches.members[match]));
      spans.children[1].integers.push_back(counter.position_of(span.start));
      spans.children[2].integers.push_back(counter.position_of(span.end));
    }
  }
}

void write_byte_spans(const Batch& batch, const SetMatches& matches, ArrayData& lists) {
  auto& numbers = lists.children[0].integers;
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    for (const std::size_t end = match + matches.table.counts()[row]; match < end; ++match) {
      numbers.push_back(static_cast<std::int32_t>(matches.members[match]));
      for (std::uint32_t column = 0; column < matches.table.column_count(); ++column) {
        const Span span = matches.table.spans(column)[match];
        for (const std::uint32_t at : {span.start, span.end})
          numbers.push_back(span.end == kUnset ? -1 : static_cast<int>(at - batch.offsets[row]));
      }
    }
    lists.offsets.push_back(numbers.size());
  }
}

struct HitTable {
  SpanView::reference span(std::uint32_t column, std::uint32_t slot) const {
    return table->spans(column)[slot];
  }

  MatchTable* table;
  std::uint32_t* members;
  std::uint32_t columns;
};

void merge_hits(const SetOperation& operation, SetMatches& matches) {
  const auto columns = static_cast<std::uint32_t>(matches.table.column_count());
  const HitMerger<HitTable> merger{{&matches.table, matches.members.data(), columns},
                                   operation.whole_column};
  for (std::uint32_t first = 0, to = 0; std::uint32_t& count : matches.table.counts()) {
    const std::uint32_t end = first + count;
    count = merger.merge(std::exchange(first, end), end, to);
    to += count;
  }
}

void write_replaced(const SetOperation& operation, const Batch& batch, const SetMatches& matches,
                    ArrayData& result) {
  const MatchTable& table = matches.table;
  const auto copy = [&](Span span) {
    if (span.end != kUnset) result.bytes.append({batch.text + span.start, span.end - span.start});
  };
  for (std::size_t row = 0, match = 0; row < batch.rows; ++row) {
    const std::size_t first_byte = result.bytes.size();
    std::uint32_t done = batch.offsets[row];
    for (const std::size_t end = match + table.counts()[row]; match < end; ++match) {
      const Span span = table.spans(0)[match];
      copy({std::exchange(done, span.end), span.start});
      const auto& [texts, columns] =
          operation.templates[operation.has_one_template ? 0 : matches.members[match]];
      for (std::size_t i = 0; i < texts.size(); ++i) {
        result.bytes.append({bytes_of(texts[i]), texts[i].size()});
        if (i < columns.size()) copy(table.spans(columns[i])[match]);
        check_replaced_row(result.bytes.size() - first_byte + batch.offsets[row + 1] - done);
      }
    }
    copy({done, batch.offsets[row + 1]});
    result.offsets.push_back(result.bytes.size());
  }
}

std::uint32_t most_groups(const SetProgram& set) {
  std::uint32_t most = 0;
  for (std::uint32_t member = 0; member < set.size(); ++member)
    most = std::max(most, set.group_count(member));
  return most;
}

ArrayData struct_with_pattern(std::vector<ArrayData> fields) {
  fields.insert(fields.begin(), ArrayData::of_integers().named("pattern"));
  return ArrayData::struct_of(std::move(fields));
}

}  // namespace

SetOperation set_contains_operation() {
  return {"contains",
          SetOperation::Kind::kContains,
          {SetQuery::Kind::kFirst},
          ArrayData::of_booleans()};
}

SetOperation set_count_operation() {
  return {
      "count", SetOperation::Kind::kCount, {SetQuery::Kind::kLeftmost}, ArrayData::of_integers()};
}

SetOperation set_count_each_operation() {
  return {"count_each",
          SetOperation::Kind::kCountEach,
          {SetQuery::Kind::kEach},
          ArrayData::list_of(ArrayData::of_integers())};
}

SetOperation set_first_operation() {
  return {"first", SetOperation::Kind::kFirst, {SetQuery::Kind::kFirst}, ArrayData::of_integers()};
}

SetOperation set_which_operation() {
  return {"which",
          SetOperation::Kind::kWhich,
          {SetQuery::Kind::kWhich},
          ArrayData::list_of(ArrayData::of_integers())};
}

SetOperation set_extract_operation(const SetProgram& set, TextType type) {
  for (std::uint32_t member = 0; member < set.size(); ++member) {
    const Syntax& syntax = set[member].syntax();
    if (syntax.is_inexact.empty()) continue;
    as_member(member, [&] {
      for (const std::uint32_t group : all_groups(syntax)) check_exact(syntax, group);
    });
  }
  GroupList groups(most_groups(set));
  std::iota(groups.begin(), groups.end(), 1);
  std::vector<ArrayData> fields;
  fields.push_back(ArrayData::list_of(ArrayData::of_text(type)).named("groups"));
  return {"extract",
          SetOperation::Kind::kExtract,
          {SetQuery::Kind::kFirstMatch, groups},
          struct_with_pattern(std::move(fields))};
}

SetOperation set_spans_operation() {
  std::vector<ArrayData> fields;
  fields.push_back(ArrayData::of_integers().named("start"));
  fields.push_back(ArrayData::of_integers().named("end"));
  return {"spans",
          SetOperation::Kind::kSpans,
          {SetQuery::Kind::kLeftmost},
          ArrayData::list_of(struct_with_pattern(std::move(fields)))};
}

SetOperation set_replace_operation(const SetProgram& set, TextType type,
                                   const std::vector<std::string>& replacements,
                                   const ReplaceOptions& options) {
  if (replacements.size() != 1 && replacements.size() != set.size()) {
    throw Error("there are " + std::to_string(replacements.size()) +
                " replacements: expected one, or one for each of the " +
                std::to_string(set.size()) + " patterns");
  }
  std::vector<Replacement> templates(set.size());
  GroupList groups;
  for (std::uint32_t member = 0; member < set.size(); ++member) {
    as_member(member, [&] {
      templates[member] = read_replacement(
          set[member].syntax(), type, replacements[replacements.size() == 1 ? 0 : member], options);
    });
    std::ranges::copy(templates[member].groups, std::back_inserter(groups));
  }
  const Query query = span_query(Query::Scope::kAll, groups);
  for (Replacement& replacement : templates)
    replacement.groups = columns_of(replacement.groups, query);
  const std::uint32_t most =
      options.count == 0 ? UINT32_MAX : std::min<std::size_t>(options.count, UINT32_MAX);
  return {"replace",
          SetOperation::Kind::kReplace,
          {SetQuery::Kind::kLeftmost, query.groups, most},
          ArrayData::of_text(type),
          std::move(templates),
          0,
          replacements.size() == 1 && groups.empty()};
}

SetOperation set_hits_operation() {
  SetOperation operation = set_spans_operation();
  operation.name = "hits";
  operation.query.kind = SetQuery::Kind::kHits;
  return operation;
}

SetOperation set_redact_operation(const SetProgram& set, TextType type,
                                  const std::vector<std::string>& replacements,
                                  const RedactOptions& options) {
  SetOperation operation =
      set_replace_operation(set, type, replacements, {.literal = options.literal});
  operation.name = "redact";
  operation.query.kind = SetQuery::Kind::kHits;
  // A group that no member has makes room for the whole match.
  const auto spare_column = static_cast<std::uint32_t>(operation.query.groups.size() + 1);
  for (Replacement& replacement : operation.templates) {
    for (std::uint32_t& column : replacement.groups) {
      if (column == 0) column = operation.whole_column = spare_column;
    }
  }
  if (operation.whole_column != 0) operation.query.groups.push_back(most_groups(set) + 1);
  return operation;
}

SetOperation set_byte_spans_operation(SetOperation other) {
  other.kind = SetOperation::Kind::kByteSpans;
  other.result = ArrayData::list_of(ArrayData::of_integers());
  return other;
}

void write_set_result(const SetProgram& set, const SetOperation& operation, const Batch& batch,
                      SetMatches& matches, ArrayData& result) {
  switch (operation.kind) {
    case SetOperation::Kind::kContains:
      return append_nonzero(matches.table.counts(), result.booleans);
    case SetOperation::Kind::kCount:
      std::ranges::copy(matches.table.counts(), result.integers.extend(batch.rows));
      return;
    case SetOperation::Kind::kCountEach: return write_counts_by_member(set, batch, matches, result);
    case SetOperation::Kind::kFirst: return write_members(matches, result);
    case SetOperation::Kind::kWhich:
      append_lists(matches.table.counts(), result);
      std::ranges::copy(matches.members,
                        result.children[0].integers.extend(matches.members.size()));
      return;
    case SetOperation::Kind::kExtract:
      append_nonzero(matches.table.counts(), result.validity);
      write_members(matches, result.children[0]);
      return write_groups(set, batch, matches, result.children[1]);
    case SetOperation::Kind::kSpans:
      append_lists(matches.table.counts(), result);
      return write_spans(batch, matches, result.children[0]);
    case SetOperation::Kind::kReplace:
      if (operation.query.kind == SetQuery::Kind::kHits) merge_hits(operation, matches);
      return write_replaced(operation, batch, matches, result);
    case SetOperation::Kind::kByteSpans: return write_byte_spans(batch, matches, result);
  }
}

}  // namespace harrow::regex
