#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "scalars/times.hpp"

namespace harrow::fields {

using scalars::Moment;

/// A short cut for the usual spelling of a format, with every number padded and every name short.
/// Each part is then in a known place, and the rest is checked a word at a time.
class FixedTime {
 public:
  /// Nothing if the format has a part of no usual width, lacks a part of the date, or is long.
  static std::optional<FixedTime> of(std::string_view format);

  /// Nothing for any other spelling, right or wrong.
  std::optional<Moment> read(std::string_view text) const;

 private:
  struct Word {
    std::size_t at;
    std::uint64_t expected;  // with '0' for each digit
    std::uint64_t literals;  // masks of whole bytes
    std::uint64_t digits;
  };

  static constexpr std::string_view kParts = "YmbdHMSz";
  static constexpr std::size_t kAbsent = SIZE_MAX;

  template <char kPart>
  std::size_t place_of() const {
    return std::get<kParts.find(kPart)>(places_);
  }

  std::size_t size_ = 0;
  std::array<Word, 4> words_{};  // the last ones overlap, or repeat
  std::array<std::size_t, kParts.size()> places_{};
};

}  // namespace harrow::fields
