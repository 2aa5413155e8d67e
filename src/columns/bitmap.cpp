#include "columns/bitmap.hpp"

namespace harrow::columns {

std::size_t Bitmap::count_zeros() const {
  std::size_t ones = 0;
  for (const std::uint64_t word : words_) {
    ones += word == ~std::uint64_t{0} ? 64 : std::popcount(word);
  }
  return size_ - ones;
}

void Bitmap::append_ones(std::size_t count) {
  for (std::size_t done = 0; done < count; done += 64) {
    append_word(~std::uint64_t{0}, std::min<std::size_t>(64, count - done));
  }
}

void Bitmap::append(const void* bitmap, std::size_t first, std::size_t count) {
  const auto* bytes = static_cast<const std::uint8_t*>(bitmap);
  for (const std::size_t end = first + count; first < end;) {
    const std::size_t skipped = first % 8;
    const std::size_t taken = std::min(end - first, 64 - skipped);
    std::uint64_t word = 0;
    if (taken == 64) {
      word = load_unaligned<std::uint64_t>(bytes + first / 8);
    } else {
      std::memcpy(&word, bytes + first / 8, (skipped + taken + 7) / 8);
    }
    append_word(word >> skipped, taken);
    first += taken;
  }
}

}  // namespace harrow::columns
