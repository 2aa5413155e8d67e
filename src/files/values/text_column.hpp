#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <span>
#include <string_view>

#include "columns/bitmap.hpp"
#include "files/values/line_cutting.hpp"

namespace harrow::files {

/// A string or binary array under construction, in memory from the pool.
class TextColumn {
 public:
  TextColumn() { offsets_.push_back(0); }

  std::size_t size() const { return offsets_.size() - 1; }
  std::size_t bytes() const { return bytes_.size(); }
  std::size_t length_of(std::size_t row) const { return offsets_[row + 1] - offsets_[row]; }
  void reserve(std::size_t bytes) { bytes_.reserve(bytes); }

  /// Adds to the row that the next `append` ends.
  void append_piece(std::string_view text) { bytes_.append(text); }
  void append(std::string_view text) {
    append_piece(text);
    offsets_.push_back(static_cast<std::int32_t>(bytes_.size()));
  }
  /// Rows that lie side by side in `bytes`, between these offsets.
  void append_rows(const char* bytes, std::span<const std::int32_t> offsets) {
    const std::int32_t shift = static_cast<std::int32_t>(bytes_.size()) - offsets.front();
    append_piece({bytes + offsets.front(), bytes + offsets.back()});
    for (const std::int32_t end : offsets.subspan(1)) offsets_.push_back(end + shift);
  }
  /// As `cut_lines`.
  bool append_lines(std::string_view text, Returns returns) {
    return cut_lines(text, returns, bytes_, offsets_);
  }
  void append_null() {
    validity_.append_ones(size() - validity_.size());
    validity_.push_back(false);
    offsets_.push_back(offsets_.back());
  }

  std::shared_ptr<arrow::Array> finish(const std::shared_ptr<arrow::DataType>& type) &&;

 private:
  Buffer<std::int32_t> offsets_;
  Buffer<char> bytes_;
  columns::Bitmap validity_;  // up to the last null
};

/// `count` rows of this text.
std::shared_ptr<arrow::Array> text_array(std::string_view text, std::size_t count = 1);

/// The same as `first_invalid_byte`, but a NUL is not text either.
std::size_t first_binary_byte(std::string_view text);

/// The offset of the first byte that is not valid UTF-8, or `npos`. Quick where there is none.
std::size_t first_invalid_byte(std::string_view text);

}  // namespace harrow::files
