// Tests for a set of bytes by two table lookups, known as shufti. Kernel files include this once
// for each instruction set, as Highway has it, so the guard below toggles.
#if defined(HARROW_SIMD_SHUFTI_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HARROW_SIMD_SHUFTI_INL
#undef HARROW_SIMD_SHUFTI_INL
#else
#define HARROW_SIMD_SHUFTI_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/block-inl.hpp"
#include "regex/analysis/byte_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {

using namespace harrow::HWY_NAMESPACE;

/// A table of 16 bytes. An index is below 16, or has its top bit set and gives zero.
class Lookup {
 public:
  Lookup() = default;
#if HWY_TARGET == HWY_SCALAR
  explicit Lookup(const std::array<std::uint8_t, 16>& table) : table_(table.data()) {}
  Bytes operator()(Bytes index) const {
    return splat(hn::GetLane(index) < 16 ? table_[hn::GetLane(index)] : 0);
  }

 private:
  const std::uint8_t* table_;
#else
  HWY_INLINE explicit Lookup(const std::array<std::uint8_t, 16>& table)
      : table_(hn::LoadDup128(ByteTag(), table.data())) {}
  HWY_INLINE Bytes operator()(Bytes index) const { return hn::TableLookupBytesOr0(table_, index); }

 private:
  Bytes table_;
#endif
};

/// Bytes taken apart once, to be looked up in any number of `ShuftiTable`s.
class Nibbles {
 public:
  /// Only ASCII bytes can be members.
  HWY_INLINE explicit Nibbles(Bytes bytes)
      : index_(hn::And(bytes, splat(0x8F))), bit_(Lookup(kBits)(hn::ShiftRight<4>(bytes))) {}
  /// Only the bytes above ASCII can be members.
  HWY_INLINE static Nibbles of_high(Bytes bytes) { return Nibbles(hn::Xor(bytes, splat(0x80))); }

  HWY_INLINE ByteMask are_in(const Lookup& table) const { return hn::TestBit(table(index_), bit_); }

 private:
  alignas(16) static constexpr std::array<std::uint8_t, 16> kBits = {1, 2, 4, 8, 16, 32, 64, 128,
                                                                     1, 2, 4, 8, 16, 32, 64, 128};
  Bytes index_;
  Bytes bit_;
};

}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
