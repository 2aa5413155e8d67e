#pragma once

#include <array>

#include "regex/plan/byte_set.hpp"

namespace harrow::regex {

/// What the first two bytes of a multibyte character say about its being in a class.
struct Utf8Table {
  struct Verdicts {
    NibbleTable inside;     // every character that goes on with this byte is a member
    NibbleTable undecided;  // some are
  };

  Verdicts by_lead;
  std::array<Verdicts, 64> by_second;  // by the lead's low six bits
};

Utf8Table build_utf8_table(const CharSet& set);

}  // namespace harrow::regex
