// The values of an array without nulls, by Parquet's physical type, and their statistics.
#pragma once

#include <arrow/array/array_binary.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string_view>

namespace harrow::files {

class TextValues {
 public:
  explicit TextValues(const arrow::BinaryArray& array)
      : offsets_(array.raw_value_offsets()),
        bytes_(reinterpret_cast<const char*>(array.raw_data())),
        size_(array.length()) {}

  std::size_t size() const { return size_; }
  std::string_view operator[](std::size_t i) const {
    return {bytes_ + offsets_[i], bytes_ + offsets_[i + 1]};
  }

 private:
  const std::int32_t* offsets_;
  const char* bytes_;
  std::size_t size_;
};

template <class Physical>
auto values_of(const arrow::Array& array) {
  if constexpr (std::is_same_v<Physical, parquet::ByteArrayType>) {
    return TextValues(static_cast<const arrow::BinaryArray&>(array));
  } else {
    return std::span(array.data()->GetValues<typename Physical::c_type>(1), array.length());
  }
}

/// Of two texts, the lesser never has the greater key.
inline std::uint64_t order_key(std::string_view text) {
  std::uint64_t key = 0;
  if (text.size() >= sizeof key) {
    std::memcpy(&key, text.data(), sizeof key);
  } else {
    text.copy(reinterpret_cast<char*>(&key), text.size());
  }
  return __builtin_bswap64(key);
}

/// Parquet's library would call `memcmp` twice for each text.
template <class Texts>
void add_bounds(const Texts texts, parquet::ByteArrayStatistics& statistics) {
  if (texts.size() == 0) return;
  std::string_view least = texts[0];
  std::string_view most = least;
  std::uint64_t least_key = order_key(least);
  std::uint64_t most_key = least_key;
  for (std::size_t i = 1; i < texts.size(); ++i) {
    const std::string_view text = texts[i];
    const std::uint64_t key = order_key(text);
    if (key <= least_key && text < least) least = text, least_key = key;
    if (key >= most_key && text > most) most = text, most_key = key;
  }
  // The library takes a null pointer for no value.
  const auto bound = [](std::string_view text) { return text.empty() ? "" : text; };
  const std::array<parquet::ByteArray, 2> bounds{bound(least), bound(most)};
  statistics.Update(bounds.data(), bounds.size(), 0);
}

template <class Physical>
void add_bounds(std::span<const typename Physical::c_type> numbers,
                parquet::TypedStatistics<Physical>& statistics) {
  statistics.Update(numbers.data(), std::ssize(numbers), 0);
}

}  // namespace harrow::files
