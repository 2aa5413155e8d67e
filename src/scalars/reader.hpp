#pragma once

#include "scalars/floats.hpp"
#include "scalars/times.hpp"

namespace harrow::scalars {

/// How text becomes a value of one type. It owns nothing, so a kernel can take a copy.
struct Reader {
  enum class Kind : std::uint8_t { kSigned, kUnsigned, kFloat, kBoolean, kDate, kTimestamp };

  Kind kind{};
  std::uint32_t width = 0;  // in bytes
  TimeFormat time;
  /// Whether a time must be known in UTC: by its own offset or abbreviation, or else by `zone`.
  bool needs_zone = false;
  Zone zone;

  /// Returns whether the text, which is trimmed and not empty, is such a value. Its bytes are the
  /// low ones of `bits`.
  HARROW_HOST_DEVICE bool read(Cursor text, std::uint64_t& bits) const {
    switch (kind) {
      case Kind::kSigned:
      case Kind::kUnsigned: return read_integer(text, bits);
      case Kind::kFloat:
        return width == 8 ? read_as<double>(text, bits) : read_as<float>(text, bits);
      case Kind::kBoolean: return read_boolean(text, bits);
      default: {
        Moment moment;
        return TimeScanner(text).read(time, moment) && value_of(moment, bits);
      }
    }
  }

  HARROW_INLINE std::uint64_t largest_integer() const {
    return UINT64_MAX >> (64 - 8 * width + (kind == Kind::kSigned ? 1 : 0));
  }

  HARROW_INLINE bool value_of(const Moment& moment, std::uint64_t& bits) const {
    std::int32_t offset = moment.offset;
    if (offset == kNoOffset && zone.count > 0)
      offset = zone.offset_at(floor_divide(moment.microseconds, kSecond), moment.abbreviation);
    if (offset == kNoOffset && moment.abbreviation != 0) {
      offset = offset_of_abbreviation(moment.abbreviation);
      if (offset == kNoOffset) return false;
    }
    bits = kind == Kind::kDate   ? floor_divide(moment.microseconds, kDaySeconds * kSecond)
           : offset == kNoOffset ? moment.microseconds
                                 : moment.microseconds - offset * kSecond;
    return offset != kNoOffset || !needs_zone;
  }

 private:
  HARROW_INLINE bool read_integer(Cursor text, std::uint64_t& bits) const {
    const bool is_negative = text.take_sign();
    if (is_negative && kind == Kind::kUnsigned) return false;
    if (!text.take_natural(largest_integer() + (is_negative ? 1 : 0), bits)) return false;
    if (is_negative) bits = 0 - bits;
    return text.is_done();
  }

  template <class T>
  HARROW_INLINE static bool read_as(Cursor text, std::uint64_t& bits) {
    T value = 0;
    if (!read_float(text, value)) return false;
    bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return true;
  }

  HARROW_INLINE static bool read_boolean(Cursor text, std::uint64_t& bits) {
    bits = 0;
    for (const char* word = "false true 0 1 no yes f t n y off on "; *word != '\0';
         word = next_word(word), bits ^= 1) {
      Cursor rest = text;
      if (rest.take_word(word) && rest.is_done()) return true;
    }
    return false;
  }
};

/// Sets one of an array of values of this width.
HARROW_INLINE void store(void* values, std::size_t index, std::uint32_t width, std::uint64_t bits) {
  switch (width) {
    case 1: static_cast<std::uint8_t*>(values)[index] = bits; break;
    case 2: static_cast<std::uint16_t*>(values)[index] = bits; break;
    case 4: static_cast<std::uint32_t*>(values)[index] = bits; break;
    default: static_cast<std::uint64_t*>(values)[index] = bits;
  }
}

}  // namespace harrow::scalars
