#include "regex/engines/bitstreams/stream_inputs.hpp"

#include <algorithm>

#include "regex/simd/prefetcher.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/bitstreams/stream_inputs.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

void mark_rows_kernel(const columns::Batch& batch, Streams& streams) {
  const std::size_t words = streams.words();
  std::uint64_t* HWY_RESTRICT first = streams[kRowFirst];
  std::uint64_t* HWY_RESTRICT last = streams[kRowLast];
  std::uint64_t* HWY_RESTRICT inner = streams[kRowInner];
  std::fill_n(streams[kZeros], words + 1, 0);
  std::fill_n(streams[kOnes], words + 1, ~std::uint64_t{0});
  std::fill_n(first, words + 1, 0);
  // The word being filled stays in a register: short rows would else wait for each other's stores.
  std::uint64_t bits = 0;
  std::uint32_t filling = 0;
  for (const std::uint32_t offset : std::span(batch.offsets, batch.rows + 1)) {
    bits &= -std::uint64_t{offset / 64 == filling};
    bits |= std::uint64_t{1} << (offset % 64);
    filling = offset / 64;
    first[filling] = bits;
  }
  for (std::size_t i = 0; i < words; ++i) {
    last[i] = first[i] >> 1 | first[i + 1] << 63;
    inner[i] = ~last[i];
  }
  streams.clear_tail(kRowInner);
}

/// One pass over the text serves as many classes as fit in registers.
template <std::size_t kCount, bool kMarksHigh>
std::uint64_t mark_classes(const std::uint8_t* text, const ShuftiTable* classes, Streams& streams,
                           Register first, Register high) {
  std::array<Lookup, kCount> tables;
  std::array<std::uint64_t*, kCount> members;
  for (std::size_t c = 0; c < kCount; ++c) {
    tables[c] = Lookup(classes[c].entries);
    members[c] = streams[first + c];
  }
  std::uint64_t* high_bytes = streams[high];
  std::uint64_t any_high = 0;
  for (std::size_t block = 0, blocks = streams.blocks(); block < blocks; ++block) {
    if constexpr (kMarksHigh) prefetch_near(text, block * 64 + kScanAhead);
    std::array<BlockBits, kCount> found;
    BlockBits are_high;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < 64; lane += kByteLanes) {
      const Bytes bytes = load_bytes(text + block * 64 + lane);
      const Nibbles nibbles(bytes);
      for (std::size_t c = 0; c < kCount; ++c) found[c].set(lane, nibbles.are_in(tables[c]));
      if constexpr (kMarksHigh) are_high.set(lane, is_high(bytes));
    }
    for (std::size_t c = 0; c < kCount; ++c) members[c][block] = found[c].bits();
    if constexpr (kMarksHigh) any_high |= high_bytes[block] = are_high.bits();
  }
  return any_high;
}

bool mark_ascii_members_kernel(const std::uint8_t* text, std::span<const ShuftiTable> classes,
                               Streams& streams, Register high) {
  constexpr std::size_t kGroup = 4;
  constexpr std::array kFirstPasses = {mark_classes<0, true>, mark_classes<1, true>,
                                       mark_classes<2, true>, mark_classes<3, true>,
                                       mark_classes<4, true>};
  std::size_t done = classes.empty() ? 0 : (classes.size() - 1) % kGroup + 1;
  const bool any_high = kFirstPasses[done](text, classes.data(), streams, kFirstClass, high) != 0;
  for (; done < classes.size(); done += kGroup) {
    mark_classes<kGroup, false>(text, &classes[done], streams, kFirstClass + done, high);
  }
  for (std::size_t c = 0; c < classes.size(); ++c) streams.clear_tail(kFirstClass + c);
  streams.clear_tail(high);
  return any_high;
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(mark_rows_kernel);
HWY_EXPORT(mark_ascii_members_kernel);

void mark_rows(const columns::Batch& batch, Streams& streams) {
  HWY_DYNAMIC_DISPATCH(mark_rows_kernel)(batch, streams);
}

bool mark_ascii_members(const std::uint8_t* text, std::span<const ShuftiTable> classes,
                        Streams& streams, Register high) {
  return HWY_DYNAMIC_DISPATCH(mark_ascii_members_kernel)(text, classes, streams, high);
}

}  // namespace harrow::regex
#endif
