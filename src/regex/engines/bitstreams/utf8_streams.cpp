// One pass finds the valid characters. Another, for seven classes at a time, looks up each one's
// lead byte in a trie, and its second or third for the few beginnings that are common in this text.
// That leaves little to look up one by one. The classes found at a lead then spread to the rest of
// its character.
#include "regex/engines/bitstreams/utf8_streams.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/bitstreams/utf8_streams.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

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

void list_blocks(const std::uint64_t* high, std::size_t block_count, Buffer<Utf8Block>& blocks) {
  Utf8Block* list = blocks.resize(block_count);
  std::size_t count = 0;
  for (std::size_t i = 0; i < block_count; ++i) {
    const auto has_any = static_cast<std::size_t>(high[i] != 0);
    list[count].index = i;
    count += has_any;
  }
  blocks.resize(count);
}

struct Seen {
  bool has_invalid;
  std::uint32_t longest;  // in bytes
};

Seen mark_characters(const std::uint8_t* text, const std::uint64_t* high, Streams& streams,
                     Buffer<Utf8Block>& blocks) {
  list_blocks(high, streams.blocks(), blocks);
  const std::uint64_t* row_inner = streams[kRowInner];
  std::uint64_t* char_first = streams[kCharFirst];
  std::uint64_t* char_inner = streams[kCharInner];
  std::fill_n(char_inner - 1, streams.words() + 2, 0);
  const Lookup by_lead_high(kByLeadHigh);
  const Lookup by_lead_low(kByLeadLow);
  const Lookup by_second_high(kBySecondHigh);
  std::uint64_t carried = 0;  // a character that crosses into a block puts it next on the list
  std::uint64_t last_carried = 0;
  std::uint64_t any_invalid = 0;
  std::uint64_t any_longer = 0;
  std::uint64_t any_four_bytes = 0;
  for (Utf8Block& block : std::span(blocks.data(), blocks.size())) {
    const std::size_t index = block.index;
    const std::uint8_t* at = text + index * 64;
    std::array<BlockBits, 3> at_least;  // two bytes, three and four
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Bytes lead = load_bytes(at + lane);
      const Bytes ways = hn::And(
          hn::And(by_lead_high(hn::ShiftRight<4>(lead)), by_lead_low(hn::And(lead, splat(15)))),
          by_second_high(hn::ShiftRight<4>(load_bytes(at + lane + 1))));
      // Each first pair of bytes has at most one way, so the ways can be compared as numbers.
      const auto above = [&](std::int8_t value) HWY_ATTR {
        constexpr hn::RebindToSigned<ByteTag> kSigned;
        const auto mask = hn::Gt(hn::BitCast(kSigned, ways), hn::Set(kSigned, value));
        return hn::RebindMask(ByteTag(), mask);
      };
      at_least[0].set(lane, above(0));
      at_least[1].set(lane, above(kLastWayOfTwo));
      at_least[2].set(lane, above(kLastWayOfThree));
    }
    std::uint64_t two_bytes = at_least[0].bits();
    std::uint64_t longer = at_least[1].bits();
    std::uint64_t four_bytes = at_least[2].bits();
    // A character must not cross into the next row.
    const std::uint64_t inner = row_inner[index];
    two_bytes &= ~longer & inner;
    if (longer != 0) {
      const std::uint64_t next_inner = row_inner[index + 1];
      longer &= inner & (inner >> 1 | next_inner << 63) & continuations_at(at + 2);
      if (four_bytes != 0) {
        longer &= ~four_bytes | ((inner >> 2 | next_inner << 62) & continuations_at(at + 3));
        any_four_bytes |= four_bytes &= longer;
      }
      any_longer |= longer;
    }
    block.leads = two_bytes | longer;
    const std::uint64_t goes_on = block.leads | longer << 1 | four_bytes << 2 | carried;
    char_inner[index] = goes_on;
    any_invalid |= block.invalid = high[index] & ~(goes_on | goes_on << 1 | last_carried);
    last_carried = goes_on >> 63;
    carried = longer >> 63 | four_bytes >> 62;
  }
  for (std::size_t i = 0, words = streams.words(); i < words; ++i) {
    char_first[i] = ~(char_inner[i] << 1 | (char_inner - 1)[i] >> 63);
  }
  return {any_invalid != 0, 2U + (any_longer != 0 ? 1 : 0) + (any_four_bytes != 0 ? 1 : 0)};
}

/// Looks bytes up by their low six bits.
class SixBits {
 public:
  HWY_INLINE explicit SixBits(Bytes bytes) : bytes_(bytes) {}

