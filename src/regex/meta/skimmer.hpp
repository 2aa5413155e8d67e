#pragma once

#include <optional>

#include "regex/engines/literal/needle_finder.hpp"
#include "regex/meta/pieces.hpp"

namespace harrow::regex {

/// Answers rows that are documents from a few pieces of each, and hands on those that it cannot.
class Skimmer {
 public:
  /// Whether the batch has such rows, and the pattern and the query let it skip any of their text.
  static bool suits(const Choice& choice, const Batch& batch);

  explicit Skimmer(const Choice& choice);

  /// As `Matcher::run`. Returns whether that saved time.
  bool run(const Batch& batch, MatchTable& table, RowList& deferred);

 private:
  enum class Way : std::uint8_t { kNone, kEnds, kHits, kHeads };
  /// A row that is not settled yet.
  struct Open {
    std::uint32_t row;
    std::uint32_t scanned_to;
    std::uint32_t searched_to;
    std::uint32_t tried_from;  // by the DFA, should it come to that
    std::int64_t budget;       // in bytes of pieces
  };
  /// What follows for a row in whose pieces of this round there is no match.
  enum class Next : std::uint8_t { kSettled, kHasMatch, kGoesOn, kLacksCuts, kDeferred };
  struct Trial {
    std::uint32_t row;
    std::uint32_t from;
  };
  struct Search {
    Search(const Choice& outer, Query::Scope scope)
        : choice(choose_for_pieces(outer, scope)), pieces(choice, outer.query) {}

    Choice choice;
    PieceSearch pieces;
  };

  static Way way_for(const Choice& choice);
  void run_round(const Batch& batch, std::uint32_t round, MatchTable& table, RowList& deferred);
  void try_dfa(const Batch& batch, MatchTable& table, RowList& deferred);
  Next pick_ends(const std::uint8_t* text, Span row);
  Next pick_head(const std::uint8_t* text, Span row, std::uint32_t round);
  Next pick_hits(const std::uint8_t* text, Span row, Open& open, std::uint32_t round);
  Next pick_hit(const std::uint8_t* text, Span row, Open& open, std::uint32_t position,
                std::optional<std::uint32_t> start);

  const Choice& choice_;
  const CutPlan& cuts_;
  Way way_;
  /// Whether a match in any piece will do, even in one that is not between cuts.
  bool takes_any_match_;
  bool looks_behind_;
  Search search_;
  std::unique_ptr<NeedleFinder> needles_;
  bool starts_with_dfa_ = false;  // since cuts were sought in vain in the last batch
  Query dfa_query_;
  std::unique_ptr<Matcher> dfa_;
  MatchTable dfa_table_;
  MatchTable dfa_found_;
  RowList dfa_deferred_;
  std::vector<Trial> without_cuts_;
  Buffer<Open> open_;
  Buffer<Next> next_;
  Buffer<Piece> picked_;
  RowList rows_;
  Buffer<std::uint32_t> offsets_;
};

}  // namespace harrow::regex
