// Tells quickly where a pattern with a backreference cannot start. Mostly the way to the reference
// is a few class runs that leave no choice, as in `\b(\w+)\s+\1`. Passing over those finds where
// the group and the reference would begin, and the two must begin with the same character.
#pragma once

#include <optional>
#include <vector>

#include "base/plain_text.hpp"
#include "regex/syntax/tree.hpp"

namespace harrow::regex {

class StartFilter {
 public:
  /// Nothing if the pattern is not of that form. The classes must outlive it.
  static std::optional<StartFilter> of(const Node& root, const ClassTable& classes);

  /// The first character boundary from `at` on at which a match may start, or `kUnset`. The text is
  /// padded.
  std::uint32_t next_start(const PlainText& text, std::uint32_t at) const;

 private:
  class Builder;
  struct Run {
    const CharClass* set;
    std::uint32_t min;
    std::uint32_t max;
  };

  bool may_start(const PlainText& text, std::uint32_t at) const;
  std::uint32_t skip_unequal(const PlainText& text, std::uint32_t at) const;

  std::vector<Run> runs_;
  std::size_t group_run_ = 0;  // the group's first
  bool ignores_case_ = false;
  bool starts_word_ = false;
  /// Where the runs have one length, and it is small: the characters before the group and the
  /// reference.
  std::uint32_t group_offset_ = 0;
  std::uint32_t reference_offset_ = 0;
};

}  // namespace harrow::regex
