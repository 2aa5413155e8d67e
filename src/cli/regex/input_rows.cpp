#include "cli/regex/input_rows.hpp"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>

#include "files/io/errors.hpp"

namespace harrow::cli {

Mask mask_of_any(const std::vector<std::shared_ptr<arrow::Buffer>>& bitmaps, std::int64_t rows,
                 bool is_inverted) {
  const std::shared_ptr<arrow::Buffer> mask =
      files::unwrap(arrow::AllocateEmptyBitmap(rows), "the result");
  const std::span<std::uint8_t> bytes(mask->mutable_data(), (rows + 7) / 8);
  for (const auto& bits : bitmaps) {
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] |= bits->data()[i];
  }
  for (std::uint8_t& byte : bytes) byte ^= is_inverted ? 0xFF : 0;
  return std::make_shared<arrow::BooleanArray>(rows, mask);
}

}  // namespace harrow::cli
