#pragma once

#include <array>

#include "columns/batch.hpp"
#include "regex/engines/lazy_dfa/lazy_dfa.hpp"

namespace harrow::regex {

struct DfaRow {
  const std::uint8_t* begin;
  const std::uint8_t* end;
  const std::uint8_t* closing_break;  // or `end`
};

/// Reads rows as the symbols of a DFA.
class DfaText {
 public:
  struct Read {
    Symbol symbol;
    std::uint32_t length;
  };

  DfaText(const EquivalenceClasses& alphabet, Newlines newlines)
      : alphabet_(alphabet), newlines_(newlines) {
    byte_symbols_.fill(alphabet_.meanings.size());
    std::copy_n(alphabet_.direct.begin(), 128, byte_symbols_.begin());
  }

  Symbol edge() const { return alphabet_.edge; }
  /// Beyond ASCII, the entry of a state that is always missing.
  Symbol symbol_of_byte(std::uint8_t byte) const { return byte_symbols_[byte]; }

  DfaRow row_of(const columns::Batch& batch, std::uint32_t index) const {
    const std::uint8_t* begin = batch.text + batch.offsets[index];
    const std::uint8_t* end = batch.text + batch.offsets[index + 1];
    return {begin, end, alphabet_.sees_closing_break ? closing_break(begin, end, newlines_) : end};
  }

  Read after(const std::uint8_t* at, const DfaRow& row) const {
    if (at < row.closing_break && *at < 0x80) return {byte_symbols_[*at], 1};
    return at == row.end ? Read{alphabet_.edge, 0} : symbol_of(decode(at, row.end), at, row);
  }
  Read before(const std::uint8_t* at, const DfaRow& row) const {
    if (at == row.begin) return {alphabet_.edge, 0};
    if (at <= row.closing_break && at[-1] < 0x80) return {byte_symbols_[at[-1]], 1};
    const Character character = decode_before(row.begin, at);
    return symbol_of(character, at - character.length, row);
  }

 private:
  Read symbol_of(Character character, const std::uint8_t* at, const DfaRow& row) const {
    return {at == row.closing_break ? alphabet_.closing_symbol_of(character.point)
                                    : alphabet_.symbol_of(character.point),
            character.length};
  }

  const EquivalenceClasses& alphabet_;
  Newlines newlines_;
  std::array<Symbol, 256> byte_symbols_{};
};

}  // namespace harrow::regex
