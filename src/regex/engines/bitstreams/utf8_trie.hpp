// Up to seven classes as a trie over the bytes of multibyte characters. An entry has a bit for each
// class, or says that the next byte must be seen. Nodes are built when the text first needs them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "regex/syntax/char_set.hpp"

namespace harrow::regex {

class Utf8Trie {
 public:
  static constexpr std::size_t kMostClasses = 7;
  static constexpr std::uint8_t kUndecided = 0x80;

  /// By a byte's low six bits.
  using Entries = std::array<std::uint8_t, 64>;

  /// A node that the text needs often enough to be looked up at every position.
  struct Shortcut {
    alignas(64) Entries entries;
    std::uint8_t lead;
    std::uint8_t second;  // only in a node for third bytes
  };

  explicit Utf8Trie(std::vector<const CharSet*> sets);

  const Entries& by_lead() const { return root_->entries; }
  std::span<const Shortcut> by_second() const { return by_second_; }
  std::span<const Shortcut> by_third() const { return by_third_; }

  /// The classes of a valid character whose lead is undecided. Its node may become a shortcut.
  std::uint8_t look_up(const std::uint8_t* character) {
    Node* node = &child_of(*root_, character, 1);
    std::uint32_t depth = 1;
    for (; node->entries[character[depth] % 64] == kUndecided; ++depth) {
      if (depth == 2) return classes_of(decode(character, character + 4).point);
      node = &child_of(*node, character, 2);
    }
    if (std::exchange(node->period, period_) != period_) node->visits = 0;
    if (++node->visits == kVisitsToPay) add_shortcut(*node, character, depth);
    return node->entries[character[depth] % 64];
  }

  /// To be called for each `kPeriodBlocks` of text, in which visits are counted.
  void next_period();
  static constexpr std::size_t kPeriodBlocks = 128;

 private:
  /// A shortcut costs about as much in one period as this many calls of `look_up`.
  static constexpr std::uint32_t kVisitsToPay = 12;

  struct Node {
    Entries entries;
    std::vector<std::unique_ptr<Node>> children;  // 64, once it has any
    std::uint32_t period = 0;
    std::uint32_t visits = 0;
  };

  /// The node for the character's first `length` bytes.
  Node& child_of(Node& parent, const std::uint8_t* character, std::uint32_t length) const {
    const std::size_t index = character[length - 1] % 64;
    if (parent.children.empty() || !parent.children[index]) add_child(parent, character, length);
    return *parent.children[index];
  }
  void add_child(Node& parent, const std::uint8_t* character, std::uint32_t length) const;
  void add_shortcut(const Node& node, const std::uint8_t* character, std::uint32_t length);
  /// Each entry stands for `2^bits` code points, from `first` on.
  void fill(std::span<std::uint8_t> entries, char32_t first, std::uint32_t bits) const;
  std::uint8_t classes_of(char32_t point) const;

  std::vector<const CharSet*> sets_;
  std::unique_ptr<Node> root_;
  std::vector<Shortcut> by_second_;
  std::vector<Shortcut> by_third_;
  std::uint32_t period_ = 0;
};

}  // namespace harrow::regex
