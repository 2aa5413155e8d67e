#pragma once

#include <cstdint>
#include <vector>

#include "base/expected.hpp"
#include "regex/nfa/equivalence_classes.hpp"

namespace harrow::regex {

/// What a table finds: whether a row matches, where its matches end, or, backwards from such an
/// end, where the match starts.
enum class DenseKind : std::uint8_t { kPresence, kEnds, kStarts };

/// A DFA with every state built beforehand, as a device needs it.
///
/// The entries begin with a byte for each byte value: the column of an ASCII character, and else
/// `kStay`. Then each state has a row. Its columns go by their offset in bytes: `kStay`, one for
/// each symbol, the state's age and its sequel.
struct DenseDfa {
  /// The next state's number, above flags about the step to it.
  using Entry = std::uint16_t;
  static constexpr unsigned kFlagBits = 4;
  static constexpr std::uint32_t kMostStates = 1U << (16 - kFlagBits);
  /// A match ended for good before the symbol, and the state is that of the next search after it.
  /// This saves reading the symbol again. It comes without any other flag.
  static constexpr Entry kRestarted = 1;
  /// The best match so far ended before the symbol, or as many characters earlier as the age of the
  /// dead state that follows. For presence, every later step has this flag too.
  static constexpr Entry kMatched = 2;
  static constexpr Entry kDead = 4;  // no better match can follow, and the state stays

  /// What completes a match reads its lookarounds anew, so they must be short.
  static constexpr std::uint32_t kLongestLook = 256;

  static constexpr std::uint32_t kFirstRow = 256;
  /// Leaves the state as it is, so that steps can come in eights.
  static constexpr std::uint32_t kStay = 0;
  static constexpr std::uint32_t column_of(std::uint32_t symbol) { return 2 * symbol + 2; }
  static constexpr std::uint32_t age_column(std::uint32_t row_bytes) { return row_bytes - 4; }
  /// Forwards, a dead state's sequel begins the next search. Backwards, an idle state's begins the
  /// search, and any other's gives up all paths but the matches that wait for a lookbehind.
  static constexpr std::uint32_t sequel_column(std::uint32_t row_bytes) { return row_bytes - 2; }

  std::vector<Entry> entries;
  std::uint32_t row_bytes = 0;
  /// Forwards it is for the row's start. Backwards it is idle, and must read `lead` characters and
  /// one more on its way to the match's end.
  std::uint32_t first_state = 0;
  std::uint32_t lead = 0;

  std::uint32_t bytes() const { return entries.size() * sizeof(Entry); }
};

Expected<DenseDfa> build_dense_dfa(const Node& root, const ClassTable& classes,
                                   const EquivalenceClasses& alphabet, DenseKind kind);

}  // namespace harrow::regex
