#include "regex/engines/bitstreams/utf8_trie.hpp"

#include <algorithm>
#include <utility>

namespace harrow::regex {
namespace {

constexpr std::size_t kMostShortcuts = 12;
/// Shortcuts are then learnt anew, in case the script has changed.
constexpr std::uint32_t kPeriodsToKeepShortcuts = 64;

}  // namespace

Utf8Trie::Utf8Trie(std::vector<const CharSet*> sets)
    : sets_(std::move(sets)), root_(std::make_unique<Node>()) {
  const std::span<std::uint8_t> leads = root_->entries;  // from 0xC0
  fill(leads.subspan(0, 32), 0, 6);
  fill(leads.subspan(32, 16), 0, 12);
  fill(leads.subspan(48, 5), 0, 18);
  by_second_.reserve(kMostShortcuts);
  by_third_.reserve(kMostShortcuts);
}

void Utf8Trie::fill(std::span<std::uint8_t> entries, char32_t first, std::uint32_t bits) const {
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    const std::span<const CharRange> ranges = sets_[set]->ranges();
    auto range = ranges.begin();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const char32_t low = first + (i << bits);
      const char32_t high = low + (1U << bits) - 1;
      if (range != ranges.end() && range->last < low) {
        range = std::ranges::lower_bound(range, ranges.end(), low, {}, &CharRange::last);
      }
      if (range == ranges.end() || range->first > high) continue;
      entries[i] |= range->first <= low && range->last >= high ? 1U << set : kUndecided;
    }
  }
  for (std::uint8_t& entry : entries) entry = std::min(entry, kUndecided);
}

void Utf8Trie::add_child(Node& parent, const std::uint8_t* character, std::uint32_t length) const {
  const Character seen = decode(character, character + 4);
  const std::uint32_t open_bits = 6 * (seen.length - length);
  auto child = std::make_unique<Node>();
  fill(child->entries, seen.point >> open_bits << open_bits, open_bits - 6);
  parent.children.resize(64);
  parent.children[character[length - 1] % 64] = std::move(child);
}

void Utf8Trie::add_shortcut(const Node& node, const std::uint8_t* character, std::uint32_t length) {
  std::vector<Shortcut>& shortcuts = length == 1 ? by_second_ : by_third_;
  const bool is_known = std::ranges::any_of(shortcuts, [&](const Shortcut& known) {
    return known.lead == character[0] && (length == 1 || known.second == character[1]);
  });
  if (is_known || by_second_.size() + by_third_.size() == kMostShortcuts) return;
  shortcuts.push_back({node.entries, character[0], character[1]});
}

void Utf8Trie::next_period() {
  if (++period_ % kPeriodsToKeepShortcuts != 0) return;
  by_second_.clear();
  by_third_.clear();
}

std::uint8_t Utf8Trie::classes_of(char32_t point) const {
  unsigned classes = 0;
  for (std::size_t i = 0; i < sets_.size(); ++i) classes |= sets_[i]->contains(point) ? 1U << i : 0;
  return classes;
}

}  // namespace harrow::regex
