// A pattern that is a list of words, written out.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/syntax/tree.hpp"

namespace harrow::regex {

/// What must hold at one end of a word: nothing, an assertion, or a peek.
struct WordEdge {
  const Semantics* semantics = nullptr;  // null for nothing
  const CharClass* peeked = nullptr;
  Assertion assertion{};
  Look look;
};

struct Word {
  static constexpr std::uint32_t kHeadBytes = 8;

  /// Its first bytes pass if `(bytes & mask) == value`, with an odd spelling read as its ASCII
  /// letter.
  std::uint64_t mask = 0;
  std::uint64_t value = 0;
  std::uint32_t rank = 0;  // in the order of preference
  std::uint32_t first_class = 0;
  std::uint32_t class_count = 0;
  std::uint8_t head_bytes = 0;
  bool is_all_head = true;  // so that bytes that pass, and have no odd spelling, are the word
};

struct WordList {
  struct Context {
    WordEdge front;
    WordEdge back;
    std::uint32_t owner;
  };

  /// Adds the words of a tree. If it is no list of words, it returns false and adds nothing.
  bool add(const Node& root, const Syntax& syntax, std::uint32_t owner = 0);

  std::vector<Word> words;
  std::vector<std::uint32_t> context_by_rank;
  std::vector<Context> contexts;
  std::vector<const CharClass*> classes;
  bool has_odd_spellings = false;
};

/// The lower-case ASCII letter that one of `kOddSpellings` stands for, or else zero.
constexpr std::uint8_t letter_of_odd_spelling(char32_t point) {
  return point == 0x130 || point == 0x131 ? 'i' : point == 0x17F ? 's' : point == 0x212A ? 'k' : 0;
}

/// Whether the group holds all that the tree matches.
bool is_whole_match(const Node& root, std::uint32_t group);

}  // namespace harrow::regex
