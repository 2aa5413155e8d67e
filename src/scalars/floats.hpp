// Decimal text as the nearest binary float. The digits are an integer D, and the value is
// D * 5^e * 2^e. Where D and the power of ten are both exact floats, one product or quotient is the
// answer (Clinger's fast path). Otherwise D * 5^e is worked out as a long integer. For a negative e
// it is first shifted up far enough to keep 64 bits through the division. Its top bits, and whether
// anything lay below them, then decide the rounding.
#pragma once

#include <cstring>
#include <limits>
#include <type_traits>

#include "scalars/cursor.hpp"

namespace harrow::scalars {

class LongInteger {
 public:
  /// Enough for the 800 digits that are kept, or for the shift before a division by 5^1124.
  static constexpr int kLimbs = 90;

  HARROW_INLINE int bits() const {
    int count = 32 * (size_ - 1);
    for (std::uint32_t top = limbs_[size_ - 1]; top != 0; top >>= 1) ++count;
    return count;
  }

  HARROW_INLINE void multiply_add(std::uint32_t factor, std::uint64_t carry = 0) {
    for (int i = 0; i < size_; ++i, carry >>= 32)
      limbs_[i] = static_cast<std::uint32_t>(carry += std::uint64_t{limbs_[i]} * factor);
    if (carry != 0) limbs_[size_++] = static_cast<std::uint32_t>(carry);
  }

  HARROW_INLINE void shift_up(int limbs) {
    for (int i = (size_ += limbs) - 1; i >= 0; --i) limbs_[i] = i < limbs ? 0 : limbs_[i - limbs];
  }

  /// Returns whether there is a remainder.
  HARROW_INLINE bool divide(std::uint32_t divisor) {
    std::uint64_t rest = 0;
    for (int i = size_ - 1; i >= 0; --i) {
      rest = rest << 32 | limbs_[i];
      limbs_[i] = static_cast<std::uint32_t>(rest / divisor);
      rest %= divisor;
    }
    if (limbs_[size_ - 1] == 0) --size_;
    return rest != 0;
  }

  /// Up to 64 bits from this one on.
  HARROW_INLINE std::uint64_t from_bit(int first) const {
    const int i = first / 32;
    const int skipped = first % 32;
    return limb(i) >> skipped | limb(i + 1) << (32 - skipped) | limb(i + 2) << 32 << (32 - skipped);
  }

  HARROW_INLINE bool has_bit_below(int end) const {
    std::uint64_t any = limb(end / 32) & ((std::uint64_t{1} << end % 32) - 1);
    for (int i = 0; i < end / 32; ++i) any |= limb(i);
    return any != 0;
  }

 private:
  HARROW_INLINE std::uint64_t limb(int i) const { return i < size_ ? limbs_[i] : 0; }

  int size_ = 0;
  std::uint32_t limbs_[kLimbs];
};

/// A number's digits from the first that is not zero, which may have a point among them.
struct Decimal {
  const char* digits = nullptr;
  std::int64_t count = 0;
  std::int64_t exponent = 0;  // of ten, for the last digit
  std::uint64_t value = 0;    // if there are at most 19

  HARROW_INLINE bool take(Cursor& text) {
    const char* start = text.at;
    take_digits(text);
    const bool has_point = text.take('.');
    const char* fraction = text.at;
    take_digits(text);
    exponent = fraction - text.at;
    if (text.at - start == (has_point ? 1 : 0)) return false;
    if (!text.take('e')) return true;
    const bool is_negative = text.take_sign();
    if (!text.at_digit()) return false;
    std::int64_t written = 0;
    constexpr std::int64_t kBeyondAnyRow = std::int64_t{1} << 40;
    for (; text.at_digit(); written = written < kBeyondAnyRow ? written : kBeyondAnyRow)
      written = written * 10 + text.digit();
    exponent += is_negative ? -written : written;
    return true;
  }

