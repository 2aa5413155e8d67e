// Whether a multibyte character is in a class is settled in three stages, each for what the one
// before left open. Its lead byte often decides. Text in one script has few distinct leads, so the
// commonest are then taken one by one and decided by the second byte. The rest is decoded.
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

constexpr int kMostLeadPasses = 6;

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

void list_blocks(const std::uint64_t* high, std::size_t block_count, Utf8Blocks& blocks) {
  Utf8Block* next = blocks.resize(block_count);
  for (std::size_t i = 0; i < block_count; ++i) {
    next->index = i;
    next->high = high[i];
    next += high[i] != 0 ? 1 : 0;
  }
  blocks.resize(next - blocks.data());
}

void mark_characters_kernel(const std::uint8_t* text, Register high, Streams& streams,
                            Utf8Blocks& blocks) {
  list_blocks(streams[high], streams.blocks(), blocks);
  const std::uint64_t* row_inner = streams[kRowInner];
  std::uint64_t* char_first = streams[kCharFirst];
  std::uint64_t* char_inner = streams[kCharInner];
  std::fill_n(char_inner - 1, streams.words() + 2, 0);
  std::uint64_t carried = 0;  // a character that crosses into a block puts it next on the list
  for (Utf8Block& block : std::span(blocks.data(), blocks.size())) {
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
}

struct Verdict {
  std::uint64_t inside = 0;
  std::uint64_t undecided = 0;
};

class Judge {
 public:
  HWY_INLINE explicit Judge(const Utf8Table::Verdicts& table)
      : inside_(table.inside.entries), undecided_(table.undecided.entries) {}

  HWY_INLINE Verdict operator()(const std::uint8_t* block) const {
    Verdict verdict;
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Nibbles nibbles = Nibbles::of_high(load_bytes(block + lane));
      verdict.inside |= bits_of(nibbles.are_in(inside_)) << lane;
      verdict.undecided |= bits_of(nibbles.are_in(undecided_)) << lane;
    }
    return verdict;
  }

 private:
  Lookup inside_;
  Lookup undecided_;
};

/// Returns how many characters are left pending.
std::size_t decide_by_lead(const std::uint8_t* text, const Utf8Table& table,
                           std::span<Utf8Block> blocks) {
  const Judge judge(table.by_lead);
  std::size_t pending = 0;
  for (Utf8Block& block : blocks) {
    const Verdict verdict = judge(text + block.index * 64);
    block.members = verdict.inside & block.leads;
    block.pending = verdict.undecided & block.leads;
    block.to_decode = 0;
    pending += std::popcount(block.pending);
  }
  return pending;
}

/// Takes the characters with the same lead as the first pending one. Returns as `decide_by_lead`.
std::size_t decide_by_second(const std::uint8_t* text, const Utf8Table& table,
                             std::span<Utf8Block> blocks) {
  const Utf8Block& first =
      *std::ranges::find_if(blocks, [](const Utf8Block& block) { return block.pending != 0; });
  const std::uint8_t lead = text[first.index * 64 + std::countr_zero(first.pending)];
  const Judge judge(table.by_second[lead % 64]);
  std::size_t pending = 0;
  for (Utf8Block& block : blocks) {
    const std::uint8_t* at = text + block.index * 64;
    const std::uint64_t taken =
        block.pending & test_block(at, [&](const std::uint8_t* vector) HWY_ATTR {
          return hn::Eq(load_bytes(vector), splat(lead));
        });
    const Verdict verdict = judge(at + 1);
    block.members |= verdict.inside & taken;
    block.to_decode |= verdict.undecided & taken;
    block.pending &= ~taken;
    pending += std::popcount(block.pending);
  }
  return pending;
}

bool mark_non_ascii_members_kernel(const std::uint8_t* text, const CharClass& set,
                                   const Utf8Table& table, Register stream, Streams& streams,
                                   Utf8Blocks& block_list) {
  const std::span blocks(block_list.data(), block_list.size());
  std::uint64_t* members = streams[stream];
  if (set.has_all_non_ascii()) {
    for (const Utf8Block& block : blocks) members[block.index] |= block.high;
    return true;
  }
  std::size_t pending = decide_by_lead(text, table, blocks);
  for (int pass = 0; pass < kMostLeadPasses && pending > blocks.size() / 4; ++pass) {
    pending = decide_by_second(text, table, blocks);
  }
  const std::uint64_t* char_first = streams[kCharFirst];
  const std::uint64_t takes_invalid = set.contains(kInvalidByte) ? ~std::uint64_t{0} : 0;
  std::uint64_t any = 0;
  std::uint64_t carried = 0;
  for (const Utf8Block& block : blocks) {
    std::uint64_t found = block.members;
    for (std::uint64_t open = block.pending | block.to_decode; open != 0; open &= open - 1) {
      const std::uint8_t* lead = text + block.index * 64 + std::countr_zero(open);
      found |= set.contains(decode(lead, lead + 4).point) ? open & -open : 0;
    }
    // Adding one just after each lead runs through its continuation bytes and flips them.
    const std::uint64_t continuations = ~char_first[block.index];
    found |= ((continuations + (found << 1 | carried)) ^ continuations) & continuations;
    carried = found >> 63 & ~char_first[block.index + 1];
    found |= block.high & ~block.leads & ~continuations & takes_invalid;
    members[block.index] |= found;
    any |= found;
  }
  return any != 0;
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
                            Register stream, Streams& streams, Utf8Blocks& blocks) {
  return HWY_DYNAMIC_DISPATCH(mark_non_ascii_members_kernel)(text, set, table, stream, streams,
                                                             blocks);
}

}  // namespace harrow::regex
#endif
