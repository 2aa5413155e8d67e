// Columns of values narrower than their type, end to end in 64-bit words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "harrow/layout/bits.hpp"
#include "harrow/layout/mapping/soa.hpp"

namespace harrow::layout {
namespace detail {

template <std::size_t kWidth>
struct IntegerCode {
  static_assert(kWidth >= 1 && kWidth <= 64, "a packed integer has 1 to 64 bits");

  // Zero for a type that this code leaves alone.
  template <class T>
  static constexpr std::size_t kBits = std::is_same_v<T, bool>                         ? 1
                                       : !(std::is_integral_v<T> || std::is_enum_v<T>) ? 0
                                       : kWidth < 8 * sizeof(T)                        ? kWidth
                                                                : 8 * sizeof(T);

  template <class T>
  HARROW_INLINE static std::uint64_t encode(T value) {
    return static_cast<std::uint64_t>(value) & low_bits(kBits<T>);
  }
  template <class T>
  HARROW_INLINE static T decode(std::uint64_t code) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(decode<std::underlying_type_t<T>>(code));
    } else if constexpr (std::is_signed_v<T>) {
      constexpr std::uint64_t kSign = std::uint64_t{1} << (kBits<T> - 1);
      return static_cast<T>((code ^ kSign) - kSign);
    } else {
      return static_cast<T>(code);
    }
  }
};

// An IEEE 754 format of any smaller size. In such a format, consecutive magnitudes have
// consecutive codes, across exponents and from the subnormals up to infinity. So rounding is an
// integer addition whose carry does the rest.
template <int kExponentBits, int kMantissaBits>
struct FloatCode {
  static_assert(kExponentBits >= 2 && kExponentBits <= 11, "the exponent has 2 to 11 bits");
  static_assert(kMantissaBits >= 1 && kMantissaBits <= 52, "the mantissa has 1 to 52 bits");

  template <class T>
  static constexpr std::size_t kBits =
      std::is_same_v<T, float> || std::is_same_v<T, double> ? 1 + kExponentBits + kMantissaBits : 0;

  HARROW_INLINE static std::uint64_t encode(double value) {
    const auto bits = bit_cast<std::uint64_t>(value);
    const std::uint64_t sign = bits >> 63 << kSignBit;
    const int wide_exponent = static_cast<int>(bits >> 52 & 0x7ff);
    std::uint64_t significand = bits & low_bits(52);
    if (wide_exponent == 0x7ff) return sign | kInfinity | (significand != 0 ? kUnit / 2 : 0);
    if (wide_exponent != 0) significand |= std::uint64_t{1} << 52;

    const int exponent = (wide_exponent != 0 ? wide_exponent : 1) - 1023 + kBias;
    const int dropped = 52 - kMantissaBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return sign;
    if (dropped > 0) {  // to nearest, ties to even
      significand = (significand + low_bits(dropped - 1) + (significand >> dropped & 1)) >> dropped;
    }
    // A normal significand's leading bit adds the last 1 to the exponent.
    const std::uint64_t code = (exponent < 1 ? 0 : exponent - 1) * kUnit + significand;
    return sign | (code < kInfinity ? code : kInfinity);
  }

  template <class T>
  HARROW_INLINE static T decode(std::uint64_t code) {
    const std::uint64_t magnitude = code & low_bits(kSignBit);
    std::uint64_t wide = magnitude << (52 - kMantissaBits);
    if (magnitude >= kInfinity) {
      wide |= std::uint64_t{0x7ff} << 52;
    } else if (magnitude >= kUnit || kExponentBits == 11) {
      wide += std::uint64_t{1023 - kBias} << 52;
    } else {
      constexpr std::uint64_t kSmallestNormal = std::uint64_t{1024 - kBias} << 52;
      wide = bit_cast<std::uint64_t>(bit_cast<double>(kSmallestNormal | wide) -
                                     bit_cast<double>(kSmallestNormal));
    }
    return static_cast<T>(bit_cast<double>(wide | code >> kSignBit << 63));
  }

