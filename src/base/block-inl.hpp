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

HWY_INLINE std::uint64_t bits_of(ByteMask mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(ByteTag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE ByteMask is_high(Bytes bytes) { return hn::TestBit(bytes, splat(0x80)); }

/// `test` takes the address of one vector's bytes and returns their mask.
template <class Test>
HWY_INLINE std::uint64_t test_block(const std::uint8_t* block, Test test) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += kByteLanes) bits |= bits_of(test(block + i)) << i;
  return bits;
}

}  // namespace harrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
