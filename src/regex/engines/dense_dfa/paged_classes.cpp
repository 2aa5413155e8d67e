#include "regex/engines/dense_dfa/paged_classes.hpp"

#include <array>
#include <map>

#include "regex/analysis/facts.hpp"
#include "regex/engines/dense_dfa/dense_dfa.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;
using Page = std::array<std::uint16_t, 64>;

bool has_nested_routines(const Node& node) {
  return node.kind == Kind::kLookaround || node.kind == Kind::kAtomic
             ? has_any(node.body(), {Kind::kLookaround, Kind::kAtomic})
             : std::ranges::any_of(node.children, has_nested_routines);
}

/// That of the characters from `first` on, which must have `length` bytes.
Page page_of(const EquivalenceClasses& alphabet, char32_t first, std::uint32_t length) {
  Page page;
  page.fill(PagedClasses::kInvalid);
  if (encoded_length(first) != length || first > 0xFFFF || is_surrogate(first)) return page;
  for (char32_t i = 0; i < page.size(); ++i)
    page[i] = DenseDfa::column_of(alphabet.symbol_of(first + i));
  return page;
}

std::vector<std::uint16_t> build_pages(const EquivalenceClasses& alphabet) {
  std::vector<std::uint16_t> pages(PagedClasses::kPrefixes);
  std::map<Page, std::uint16_t> numbers;
  const auto number_of = [&](const Page& page) {
    const auto [entry, is_new] = numbers.try_emplace(page, pages.size() / page.size());
    if (is_new) pages.insert(pages.end(), page.begin(), page.end());
    return entry->second;
  };
  const std::uint16_t invalid = number_of(page_of(alphabet, 0, 2));
  for (std::uint32_t prefix = 0; prefix < PagedClasses::kPrefixes; ++prefix) {
    const bool is_short = prefix < 0x20;
    const bool is_long = prefix >> 10 == 2;
    const std::uint16_t number =
        is_short || is_long ? number_of(page_of(alphabet, prefix % 0x400 << 6, is_short ? 2 : 3))
                            : invalid;
    pages[prefix] = number;
  }
  return pages;
}

}  // namespace

Expected<PagedClasses> build_paged_classes(const Node& root, const Syntax& syntax) {
  if (has_any(root, {Kind::kBackreference, Kind::kConditional}))
    return Refusal{"the pattern refers to a group"};
  if (has_nested_routines(root))
    return Refusal{"a lookaround or an atomic group has another inside it"};
  // Each such loop would copy the group once more, past the pattern's compiled size.
  if (has_any(root, {Kind::kAtomic}) && has_empty_loop(root))
    return Refusal{"the pattern has an atomic group and a loop whose body can be empty"};
  const Expected<EquivalenceClasses> alphabet = build_equivalence_classes(
      build_nfa_for_dense_dfa(root, Direction::kForward, syntax.classes), syntax);
  if (!alphabet) return alphabet.refusal();
  // Symbols are numbered in the order of their first characters.
  if (DenseDfa::column_of(alphabet->symbol_of(127)) > UINT8_MAX)
    return Refusal{"the pattern tells all ASCII characters apart"};
  return PagedClasses{*alphabet, build_pages(*alphabet)};
}

}  // namespace harrow::regex
