#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "harrow/layout/portability.hpp"

namespace harrow::layout {

// A field of variable-length text. The value borrows its bytes, as std::string_view does; unlike
// that, it works in device code and says how wide the stored offsets are.
template <class OffsetType>
class BasicString {
 public:
  using Offset = OffsetType;

  BasicString() = default;
  HARROW_INLINE constexpr BasicString(const char* data, std::size_t size)
      : data_(data), size_(size) {}
  template <class Text>
    requires std::is_convertible_v<const Text&, std::string_view>
  constexpr BasicString(const Text& text)
      : data_(std::string_view(text).data()), size_(std::string_view(text).size()) {}

  HARROW_INLINE constexpr const char* data() const { return data_; }
  HARROW_INLINE constexpr std::size_t size() const { return size_; }
  HARROW_INLINE constexpr bool empty() const { return size_ == 0; }
  HARROW_INLINE constexpr const char* begin() const { return data_; }
  HARROW_INLINE constexpr const char* end() const { return data_ + size_; }
  HARROW_INLINE constexpr char operator[](std::size_t index) const { return data_[index]; }
  constexpr operator std::string_view() const { return {data_, size_}; }

  constexpr bool operator==(const BasicString& other) const {
    return std::string_view(*this) == std::string_view(other);
  }
  template <class Text>
    requires std::is_convertible_v<const Text&, std::string_view>
  constexpr bool operator==(const Text& text) const {
    return std::string_view(*this) == std::string_view(text);
  }

 private:
  const char* data_ = nullptr;
  std::size_t size_ = 0;
};

using String = BasicString<std::int32_t>;       // Arrow's utf8: up to 2 GiB a field
using LargeString = BasicString<std::int64_t>;  // Arrow's large_utf8

template <class T>
inline constexpr bool kIsString = false;
template <class Offset>
inline constexpr bool kIsString<BasicString<Offset>> = true;

}  // namespace harrow::layout
