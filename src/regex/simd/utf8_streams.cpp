// A multibyte character's lead byte often tells whether it is in a class. Text in one script has
// few distinct leads, so for the commonest of the rest the second byte is looked up too. What is
// still open after that is decoded.
#include "regex/simd/utf8_streams.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/simd/utf8_streams.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

constexpr std::size_t kSampledBlocks = 48;
constexpr std::size_t kMostSecondLookups = 3;

HWY_INLINE ByteMask starts_with(Bytes bytes, std::uint8_t mask, std::uint8_t value) {
  return hn::Eq(hn::And(bytes, splat(mask)), splat(value));
}

/// Leads that no valid character has, or whose second byte makes it overlong, a surrogate or too
/// large.
HWY_INLINE ByteMask is_bad_lead(const std::uint8_t* at) {
  const Bytes lead = load_bytes(at);
  const Bytes second = load_bytes(at + 1);
  const ByteMask from_a0 = hn::TestBit(second, splat(0x20));
  const ByteMask below_90 = starts_with(second, 0x30, 0);
  const ByteMask from_f5 = hn::Eq(hn::Max(lead, splat(0xF5)), lead);
  ByteMask bad = hn::Or(starts_with(lead, 0xFE, 0xC0), from_f5);
  bad = hn::Or(bad, hn::AndNot(from_a0, hn::Eq(lead, splat(0xE0))));
  bad = hn::Or(bad, hn::And(from_a0, hn::Eq(lead, splat(0xED))));
  bad = hn::Or(bad, hn::And(below_90, hn::Eq(lead, splat(0xF0))));
  return hn::Or(bad, hn::AndNot(below_90, hn::Eq(lead, splat(0xF4))));
}

void list_blocks(const std::uint64_t* high, std::size_t block_count,
                 columns::Buffer<Utf8Block>& blocks) {
  Utf8Block* next = blocks.resize(block_count);
  for (std::size_t i = 0; i < block_count; ++i) {
    next->index = i;
    next->high = high[i];
    next += high[i] != 0 ? 1 : 0;
  }
  blocks.resize(next - blocks.data());
}

void find_common_leads(const std::uint8_t* text, Utf8Blocks& blocks) {
  std::array<std::uint8_t, 64> counts{};
  blocks.common_leads.clear();
  for (std::size_t i = 0; i < blocks.list.size(); i += blocks.list.size() / kSampledBlocks + 1) {
    const Utf8Block& block = blocks.list[i];
    if (block.leads == 0) continue;
    const std::uint8_t lead = text[block.index * 64 + std::countr_zero(block.leads)];
    if (++counts[lead % 64] == 2) blocks.common_leads.push_back(lead);
  }
  std::uint8_t* leads = blocks.common_leads.data();
  std::sort(leads, leads + blocks.common_leads.size(),
            [&](std::uint8_t a, std::uint8_t b) { return counts[a % 64] > counts[b % 64]; });
}

void mark_characters_kernel(const std::uint8_t* text, Register high, Streams& streams,
                            Utf8Blocks& blocks) {
  list_blocks(streams[high], streams.blocks(), blocks.list);
  const std::uint64_t* row_inner = streams[kRowInner];
  std::uint64_t* char_first = streams[kCharFirst];
  std::uint64_t* char_inner = streams[kCharInner];
  std::fill_n(char_inner - 1, streams.words() + 2, 0);
  std::uint64_t carried = 0;  // a character that crosses into a block puts it next on the list
  for (Utf8Block& block : std::span(blocks.list.data(), blocks.list.size())) {
    const std::uint8_t* at = text + block.index * 64;
    const auto having = [&](std::size_t ahead, std::uint8_t mask, std::uint8_t value) HWY_ATTR {
      return test_block(at + ahead, [&](const std::uint8_t* vector) HWY_ATTR {
        return starts_with(load_bytes(vector), mask, value);
      });
    };
    // Bytes that are followed, within their row, by a continuation byte.
    const std::uint64_t goes_on = having(1, 0xC0, 0x80) & row_inner[block.index];
    const std::uint64_t next_goes_on =
        (std::uint64_t{is_continuation(at[65])} | std::uint64_t{is_continuation(at[66])} << 1) &
        row_inner[block.index + 1];
    const std::uint64_t one = goes_on & ~test_block(at, is_bad_lead);
    const std::uint64_t two = one & (goes_on >> 1 | next_goes_on << 63);
    const std::uint64_t four_bytes =
        having(0, 0xF0, 0xF0) & two & (goes_on >> 2 | next_goes_on << 62);
    const std::uint64_t longer = (having(0, 0xF0, 0xE0) & two) | four_bytes;
    block.leads = (having(0, 0xE0, 0xC0) & one) | longer;
    char_inner[block.index] = block.leads | longer << 1 | four_bytes << 2 | carried;
    carried = longer >> 63 | four_bytes >> 62;
  }
  for (std::size_t i = 0, words = streams.words(); i < words; ++i) {
    char_first[i] = ~(char_inner[i] << 1 | (char_inner - 1)[i] >> 63);
  }
  find_common_leads(text, blocks);
}