 private:
  static constexpr int kSignBit = kExponentBits + kMantissaBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr std::uint64_t kUnit = std::uint64_t{1} << kMantissaBits;
  static constexpr std::uint64_t kInfinity = low_bits(kExponentBits) * kUnit;
};

template <class Code>
struct BitPacked {
  template <class Fields>
  class Mapping {
    using Columns = SoA::Mapping<Fields>;
    template <std::size_t kLeaf>
    static constexpr std::size_t kBits = Code::template kBits<LeafType<Fields, kLeaf>>;
    static constexpr auto kRecordBits = [] {
      Table<std::size_t, Fields::kCount> bits{};
      for_each_leaf<Fields>([&](auto leaf) {
        constexpr std::size_t kLeaf = decltype(leaf)::value;
        bits.items[kLeaf] = kBits<kLeaf> * Leaf<Fields, kLeaf>::kElements;
      });
      return bits;
    }();

    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr std::size_t first_bit(auto place) {
      return (place.element * place.capacity + place.index()) * kBits<kLeaf>;
    }

   public:
    static constexpr std::size_t kBlocks = Fields::kCount;

    HARROW_INLINE static constexpr std::size_t block_bytes(std::size_t block,
                                                           std::size_t capacity) {
      constexpr auto kTable = kRecordBits;
      return kTable.items[block] == 0 ? Columns::block_bytes(block, capacity)
                                      : round_up(capacity * kTable.items[block], 64) / 8;
    }
    template <std::size_t kLeaf>
      requires(kBits<kLeaf> == 0)
    HARROW_INLINE static constexpr Location locate(auto place) {
      return Columns::template locate<kLeaf>(place);
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static LeafType<Fields, kLeaf> load(Blocks blocks, auto place) {
      const std::size_t bit = first_bit<kLeaf>(place);
      const std::size_t shift = bit % 64;
      const auto* word = reinterpret_cast<const std::uint64_t*>(blocks[kLeaf]) + bit / 64;
      std::uint64_t code = word[0] >> shift;
      if (shift + kBits<kLeaf> > 64) code |= word[1] << 1 << (63 - shift);
      return Code::template decode<LeafType<Fields, kLeaf>>(code & low_bits(kBits<kLeaf>));
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static void store(Blocks blocks, auto place, LeafType<Fields, kLeaf> value) {
      constexpr std::uint64_t kMask = low_bits(kBits<kLeaf>);
      const std::size_t bit = first_bit<kLeaf>(place);
      const std::size_t shift = bit % 64;
      auto* word = reinterpret_cast<std::uint64_t*>(blocks[kLeaf]) + bit / 64;
      const std::uint64_t code = Code::encode(value);
      word[0] = (word[0] & ~(kMask << shift)) | code << shift;
      if (shift + kBits<kLeaf> > 64) {
        word[1] = (word[1] & ~(kMask >> 1 >> (63 - shift))) | code >> 1 >> (63 - shift);
      }
    }
    template <std::size_t kLeaf>
    HARROW_INLINE static constexpr void footprint(auto place, auto&& mark) {
      mark(BitRange{kLeaf, first_bit<kLeaf>(place), kBits<kLeaf>});
    }
  };
};

}  // namespace detail

// Integers and enumerations in at most kBits bits, and bool in one; other fields as in SoA.
// A value that does not fit wraps round, as in a bit-field.
template <std::size_t kBits>
using BitPackedInts = detail::BitPacked<detail::IntegerCode<kBits>>;

// float and double in a smaller IEEE 754 format (<5, 10> is half precision), rounded to nearest,
// with subnormals, infinities and NaN; other fields as in SoA.
template <int kExponentBits, int kMantissaBits>
using BitPackedFloats = detail::BitPacked<detail::FloatCode<kExponentBits, kMantissaBits>>;

}  // namespace harrow::layout
