// Byte tests on blocks of 64 bytes, which give one bit a byte. Kernel files include this once for
// each instruction set, as Highway has it, so the guard below toggles.
#if defined(HARROW_BASE_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HARROW_BASE_BLOCK_INL
#undef HARROW_BASE_BLOCK_INL
#else
#define HARROW_BASE_BLOCK_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace harrow::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, 64>;
using Bytes = hn::Vec<ByteTag>;
using ByteMask = hn::Mask<ByteTag>;
inline constexpr std::size_t kByteLanes = hn::MaxLanes(ByteTag());

HWY_INLINE Bytes load_bytes(const std::uint8_t* from) { return hn::LoadU(ByteTag(), from); }

HWY_INLINE Bytes splat(std::uint8_t byte) { return hn::Set(ByteTag(), byte); }

// NEON has no instruction that makes bits of a mask, and imitating one takes six. Its 16 bytes
// narrow to 16 nibbles in one, though, and four masks share most of the work of making 64 bits.
#if HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

/// How many bits `lanes_of` gives each lane.
inline constexpr int kBitsPerLane = 4;

HWY_INLINE std::uint64_t lanes_of(ByteMask mask) {
  const uint16x8_t pairs = vreinterpretq_u16_u8(hn::VecFromMask(ByteTag(), mask).raw);
  return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(pairs, 4)), 0);
}

/// Takes the masks of a block's vectors, and gives a bit for each byte.
class BlockBits {
 public:
  HWY_INLINE void set(std::size_t lane, ByteMask mask) {
    constexpr std::uint64_t kWeights = 0x8040201008040201;
    parts_[lane / kByteLanes] =
        vandq_u8(hn::VecFromMask(ByteTag(), mask).raw, vreinterpretq_u8_u64(vdupq_n_u64(kWeights)));
  }
  HWY_INLINE std::uint64_t bits() const {
    const uint8x16_t sums =
        vpaddq_u8(vpaddq_u8(parts_[0], parts_[1]), vpaddq_u8(parts_[2], parts_[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }

 private:
  uint8x16_t parts_[4] = {};
};

#else

inline constexpr int kBitsPerLane = 1;

HWY_INLINE std::uint64_t lanes_of(ByteMask mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(ByteTag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

class BlockBits {
 public:
  HWY_INLINE void set(std::size_t lane, ByteMask mask) { bits_ |= lanes_of(mask) << lane; }
  HWY_INLINE std::uint64_t bits() const { return bits_; }

 private:
  std::uint64_t bits_ = 0;
};

#endif

HWY_INLINE ByteMask is_high(Bytes bytes) { return hn::TestBit(bytes, splat(0x80)); }

/// `test` takes the address of one vector's bytes and returns their mask.
template <class Test>
HWY_INLINE std::uint64_t test_block(const std::uint8_t* block, Test test) {
  BlockBits passed;
  for (std::size_t i = 0; i < 64; i += kByteLanes) passed.set(i, test(block + i));
  return passed.bits();
}

}  // namespace harrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