struct Judge {
  Judge() = default;
  HWY_INLINE explicit Judge(const Utf8Table::Verdicts& table)
      : inside(table.inside.entries), undecided(table.undecided.entries) {}

  Lookup inside;
  Lookup undecided;
};

struct ClassJob {
  const std::uint8_t* text;
  const CharClass& set;
  const Utf8Table& table;
  std::array<std::uint8_t, kMostSecondLookups> leads;
  std::span<const Utf8Block> blocks;
  const std::uint64_t* char_first;
  std::uint64_t* members;
};

[[gnu::noinline]] std::uint64_t decode_members(const CharClass& set, const std::uint8_t* block,
                                               std::uint64_t leads) {
  std::uint64_t members = 0;
  for (; leads != 0; leads &= leads - 1) {
    const std::uint8_t* lead = block + std::countr_zero(leads);
    members |= leads & -leads & -std::uint64_t{set.contains(decode(lead, lead + 4).point)};
  }
  return members;
}

template <std::size_t kLeads>
bool mark_members(const ClassJob job) {
  const Judge by_lead(job.table.by_lead);
  std::array<Judge, kLeads> by_second;
  for (std::size_t i = 0; i != kLeads; ++i)
    by_second[i] = Judge(job.table.by_second[job.leads[i] % 64]);
  const std::uint64_t takes_invalid = job.set.contains(kInvalidByte) ? ~std::uint64_t{0} : 0;
  std::uint64_t any = 0;
  std::uint64_t carried = 0;
  for (const Utf8Block block : job.blocks) {
    const std::uint8_t* at = job.text + block.index * 64;
    std::uint64_t found = 0;
    std::uint64_t open = 0;
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Bytes firsts = load_bytes(at + lane);
      const Nibbles first = Nibbles::of_high(firsts);
      const Nibbles second = Nibbles::of_high(load_bytes(at + lane + 1));
      ByteMask inside = first.are_in(by_lead.inside);
      ByteMask undecided = first.are_in(by_lead.undecided);
      for (std::size_t i = 0; i != kLeads; ++i) {
        const ByteMask has_lead = hn::Eq(firsts, splat(job.leads[i]));
        inside = hn::Or(inside, hn::And(has_lead, second.are_in(by_second[i].inside)));
        undecided =
            hn::AndNot(hn::AndNot(second.are_in(by_second[i].undecided), has_lead), undecided);
      }
      found |= bits_of(inside) << lane;
      open |= bits_of(undecided) << lane;
    }
    found &= block.leads;
    if ((open & block.leads) != 0) found |= decode_members(job.set, at, open & block.leads);
    // Adding one just after each lead runs through its continuation bytes and flips them.
    const std::uint64_t continuations = ~job.char_first[block.index];
    found |= ((continuations + (found << 1 | carried)) ^ continuations) & continuations;
    carried = found >> 63 & ~job.char_first[block.index + 1];
    found |= block.high & ~block.leads & ~continuations & takes_invalid;
    job.members[block.index] |= found;
    any |= found;
  }
  return any != 0;
}

bool mark_non_ascii_members_kernel(const std::uint8_t* text, const CharClass& set,
                                   const Utf8Table& table, Register stream, Streams& streams,
                                   const Utf8Blocks& blocks) {
  ClassJob job{text, set, table, {}, blocks.list.span(), streams[kCharFirst], streams[stream]};
  if (set.has_all_non_ascii()) {
    for (const Utf8Block& block : job.blocks) job.members[block.index] |= block.high;
    return true;
  }
  std::size_t count = 0;
  for (const std::uint8_t lead : blocks.common_leads) {
    if (count < kMostSecondLookups && table.by_lead.undecided.has(lead)) job.leads[count++] = lead;
  }
  constexpr std::array kKernels = {mark_members<0>, mark_members<1>, mark_members<2>,
                                   mark_members<3>};
  return kKernels[count](job);
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(mark_characters_kernel);
HWY_EXPORT(mark_non_ascii_members_kernel);

void mark_characters(const std::uint8_t* text, Register high, Streams& streams,
                     Utf8Blocks& blocks) {
  HWY_DYNAMIC_DISPATCH(mark_characters_kernel)(text, high, streams, blocks);
}

bool mark_non_ascii_members(const std::uint8_t* text, const CharClass& set, const Utf8Table& table,
                            Register stream, Streams& streams, const Utf8Blocks& blocks) {
  return HWY_DYNAMIC_DISPATCH(mark_non_ascii_members_kernel)(text, set, table, stream, streams,
                                                             blocks);
}

}  // namespace harrow::regex
#endif
