#include "regex/plan/utf8_table.hpp"

#include <algorithm>

namespace harrow::regex {
namespace {

/// The characters of one encoded length. Two bytes leave `free_bits` of the code point open.
struct Length {
  CharRange points;
  unsigned first_lead;
  unsigned free_bits;
};

constexpr Length kLengths[] = {
    {{0x80, 0x7FF}, 0xC0, 0}, {{0x800, 0xFFFF}, 0xE0, 6}, {{0x10000, kMaxCodePoint}, 0xF0, 12}};

}  // namespace

Utf8Table build_utf8_table(const CharSet& set) {
  Utf8Table table;
  std::array<unsigned, 64> inside_count{};
  std::array<bool, 64> has_members{};
  for (const auto& [points, first_lead, free_bits] : kLengths) {
    for (const CharRange range : set.ranges()) {
      const char32_t first = std::max(range.first, points.first);
      const char32_t last = std::min(range.last, points.last);
      if (first > last) continue;
      for (char32_t block = first >> free_bits; block <= last >> free_bits; ++block) {
        const unsigned lead = (first_lead + block / 64) % 64;
        const bool whole = block << free_bits >= first && (block + 1) << free_bits <= last + 1;
        Utf8Table::Verdicts& verdicts = table.by_second[lead];
        (whole ? verdicts.inside : verdicts.undecided).add(0x80 + block % 64);
        inside_count[lead] += whole ? 1 : 0;
        has_members[lead] = true;
      }
    }
  }
  for (unsigned lead = 0; lead < 64; ++lead) {
    if (!has_members[lead]) continue;
    (inside_count[lead] == 64 ? table.by_lead.inside : table.by_lead.undecided).add(0xC0 + lead);
  }
  return table;
}

}  // namespace harrow::regex
