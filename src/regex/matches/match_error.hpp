#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>

namespace harrow::regex {

/// For each of the arrays that the backtracker keeps for a row.
inline constexpr std::size_t kMostScratchBytes = std::size_t{4} << 30;

enum class MatchError : std::uint8_t { kNone, kOutOfScratch, kOutOfSteps };

/// A row that the backtracker cannot finish. Whoever passed it a part of the rows renumbers the
/// row on the way out, and the dispatcher turns it into a `LimitError`.
struct RowError : std::exception {
  RowError(MatchError error, std::size_t index, std::optional<std::uint32_t> of_set = {})
      : kind(error), row(index), member(of_set) {}

  MatchError kind;
  std::size_t row;
  std::optional<std::uint32_t> member;  // of a set, where it is known
};

}  // namespace harrow::regex
