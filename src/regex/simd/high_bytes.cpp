#include "regex/simd/high_bytes.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/simd/high_bytes.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

constexpr std::size_t kStretchBytes = 512;

/// One test for the whole stretch, as most have no such byte. ASCII is told still sooner.
HWY_INLINE bool has_member(const std::uint8_t* stretch, const Lookup& table) {
  Bytes all = splat(0);
  for (std::size_t i = 0; i < kStretchBytes; i += kByteLanes)
    all = hn::Or(all, load_bytes(stretch + i));
  if (hn::AllFalse(ByteTag(), is_high(all))) return false;
  ByteMask any = hn::FirstN(ByteTag(), 0);
  for (std::size_t i = 0; i < kStretchBytes; i += kByteLanes)
    any = hn::Or(any, Nibbles::of_high(load_bytes(stretch + i)).are_in(table));
  return !hn::AllFalse(ByteTag(), any);
}

void find_high_bytes_kernel(std::span<const std::uint8_t> text, const ShuftiTable& bytes,
                            Buffer<std::uint32_t>& positions) {
  const Lookup table(bytes.entries);
  const auto is_member = [&](const std::uint8_t* at)
                             HWY_ATTR { return Nibbles::of_high(load_bytes(at)).are_in(table); };
  for (std::size_t first = 0; first < text.size(); first += kStretchBytes) {
    const std::size_t end = std::min(first + kStretchBytes, text.size());
    if (end - first == kStretchBytes && !has_member(text.data() + first, table)) continue;
    for (std::size_t at = first; at < end; at += 64) {
      for (std::uint64_t bits = test_block(text.data() + at, is_member); bits != 0;
           bits &= bits - 1) {
        const std::size_t position = at + std::countr_zero(bits);
        if (position < end) positions.push_back(position);
      }
    }
  }
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(find_high_bytes_kernel);

void find_high_bytes(std::span<const std::uint8_t> text, const ShuftiTable& bytes,
                     Buffer<std::uint32_t>& positions) {
  positions.clear();
  HWY_DYNAMIC_DISPATCH(find_high_bytes_kernel)(text, bytes, positions);
}

}  // namespace harrow::regex
#endif
