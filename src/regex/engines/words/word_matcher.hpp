#pragma once

#include "regex/engines/words/word_table.hpp"
#include "regex/matches/matcher.hpp"

namespace harrow::regex {

/// A row is scanned in stretches of this size, so that a search for its first match ends early.
inline constexpr std::uint32_t kWordStretchBytes = 256;

/// Each group of the query must be the whole match. The arguments must outlive it.
std::unique_ptr<Matcher> make_word_matcher(const WordTable& words, const Query& query);

}  // namespace harrow::regex
