#pragma once

#include "regex/meta/pipeline.hpp"

namespace harrow::regex {

/// A stretch of a row, in positions of its batch.
struct Piece {
  std::uint32_t begin;
  std::uint32_t end;
  /// Otherwise it is not between two cuts, and only tells of a match that lies wholly inside it.
  bool is_cut = true;
};

/// The choice for the pieces of rows that `choice` searches.
Choice choose_for_pieces(const Choice& choice, Query::Scope scope);

/// Searches pieces of rows as rows of their own. Each is copied with a margin on both sides, for
/// what looks at its neighbours, and the matches that start in a margin are dropped.
class PieceSearch {
 public:
  /// The pieces' choice may ask for the first match alone only if they all begin their rows.
  PieceSearch(const Choice& for_pieces, const Query& query);

  /// Starts on rows that lie in `text`, and are numbered up to `rows`.
  void reset(const std::uint8_t* text, std::uint32_t rows);
  /// Rows and their pieces come in order. A `RowError` has the row's number.
  void add(std::uint32_t number, Span row, Piece piece);
  /// What is found so far. It has the query's answer for each row after `finish`.
  MatchTable& found() { return found_; }
  void finish();

 private:
  struct Copy {
    Piece piece;  // its end is past the row's if it owns that position
    std::uint32_t from;
    std::uint32_t number;
  };

  void search(const std::uint8_t* text);

  std::uint32_t margin_;
  const Query& query_;
  Pipeline pipeline_;
  MatchTable found_;
  const std::uint8_t* source_ = nullptr;
  Buffer<Copy> copies_;
  Buffer<std::uint8_t> text_;
  Buffer<std::uint32_t> offsets_;
};

}  // namespace harrow::regex
