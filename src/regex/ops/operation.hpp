#pragma once

#include "columns/array_data.hpp"
#include "harrow/regex/pattern.hpp"
#include "regex/matches/match_table.hpp"
#include "regex/syntax/replacement.hpp"
#include "regex/syntax/tree.hpp"

namespace harrow::regex {

using columns::ArrayData;
using columns::Batch;
using columns::TextType;

/// Where a match may lie.
enum class Anchoring : std::uint8_t { kAnywhere, kAtStart, kWholeRow };

/// What an operation makes of the match table, as data: for `make_writer` on the host, and for a
/// device's kernels.
struct Recipe {
  enum class Kind : std::uint8_t {
    kPresence,
    kCount,
    kFirstPosition,
    kFirstGroups,
    // These list a row's matches.
    kAllGroups,
    kAllPositions,
    kReplaced,
    kSplit,
  };

  Kind kind;
  /// The table's columns that are returned.
  std::vector<std::uint32_t> columns;
  /// One, or one for each member of a set, with the table's columns in place of the groups.
  std::vector<Replacement> templates;
  bool is_unset_null = false;
  bool counts_bytes = false;  // for kFirstPosition, on the CPU
  DroppedMatches dropped;     // before `most` counts
  std::size_t most = 0;       // matches of a row; zero for all
  MatchTable::End kept = MatchTable::End::kFirst;
  /// Whether each row is read only at its start, so that memory is idle while the result is
  /// written.
  bool reads_ahead = false;
};

/// What an operation asks about each row, and how it turns the answer into values.
struct Operation {
  const char* name;
  Anchoring anchoring = Anchoring::kAnywhere;
  Query query;
  /// An array of the result's type, without rows.
  ArrayData result;
  Recipe recipe;
};

Operation contains_operation(Anchoring anchoring);
Operation count_operation(const Syntax& syntax);
Operation find_operation(bool in_bytes);
Operation findall_operation(const Syntax& syntax, TextType type,
                            const ExtractOptions& options = {});
Operation extract_operation(const Syntax& syntax, TextType type, const ExtractOptions& options);
Operation extract_all_operation(const Syntax& syntax, TextType type, const ExtractOptions& options);
Operation spans_operation(const Syntax& syntax);
Operation replace_operation(const Syntax& syntax, TextType type, std::string_view replacement,
                            const ReplaceOptions& options);
Replacement read_replacement(const Syntax& syntax, TextType type, std::string_view replacement,
                             const ReplaceOptions& options);
Operation split_operation(const Syntax& syntax, TextType type, std::size_t maxsplit,
                          MatchTable::End kept);

}  // namespace harrow::regex
