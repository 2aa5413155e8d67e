// What several operations have in common.
#pragma once

#include <span>
#include <vector>

#include "regex/ops/operation.hpp"

namespace harrow::regex {

using GroupList = std::vector<std::uint32_t>;

/// From 1 on.
GroupList all_groups(const Syntax& syntax);

/// Throws `Error` for a group that the pattern lacks, or if there is none to choose.
GroupList chosen_groups(const Syntax& syntax, const ExtractOptions& options);

/// Asks for the spans of the whole matches and of `groups`, which may repeat and may include 0.
Query span_query(Query::Scope scope, GroupList groups);

/// Of those that the dialect drops, the ones that this pattern can have.
inline DroppedMatches dropped_of(const Syntax& syntax, DroppedMatches dropped) {
  return syntax.root.nullable() ? dropped : DroppedMatches{};
}
inline DroppedMatches dropped_of(const Syntax& syntax) {
  return dropped_of(syntax, syntax.semantics.dropped);
}

std::vector<std::uint32_t> columns_of(const GroupList& groups, const Query& query);

/// A struct with a text field for each group, under its name or else its number.
ArrayData struct_of_groups(const Syntax& syntax, const GroupList& groups, TextType type);

/// Appends a list of `count` items for each count.
void append_lists(std::span<const std::uint32_t> counts, ArrayData& lists);

/// Appends a string for each span, and a null for each unset one.
void append_pieces_or_nulls(const Batch& batch, ConstSpanView spans, ArrayData& strings);

/// The number of characters in `[begin, end)`, which starts and ends between characters.
std::uint32_t count_characters(const std::uint8_t* begin, const std::uint8_t* end);

/// Turns byte positions of one row into character positions, counting from the last one asked for.
class CharacterCounter {
 public:
  CharacterCounter(const std::uint8_t* text, std::uint32_t row_begin)
      : text_(text), row_begin_(row_begin), byte_(row_begin) {}

  std::int32_t position_of(std::uint32_t byte) {
    if (std::max(byte, byte_) - std::min(byte, byte_) > kStride) move_near(byte);
    character_ += byte >= byte_ ? count_characters(text_ + byte_, text_ + byte)
                                : -count_characters(text_ + byte, text_ + byte_);
    byte_ = byte;
    return static_cast<std::int32_t>(character_);
  }

 private:
  static constexpr std::uint32_t kStride = 512;

  struct Landmark {
    std::uint32_t byte;
    std::uint32_t character;
  };

  /// A group in a lookaround can lie far from each match, so long ways are counted only once.
  void move_near(std::uint32_t byte);

  const std::uint8_t* text_;
  std::uint32_t row_begin_;
  std::vector<Landmark> landmarks_;  // the first boundary of each stride
  std::uint32_t byte_;
  std::uint32_t character_ = 0;
};

}  // namespace harrow::regex
