#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "harrow/layout/portability.hpp"

namespace harrow::layout::detail {

// std::bit_cast, for device code too.
template <class To, class From>
HARROW_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

HARROW_INLINE constexpr std::uint64_t low_bits(std::size_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

template <std::size_t kBytes>
using UnsignedOfSize =
    std::conditional_t<kBytes == 2, std::uint16_t,
                       std::conditional_t<kBytes == 4, std::uint32_t, std::uint64_t>>;

template <std::size_t kBytes>
struct Bytes {
  unsigned char items[kBytes];
};

}  // namespace harrow::layout::detail
