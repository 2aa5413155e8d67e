#include "regex/simd/high_bytes.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/simd/high_bytes.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

void find_high_bytes_kernel(std::span<const std::uint8_t> text, const ShuftiTable& bytes,
                            Buffer<std::uint32_t>& positions) {
  const Lookup table(bytes.entries);
  const auto is_member = [&](const std::uint8_t* at) HWY_ATTR { return Nibbles::of_high(load_bytes(at)).are_in(table); };
  for (std::size_t at = 0; at < text.size(); at += 64) {
    for (std::uint64_t bits = test_block(text.data() + at, is_member); bits != 0; bits &= bits - 1) {
      const std::size_t position = at + std::countr_zero(bits);
      if (position < text.size()) positions.push_back(position);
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