  HWY_INLINE Bytes in(const Utf8Trie::Entries& table) const {
#if HWY_TARGET == HWY_SCALAR
    return splat(table[hn::GetLane(bytes_) % 64]);
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
    return Bytes{_mm512_mask_permutexvar_epi8(bytes_.raw, ~__mmask64{0}, bytes_.raw,
                                              load_bytes(table.data()).raw)};
#else
    const auto quarter = [&](std::size_t i) HWY_ATTR {
      return hn::TableLookupBytes(hn::LoadDup128(ByteTag(), &table[16 * i]),
                                  hn::And(bytes_, splat(15)));
    };
    const ByteMask odd = hn::TestBit(bytes_, splat(16));
    return hn::IfThenElse(hn::TestBit(bytes_, splat(32)),
                          hn::IfThenElse(odd, quarter(3), quarter(2)),
                          hn::IfThenElse(odd, quarter(1), quarter(0)));
#endif
  }

 private:
  Bytes bytes_;
};

/// What the trie's root and shortcuts say about the characters that may begin at these bytes.
HWY_INLINE Bytes classes_at(const std::uint8_t* at, const Utf8Trie& trie) {
  const Bytes leads = load_bytes(at);
  const Bytes seconds = load_bytes(at + 1);
  Bytes classes = SixBits(leads).in(trie.by_lead());
  for (const Utf8Trie::Shortcut& node : trie.by_second()) {
    classes =
        hn::IfThenElse(hn::Eq(leads, splat(node.lead)), SixBits(seconds).in(node.entries), classes);
  }
  for (const Utf8Trie::Shortcut& node : trie.by_third()) {
    const ByteMask begins =
        hn::And(hn::Eq(leads, splat(node.lead)), hn::Eq(seconds, splat(node.second)));
    classes = hn::IfThenElse(begins, SixBits(load_bytes(at + 2)).in(node.entries), classes);
  }
  return classes;
}

[[gnu::noinline]] void look_up_each(const std::uint8_t* block, std::uint64_t leads, Utf8Trie& trie,
                                    std::uint8_t* classes) {
  for (; leads != 0; leads &= leads - 1) {
    const int at = std::countr_zero(leads);
    classes[at] = trie.look_up(block + at);
  }
}

/// Returns a bit for each of the group's classes that has a member.
template <std::size_t kCount>
unsigned mark_leads(const std::uint8_t* text, std::span<const Utf8Block> blocks, ClassGroup& group,
                    Streams& streams) {
  std::array<std::uint64_t*, kCount> members;
  std::array<std::uint64_t, kCount> any{};
  for (std::size_t c = 0; c < kCount; ++c) members[c] = streams[group.streams[c]];
  for (const Utf8Block block : blocks) {
    const std::uint8_t* at = text + block.index * 64;
    alignas(64) std::uint8_t classes[64];
    BlockBits are_open;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Bytes found = classes_at(at + lane, group.trie);
      hn::Store(found, ByteTag(), classes + lane);
      are_open.set(lane, is_high(found));
    }
    if (const std::uint64_t open = are_open.bits() & block.leads; open != 0) [[unlikely]] {
      look_up_each(at, open, group.trie, classes);
    }
    std::array<BlockBits, kCount> are_in;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Bytes found = hn::Load(ByteTag(), classes + lane);
      for (std::size_t c = 0; c < kCount; ++c)
        are_in[c].set(lane, hn::TestBit(found, splat(1U << c)));
    }
    for (std::size_t c = 0; c < kCount; ++c) {
      const std::uint64_t bits = are_in[c].bits() & block.leads;
      members[c][block.index] |= bits;
      any[c] |= bits;
    }
  }
  unsigned present = 0;
  for (std::size_t c = 0; c < kCount; ++c) present |= any[c] != 0 ? 1U << c : 0;
  return present;
}

unsigned mark_group(const std::uint8_t* text, std::span<const Utf8Block> blocks, ClassGroup& group,
                    Streams& streams) {
  constexpr std::array kKernels = {mark_leads<1>, mark_leads<2>, mark_leads<3>, mark_leads<4>,
                                   mark_leads<5>, mark_leads<6>, mark_leads<7>};
  static_assert(kKernels.size() == Utf8Trie::kMostClasses);
  unsigned present = 0;
  while (!blocks.empty()) {
    const std::size_t count =
        std::min(blocks.size(), Utf8Trie::kPeriodBlocks - group.blocks_in_period);
    present |= kKernels[group.streams.size() - 1](text, blocks.first(count), group, streams);
    blocks = blocks.subspan(count);
    group.blocks_in_period = (group.blocks_in_period + count) % Utf8Trie::kPeriodBlocks;
    if (group.blocks_in_period == 0) group.trie.next_period();
  }
  return present;
}

