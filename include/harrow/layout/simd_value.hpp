// A few values of one type, on which arithmetic is one vector instruction.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "harrow/layout/portability.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace harrow::layout {
namespace detail {

// What is no number can only be loaded, stored and indexed.
template <class T, std::size_t kLanes>
struct VectorOf {
  using Type = T[kLanes];
};
template <class T, std::size_t kLanes>
  requires(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8)
struct VectorOf<T, kLanes> {
  using Type [[gnu::vector_size(kLanes * sizeof(T))]] = T;
};

template <std::size_t kBytes>
using SignedOf = std::conditional_t<
    kBytes == 1, signed char,
    std::conditional_t<kBytes == 2, short, std::conditional_t<kBytes == 4, int, long long>>>;

// Vector types have no operator for this. Returns whether there is an instruction.
template <class T, class Vector>
HARROW_HOST_INLINE bool vector_sqrt([[maybe_unused]] const Vector& values,
                                    [[maybe_unused]] Vector& roots) {
#define HARROW_SQRT(Type, bytes, instruction)                           \
  if constexpr (std::is_same_v<T, Type> && sizeof(Vector) == (bytes)) { \
    roots = instruction(values);                                        \
    return true;                                                        \
  }
#ifdef __SSE2__
  HARROW_SQRT(float, 16, _mm_sqrt_ps)
  HARROW_SQRT(double, 16, _mm_sqrt_pd)
#endif
#ifdef __AVX__
  HARROW_SQRT(float, 32, _mm256_sqrt_ps)
  HARROW_SQRT(double, 32, _mm256_sqrt_pd)
#endif
#ifdef __AVX512F__
  HARROW_SQRT(float, 64, _mm512_sqrt_ps)
  HARROW_SQRT(double, 64, _mm512_sqrt_pd)
#endif
#ifdef __aarch64__
  HARROW_SQRT(float, 16, vsqrtq_f32)
  HARROW_SQRT(double, 16, vsqrtq_f64)
#endif
#undef HARROW_SQRT
  return false;
}

}  // namespace detail

template <class T, std::size_t kLanes>
struct Simd {
  static_assert(std::has_single_bit(kLanes), "the number of lanes must be a power of two");
  using value_type = T;
  // All ones in the lanes where a comparison holds.
  using Mask = Simd<detail::SignedOf<sizeof(T)>, kLanes>;

  // The compiler's own vector type, which intrinsics take too.
  typename detail::VectorOf<T, kLanes>::Type native;

  Simd() = default;
  HARROW_HOST_INLINE Simd(T each) : Simd(generate([&](std::size_t) { return each; })) {}

  // Lane i is make(i).
  HARROW_HOST_INLINE static Simd generate(auto make) {
    return [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
      return Simd(std::in_place, make(kLane)...);
    }(std::make_index_sequence<kLanes>{});
  }

  // The address need only be aligned for one value.
  HARROW_HOST_INLINE static Simd load_from(const T* first) {
    Simd values;
    if constexpr (std::is_array_v<decltype(native)>) {
      std::copy_n(first, kLanes, values.native);
    } else {
      values.native = reinterpret_cast<const Unaligned*>(first)->native;
    }
    return values;
  }
  HARROW_HOST_INLINE void store_to(T* first) const {
    if constexpr (std::is_array_v<decltype(native)>) {
      std::copy_n(native, kLanes, first);
    } else {
      reinterpret_cast<Unaligned*>(first)->native = native;
    }
  }

  static constexpr std::size_t size() { return kLanes; }
  HARROW_HOST_INLINE T operator[](std::size_t lane) const { return native[lane]; }

#define HARROW_ARITHMETIC(op)                                                       \
  HARROW_HOST_INLINE Simd& operator op##=(const Simd & right) {                     \
    native op## = right.native;                                                     \
    return *this;                                                                   \
  }                                                                                 \
  HARROW_HOST_INLINE friend Simd operator op(const Simd& left, const Simd& right) { \
    Simd result;                                                                    \
    result.native = left.native op right.native;                                    \
    return result;                                                                  \
  }
  HARROW_ARITHMETIC(+)
  HARROW_ARITHMETIC(-)
  HARROW_ARITHMETIC(*)
  HARROW_ARITHMETIC(/)
#undef HARROW_ARITHMETIC
#define HARROW_COMPARISON(op)                                                       \
  HARROW_HOST_INLINE friend Mask operator op(const Simd& left, const Simd& right) { \
    Mask mask;                                                                      \
    mask.native = static_cast<decltype(mask.native)>(left.native op right.native);  \
    return mask;                                                                    \
  }
  HARROW_COMPARISON(<)
  HARROW_COMPARISON(<=)
  HARROW_COMPARISON(>)
  HARROW_COMPARISON(>=)
  HARROW_COMPARISON(==)
  HARROW_COMPARISON(!=)
#undef HARROW_COMPARISON

  HARROW_HOST_INLINE friend Simd operator-(const Simd& values) { return values * T(-1); }
  HARROW_HOST_INLINE friend Simd select(const Mask& mask, const Simd& if_set,
                                        const Simd& if_clear) {
    Simd result;
    result.native = mask.native ? if_set.native : if_clear.native;
    return result;
  }
  HARROW_HOST_INLINE friend Simd sqrt(const Simd& values) {
    Simd roots;
    if (detail::vector_sqrt<T>(values.native, roots.native)) return roots;
    return generate([&](std::size_t lane) { return std::sqrt(values[lane]); });
  }
  HARROW_HOST_INLINE friend T sum(const Simd& values) {
    T total = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) total += values[lane];
    return total;
  }

 private:
  struct [[gnu::packed, gnu::may_alias]] Unaligned {
    typename detail::VectorOf<T, kLanes>::Type native;
  };

  HARROW_HOST_INLINE explicit Simd(std::in_place_t, auto... lanes)
      : native{static_cast<T>(lanes)...} {}
};

}  // namespace harrow::layout
