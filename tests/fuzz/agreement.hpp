#pragma once

#include "target.hpp"

namespace harrow::fuzz {

/// The agreement target's input: these four options, the patterns, then the rows.
struct AgreementCase {
  static constexpr std::size_t kOptionBytes = 4;
  static constexpr char kBetweenPatterns = '\x1E';

  explicit AgreementCase(Input input)
      : flags(input.flags()),
        operation(input.option()),
        engine(input.option()),
        layout(input.option()),
        patterns(Input(input.piece()).pieces(kBetweenPatterns)),
        rows(input.pieces()) {}

  Flags flags;
  std::uint8_t operation;
  std::uint8_t engine;  // the instruction set, and whether and how the simulator runs
  std::uint8_t layout;  // how often the rows are repeated, and the operation's argument
  std::vector<std::string> patterns;  // several are a set
  std::vector<std::string> rows;
};

}  // namespace harrow::fuzz