  HARROW_INLINE void take_digits(Cursor& text) {
    while (text.at_digit()) {
      if (value == 0 && count == 0) digits = text.at;
      value = value * 10 + text.digit();
      count += value != 0 || count != 0 ? 1 : 0;
    }
  }
};

/// Returns false if it is too large for `T`, or so small that it would be zero.
template <class T>
HARROW_HOST_DEVICE bool round_exactly(const Decimal& decimal, T& result) {
  using Limits = std::numeric_limits<T>;
  using Word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  constexpr int kKeptDigits = 800;  // no tie between two doubles has so many
  const std::int64_t magnitude = decimal.exponent + decimal.count;
  if (magnitude > 309 || magnitude < -324) return false;
  LongInteger number;
  bool is_inexact = false;
  const char* next = decimal.digits;
  for (std::int64_t i = 0; i < decimal.count; ++i, ++next) {
    if (*next == '.') ++next;
    if (i < kKeptDigits) number.multiply_add(10, *next - '0');
    is_inexact |= i >= kKeptDigits && *next != '0';
  }
  int twos =
      static_cast<int>(magnitude - (decimal.count < kKeptDigits ? decimal.count : kKeptDigits));
  int fives = twos;
  // A factor of five has under 7/3 bits.
  const int missing_bits = 66 + (fives < 0 ? -fives * 7 / 3 : 0) - number.bits();
  if (missing_bits > 0) {
    number.shift_up(missing_bits / 32 + 1);
    twos -= 32 * (missing_bits / 32 + 1);
  }
  while (fives != 0) {
    const int sign = fives > 0 ? 1 : -1;
    std::uint32_t power = 1;
    for (; fives != 0 && power <= UINT32_MAX / 5; fives -= sign) power *= 5;
    if (sign > 0) number.multiply_add(power);
    if (sign < 0) is_inexact |= number.divide(power);
  }
  constexpr int kLeastUnit = Limits::min_exponent - Limits::digits;
  int unit = twos + number.bits() - Limits::digits;  // the power of two of the last bit
  if (unit < kLeastUnit) unit = kLeastUnit;
  if (unit > Limits::max_exponent - Limits::digits) return false;
  const std::uint64_t with_half = number.from_bit(unit - twos - 1);
  is_inexact |= number.has_bit_below(unit - twos - 1);
  const std::uint64_t mantissa = (with_half >> 1) + (with_half & (is_inexact | with_half >> 1) & 1);
  // The mantissa's leading bit, and any carry out of it, add to the exponent.
  const Word bits = (static_cast<Word>(unit - kLeastUnit) << (Limits::digits - 1)) + mantissa;
  std::memcpy(&result, &bits, sizeof result);
  return bits != 0 && result <= Limits::max();
}

/// `inf`, `infinity`, `nan` or `nan(...)`.
template <class T>
HARROW_INLINE bool take_special_float(Cursor& text, T& result) {
  result = std::numeric_limits<T>::infinity();
  if (text.take_word("infinity") || text.take_word("inf")) return true;
  result = std::numeric_limits<T>::quiet_NaN();
  if (!text.take_word("nan")) return false;
  if (!text.take('(')) return true;
  while (text.at_digit() || text.at_letter() || (!text.is_done() && *text.at == '_')) ++text.at;
  return text.take(')');
}

template <class T>
HARROW_HOST_DEVICE bool read_float(Cursor text, T& result) {
  constexpr int kLastExactPower = sizeof(T) == 8 ? 22 : 10;
  const bool is_negative = text.take_sign();
  Decimal decimal;
  const bool is_special = text.at_letter();
  if (!is_special && !decimal.take(text)) return false;
  if (is_special) {
    if (!take_special_float(text, result)) return false;
  } else if (decimal.count == 0) {
    result = 0;
  } else if (decimal.count <= 19 && decimal.value >> std::numeric_limits<T>::digits == 0 &&
             decimal.exponent >= -kLastExactPower && decimal.exponent <= kLastExactPower) {
    T power = 1;
    for (auto i = decimal.exponent < 0 ? -decimal.exponent : decimal.exponent; i > 0; --i)
      power *= 10;
    result = static_cast<T>(decimal.value);
    result = decimal.exponent < 0 ? result / power : result * power;
  } else if (!round_exactly(decimal, result)) {
    return false;
  }
  if (is_negative) result = -result;
  return text.is_done();
}

}  // namespace harrow::scalars
