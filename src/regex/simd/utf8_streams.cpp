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

// Each bit is one valid way for a character to begin, and is set in the three tables at the nibbles
// that it allows. That leaves out overlong forms, surrogates and what is past U+10FFFF.
//   1: C2-CF 80-BF    4: E1-EF 80-9F           16: F1-F4 80-8F
//   2: D0-DF 80-BF    8: E0-EF A0-BF, not ED   32: F0-F3 90-BF
using Table = std::array<std::uint8_t, 16>;
alignas(16) constexpr Table kByLeadHigh = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 12, 48};
alignas(16) constexpr Table kByLeadLow = {42, 62, 63, 63, 31, 15, 15, 15,
                                          15, 15, 15, 15, 15, 7,  15, 15};
alignas(16) constexpr Table kBySecondHigh = {0, 0, 0, 0, 0, 0, 0, 0, 23, 39, 43, 43, 0, 0, 0, 0};
constexpr std::int8_t kLastWayOfTwo = 2;
constexpr std::int8_t kLastWayOfThree = 8;

HWY_INLINE std::uint64_t continuations_at(const std::uint8_t* block) {
  return test_block(block, [](const std::uint8_t* at) HWY_ATTR {
    return hn::Eq(hn::And(load_bytes(at), splat(0xC0)), splat(0x80));
  });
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
  const Lookup by_lead_high(kByLeadHigh);
  const Lookup by_lead_low(kByLeadLow);
  const Lookup by_second_high(kBySecondHigh);
  std::uint64_t carried = 0;  // a character that crosses into a block puts it next on the list
  for (Utf8Block& block : std::span(blocks.list.data(), blocks.list.size())) {
    const std::uint8_t* at = text + block.index * 64;
    std::uint64_t two_bytes = 0;
    std::uint64_t longer = 0;
    std::uint64_t four_bytes = 0;
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Bytes lead = load_bytes(at + lane);
      const Bytes ways = hn::And(
          hn::And(by_lead_high(hn::ShiftRight<4>(lead)), by_lead_low(hn::And(lead, splat(15)))),
          by_second_high(hn::ShiftRight<4>(load_bytes(at + lane + 1))));
      // Each first pair of bytes has at most one way, so the ways can be compared as numbers.
      const auto above = [&](std::int8_t value) HWY_ATTR {
        constexpr hn::RebindToSigned<ByteTag> kSigned;
        const auto mask = hn::Gt(hn::BitCast(kSigned, ways), hn::Set(kSigned, value));
        return bits_of(hn::RebindMask(ByteTag(), mask)) << lane;
      };
      two_bytes |= above(0);
      longer |= above(kLastWayOfTwo);
      four_bytes |= above(kLastWayOfThree);
    }
    // A character must not cross into the next row.
    const std::uint64_t inner = row_inner[block.index];
    two_bytes &= ~longer & inner;
    if (longer != 0) {
      const std::uint64_t next_inner = row_inner[block.index + 1];
      longer &= inner & (inner >> 1 | next_inner << 63) & continuations_at(at + 2);
      if (four_bytes != 0) {
        longer &= ~four_bytes | ((inner >> 2 | next_inner << 62) & continuations_at(at + 3));
        four_bytes &= longer;
      }
    }
    block.leads = two_bytes | longer;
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
