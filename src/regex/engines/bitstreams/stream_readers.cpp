#include "regex/engines/bitstreams/stream_readers.hpp"

#include "regex/simd/bit_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/bitstreams/stream_readers.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

std::uint32_t count_bits_by_row_kernel(const std::uint64_t* stream, const columns::Batch& batch,
                                       std::uint32_t most, Buffer<std::uint32_t>& scratch,
                                       std::uint32_t* HWY_RESTRICT counts) {
  const std::size_t words = batch.bytes() / 64 + 1;
  std::uint32_t* HWY_RESTRICT bits_before = scratch.resize(words);
  std::uint32_t running = 0;
  for (std::size_t i = 0; i < words; ++i) {
    bits_before[i] = running;
    running += std::popcount(stream[i]);
  }
  const std::uint32_t* ends = batch.offsets + 1;
  std::uint32_t previous = 0;
  std::uint32_t total = 0;
  for (std::uint32_t row = 0, rows = batch.rows; row < rows; ++row) {
    const std::uint32_t word = ends[row] / 64;
    const std::uint32_t rank =
        bits_before[word] + std::popcount(stream[word] & columns::low_bits(ends[row] % 64));
    total += counts[row] = std::min(rank - previous, most);
    previous = rank;
  }
  return total;
}

/// Writes the word's positions, and some more after them, with no branch on how many there are.
template <int kRound>
HWY_INLINE void list_word(std::uint64_t bits, std::uint32_t base, std::uint32_t* positions) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Highway's Compress zeroes the unused lanes, which on AMD makes it wait for the one before.
  const __m512i places = hn::Iota(ByteTag(), 0).raw;
  __m512i packed = _mm512_mask_compress_epi8(places, bits, places);
  constexpr hn::FixedTag<std::uint32_t, 16> kTag;
  int left = std::popcount(bits);
  do {
    const hn::Vec128<std::uint8_t> sixteen = hn::LowerHalf(hn::LowerHalf(Bytes{packed}));
    hn::StoreU(hn::Add(hn::PromoteTo(kTag, sixteen), hn::Set(kTag, base)), kTag, positions);
    packed = _mm512_mask_alignr_epi32(packed, 0xFFFF, packed, packed, 4);
    positions += 16;
  } while ((left -= 16) > 0);
#else
  do {
    for (int k = 0; k < kRound; ++k) {
      positions[k] = base + std::countr_zero(bits);
      bits &= bits - 1;
      asm volatile("" : : : "memory");  // packing these into a vector is slower than storing them
    }
    positions += kRound;
  } while (bits != 0);
#endif
}

template <int kRound>
HWY_INLINE void list_words(std::span<const std::uint64_t> words, std::uint32_t base,
                           std::uint32_t* positions) {
  for (const std::uint64_t bits : words) {
    list_word<kRound>(bits, base, positions);
    positions += std::popcount(bits);
    base += 64;
  }
}

void list_bits_kernel(std::span<const std::uint64_t> words, std::uint32_t added,
                      std::span<std::uint32_t> positions) {
  const std::size_t bits = positions.size();
  if (3 * bits < words.size()) return list_words<2>(words, added, positions.data());
  if (bits < words.size()) return list_words<4>(words, added, positions.data());
  if (bits < 4 * words.size()) return list_words<8>(words, added, positions.data());
  list_words<16>(words, added, positions.data());
}

std::size_t seek_starts_kernel(const std::uint64_t* starts, const std::uint64_t* at_end,
                               const std::uint32_t* stops, Lanes lanes) {
  Lane* kept = lanes.data();
  for (Lane lane : lanes) {
    const std::uint32_t stop = stops[lane.row];
    const std::uint32_t limit = std::min(stop, lane.end);
    const bool owns_end = (lane.at <= lane.end) & (lane.end < stop);
    lane.at = next_bit<true>(starts, lane.at, limit);
    *kept = lane;
    kept += (lane.at < limit) | (has_bit(at_end, lane.end - 1) & owns_end);
  }
  return kept - lanes.data();
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(count_bits_by_row_kernel);
HWY_EXPORT(list_bits_kernel);
HWY_EXPORT(seek_starts_kernel);

std::uint32_t count_bits_by_row(const std::uint64_t* stream, const columns::Batch& batch,
                                std::uint32_t most, Buffer<std::uint32_t>& scratch,
                                std::uint32_t* counts) {
  return HWY_DYNAMIC_DISPATCH(count_bits_by_row_kernel)(stream, batch, most, scratch, counts);
}

void list_bits(std::span<const std::uint64_t> words, std::uint32_t added,
               std::span<std::uint32_t> positions) {
  HWY_DYNAMIC_DISPATCH(list_bits_kernel)(words, added, positions);
}

std::size_t seek_starts(const std::uint64_t* starts, const std::uint64_t* at_end,
                        const std::uint32_t* stops, Lanes lanes) {
  return HWY_DYNAMIC_DISPATCH(seek_starts_kernel)(starts, at_end, stops, lanes);
}

}  // namespace harrow::regex
#endif
