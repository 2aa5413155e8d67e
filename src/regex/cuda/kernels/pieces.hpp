// Which pieces of the rows each operation returns.
#pragma once

#include "regex/cuda/kernels/gather.hpp"
#include "regex/cuda/kernels/matches.hpp"

namespace harrow::regex::cuda {

struct Cutter {
  Rows rows;
  Matches matches;
  Pieces pieces;

  HARROW_INLINE void cut(std::size_t piece, std::uint32_t row, Span span) const {
    pieces.set(piece, span.end == kUnset ? nullptr : rows.bytes + rows.offset(row) + span.start,
               span.end - span.start);
  }
  HARROW_INLINE void cut_gap(std::size_t piece, std::uint32_t row, std::uint32_t slot) const {
    cut(piece, row, {matches.gap_start(row, slot), matches.span(0, slot).start});
  }
  /// What follows the row's last match.
  HARROW_INLINE void cut_tail(std::size_t piece, std::uint32_t row) const {
    cut(piece, row,
        {matches.gap_start(row, matches.first[row + 1]),
         rows.is_valid(row) ? rows.text(row).size : 0});
  }
};

/// By group and slot.
struct CutGroups : Cutter {
  static constexpr const char* kName = "cut_groups";

  const std::uint32_t* columns;  // of the match table

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::uint32_t slot = i % matches.slots;
    cut(i, matches.row(slot),
        matches.is_used(slot) ? Span(matches.span(columns[i / matches.slots], slot))
                              : Span{kUnset, kUnset});
  }
};

/// By row: as many of the first groups as the row's list has room for.
struct CutGroupLists : Cutter {
  static constexpr const char* kName = "cut_group_lists";

  const std::uint64_t* lists;

  HARROW_INLINE void operator()(std::size_t row) const {
    for (std::uint32_t i = 0; i < lists[row + 1] - lists[row]; ++i)
      cut(lists[row] + i, row, matches.span(i + 1, row));
  }
};

/// A text of a template, or else a column of the match table.
struct TemplatePart {
  const std::uint8_t* text;
  std::uint32_t length;
  std::uint32_t column;
};

/// A row is, for each match, the gap before it and some parts; and then its tail. For `replace` the
/// parts are the template's, and for `split` the groups.
struct CutRows : Cutter {
  static constexpr const char* kName = "cut_rows";

  const std::uint64_t* first_pieces;  // by row
  const TemplatePart* parts;          // for a set, so many for each member
  std::uint32_t part_count;

  /// First the slots, then the rows.
  HARROW_INLINE void operator()(std::size_t i) const {
    if (i >= matches.slots) {
      const std::uint32_t row = i - matches.slots;
      if (rows.is_valid(row)) cut_tail(first_pieces[row + 1] - 1, row);
      return;
    }
    const std::uint32_t row = matches.row(i);
    std::uint64_t piece = first_pieces[row] + (i - matches.first[row]) * (part_count + 1);
    cut_gap(piece, row, i);
    const TemplatePart* own =
        parts + (matches.members != nullptr ? std::size_t{matches.members[i]} * part_count : 0);
    for (const TemplatePart* part = own; part != own + part_count; ++part) {
      if (part->text != nullptr) {
        pieces.set(++piece, part->text, part->length);
      } else {
        cut(++piece, row, matches.span(part->column, i));
      }
    }
  }
};

struct CountRowPieces {
  static constexpr const char* kName = "count_row_pieces";

  Bits is_valid;
  const std::uint32_t* counts;
  std::uint32_t part_count;
  std::uint32_t* piece_counts;
  std::uint32_t* overflows;

  HARROW_INLINE void operator()(std::size_t row) const {
    const std::uint64_t count =
        is_valid(row) ? std::uint64_t{counts[row]} * (part_count + 1) + 1 : 0;
    if (count > UINT32_MAX) atomic_or(overflows, 1);
    piece_counts[row] = count;
  }
};

struct PickOffsets {
  static constexpr const char* kName = "pick_offsets";

  const std::uint64_t* offsets;
  const std::uint64_t* places;
  std::uint64_t* picked;

  HARROW_INLINE void operator()(std::size_t i) const { picked[i] = offsets[places[i]]; }
};

/// The item at one place of each row's list, if the list is that long.
struct HasPlace {
  const std::uint64_t* lists;
  std::uint32_t place;

  HARROW_INLINE bool operator()(std::size_t row) const {
    return lists[row] + place < lists[row + 1];
  }
};

/// By place, from the first's on, and row.
struct CutPlaces {
  static constexpr const char* kName = "cut_places";

  HasPlace first;
  std::size_t rows;
  Rows items;
  Pieces pieces;

  HARROW_INLINE void operator()(std::size_t i) const {
    const std::size_t row = i % rows;
    const HasPlace has_place{first.lists, static_cast<std::uint32_t>(first.place + i / rows)};
    const std::uint64_t item = has_place.lists[row] + has_place.place;
    const PlainText text = has_place(row) && items.is_valid(item) ? items.text(item) : PlainText{};
    pieces.set(i, text.bytes, text.size);
  }
};

}  // namespace harrow::regex::cuda