/// From each member's lead to its other bytes. It goes backwards, so that no load has to wait for
/// the store before it.
template <int kLongest>
void spread_over_characters(std::uint64_t* members, const std::uint64_t* char_inner,
                            std::size_t words) {
  constexpr hn::CappedTag<std::uint64_t, Streams::kVectorWords> kTag;
  for (std::size_t i = words; i > 0;) {
    i -= hn::MaxLanes(kTag);
    const auto inner = hn::LoadU(kTag, char_inner + i);
    const auto earlier_inner = hn::LoadU(kTag, char_inner + i - 1);
    auto own = hn::LoadU(kTag, members + i);
    auto earlier = hn::LoadU(kTag, members + i - 1);
    for (int length = 1; length < kLongest; ++length) {
      const auto leaving = hn::And(earlier, earlier_inner);
      own = hn::Or3(own, hn::ShiftLeft<1>(hn::And(own, inner)), hn::ShiftRight<63>(leaving));
      earlier = hn::Or(earlier, hn::ShiftLeft<1>(leaving));
    }
    hn::StoreU(own, kTag, members + i);
  }
}

void add_high_bytes_kernel(const StreamClasses& classes, Register high, Streams& streams) {
  const std::uint64_t* high_bytes = streams[high];
  for (std::size_t c = 0; c < classes.classes.size(); ++c) {
    if (!classes.classes[c]->has_all_non_ascii()) continue;
    std::uint64_t* members = streams[kFirstClass + c];
    for (std::size_t i = 0, words = streams.words(); i < words; ++i) members[i] |= high_bytes[i];
  }
}

void mark_utf8_kernel(const std::uint8_t* text, Register high, const StreamClasses& classes,
                      std::span<ClassGroup> groups, Buffer<Utf8Block>& blocks, Streams& streams,
                      StreamVariant& variant) {
  const Seen seen = mark_characters(text, streams[high], streams, blocks);
  streams.set_longest_character(seen.longest);
  constexpr std::array kSpreads = {spread_over_characters<2>, spread_over_characters<3>,
                                   spread_over_characters<4>};
  for (ClassGroup& group : groups) {
    for (unsigned present = mark_group(text, blocks.span(), group, streams); present != 0;
         present &= present - 1) {
      const Register stream = group.streams[std::countr_zero(present)];
      kSpreads[seen.longest - 2](streams[stream], streams[kCharInner], streams.words());
      variant.multibyte[stream - kFirstClass] = true;
    }
  }
  add_high_bytes_kernel(classes, high, streams);
  for (std::size_t c = 0; c < classes.classes.size(); ++c) {
    const CharClass& set = *classes.classes[c];
    std::uint64_t* members = streams[kFirstClass + c];
    if (set.has_all_non_ascii()) {
      variant.multibyte[c] = true;
    } else if (seen.has_invalid && set.contains(kInvalidByte)) {
      for (const Utf8Block& block : blocks) members[block.index] |= block.invalid;
    }
  }
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(add_high_bytes_kernel);
HWY_EXPORT(mark_utf8_kernel);

void add_high_bytes(const StreamClasses& classes, Register high, Streams& streams) {
  HWY_DYNAMIC_DISPATCH(add_high_bytes_kernel)(classes, high, streams);
}

Utf8Marker::Utf8Marker(const StreamClasses& classes) : classes_(classes) {
  std::vector<const CharSet*> sets;
  std::vector<Register> streams;
  for (std::size_t i = 0; i < classes.classes.size(); ++i) {
    const CharClass& set = *classes.classes[i];
    if (!set.set().is_ascii() && !set.has_all_non_ascii()) {
      sets.push_back(&set.set());
      streams.push_back(kFirstClass + i);
    }
    const bool is_last = i + 1 == classes.classes.size();
    if (sets.size() == Utf8Trie::kMostClasses || (is_last && !sets.empty())) {
      groups_.push_back({Utf8Trie(std::exchange(sets, {})), std::exchange(streams, {})});
    }
  }
}

void Utf8Marker::mark(const std::uint8_t* text, Register high, Streams& streams,
                      StreamVariant& variant) {
  variant.decoded = true;
  HWY_DYNAMIC_DISPATCH(mark_utf8_kernel)(text, high, classes_, groups_, blocks_, streams, variant);
}

}  // namespace harrow::regex
#endif
