#include "files/values/line_cutting.hpp"

#include <bit>

#include "columns/bitmap.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "files/values/line_cutting.cpp"
#include <hwy/foreach_target.h>

#include "base/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::files::HWY_NAMESPACE {
namespace {

namespace simd = harrow::HWY_NAMESPACE;
namespace hn = simd::hn;

constexpr std::size_t kBlock = 64;
/// Room for offsets is made for this much text at a time.
constexpr std::size_t kStretch = 4 << 10;

HWY_INLINE std::uint64_t places_of(char byte, const std::uint8_t* block) {
  return simd::test_block(block, [byte](const std::uint8_t* at) HWY_ATTR {
    return hn::Eq(simd::load_bytes(at), simd::splat(byte));
  });
}

/// Returns `seen` with the block's bits added.
HWY_INLINE simd::Bytes copy_block(const std::uint8_t* from, std::uint8_t* to, simd::Bytes seen) {
  for (std::size_t i = 0; i < kBlock; i += simd::kByteLanes) {
    const simd::Bytes bytes = simd::load_bytes(from + i);
    hn::StoreU(bytes, simd::ByteTag(), to + i);
    seen = hn::Or(seen, bytes);
  }
  return seen;
}

/// Each block is copied whole, and what follows each ending in it is copied again over that ending.
bool cut_lines_kernel(std::string_view text, Returns returns, Buffer<char>& bytes,
                      Buffer<std::int32_t>& offsets) {
  const auto* from = reinterpret_cast<const std::uint8_t*>(text.data());
  // From a place in the text to its place in `bytes`, modulo 2^64.
  std::size_t shift = bytes.size();
  auto* to = reinterpret_cast<std::uint8_t*>(bytes.resize(bytes.size() + text.size()));
  const std::uint64_t dropped = returns == Returns::kDropped ? UINT64_MAX : 0;
  std::uint64_t last_return = 0;
  simd::Bytes seen = simd::splat(0);
  for (std::size_t at = 0; at < text.size();) {
    offsets.reserve(offsets.size() + kStretch);
    std::int32_t* offset = offsets.data() + offsets.size();
    for (const std::size_t end = std::min(at + kStretch, text.size()); at < end; at += kBlock) {
      std::uint64_t feeds = places_of('\n', from + at);
      if (end - at < kBlock) feeds &= columns::low_bits(end - at);
      const std::uint64_t all_returns = places_of('\r', from + at) & dropped;
      const std::uint64_t after_returns = all_returns << 1 | last_return;
      last_return = all_returns >> 63;
      seen = copy_block(from + at, to + (at + shift), seen);
      for (; feeds != 0; feeds &= feeds - 1) {
        const int place = std::countr_zero(feeds);
        const std::size_t next = at + place + 1;
        shift -= 1 + (after_returns >> place & 1);
        copy_block(from + next, to + (next + shift), seen);
        *offset++ = static_cast<std::int32_t>(next + shift);
      }
    }
    offsets.resize(offset - offsets.data());
  }
  bytes.resize(text.size() + shift);
  return hn::AllFalse(simd::ByteTag(), simd::is_high(seen));
}

FeedCount count_feeds_kernel(std::string_view text) {
  const auto* from = reinterpret_cast<const std::uint8_t*>(text.data());
  simd::Bytes seen = simd::splat(0);
  const auto feeds_in = [&](std::size_t at) HWY_ATTR {
    for (std::size_t i = 0; i < kBlock; i += simd::kByteLanes)
      seen = hn::Or(seen, simd::load_bytes(from + at + i));
    return places_of('\n', from + at);
  };
  std::size_t count = 0;
  std::size_t at = 0;
  for (; at + kBlock <= text.size(); at += kBlock) count += std::popcount(feeds_in(at));
  count += std::popcount(feeds_in(at) & columns::low_bits(text.size() - at));
  return {count, hn::AllFalse(simd::ByteTag(), simd::is_high(seen))};
}

bool is_ascii_kernel(std::string_view text) {
  std::uint8_t bits = 0;
  for (const char c : text) bits |= static_cast<std::uint8_t>(c);
  return bits < 0x80;
}

}  // namespace
}  // namespace harrow::files::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::files {

HWY_EXPORT(cut_lines_kernel);
HWY_EXPORT(count_feeds_kernel);
HWY_EXPORT(is_ascii_kernel);

bool cut_lines(std::string_view text, Returns returns, Buffer<char>& bytes,
               Buffer<std::int32_t>& offsets) {
  return HWY_DYNAMIC_DISPATCH(cut_lines_kernel)(text, returns, bytes, offsets);
}

FeedCount count_feeds(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(count_feeds_kernel)(text);
}

bool is_ascii(std::string_view text) { return HWY_DYNAMIC_DISPATCH(is_ascii_kernel)(text); }

}  // namespace harrow::files
#endif
