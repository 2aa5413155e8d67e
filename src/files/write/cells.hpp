#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace harrow::files {

/// An Arrow array of any type, as text.
class Cells {
 public:
  /// `name` is the column's, for errors.
  Cells(const std::shared_ptr<arrow::Array>& array, const std::string& name);

  bool is_null(std::int64_t row) const;
  /// Whether the value was text to begin with, rather than a number, a time or a list.
  bool is_text(std::int64_t row) const { return kind_ == Kind::kText || is_json_string(row); }
  bool holds_numbers() const { return kind_ == Kind::kNumber; }
  /// A plain value as it is, a list or a struct as JSON, and nothing for null. It may be built in
  /// `scratch`.
  std::string_view text(std::int64_t row, std::string& scratch) const;
  void append_json(std::int64_t row, std::string& json) const;

 private:
  enum class Kind : std::uint8_t { kText, kNumber, kJson, kQuoted, kTimestamp, kList, kStruct };

  bool is_json_string(std::int64_t row) const;
  std::string_view plain_text(std::int64_t row) const;
  void append_timestamp(std::int64_t row, std::string& text) const;
  std::pair<std::int64_t, std::int64_t> items(std::int64_t row) const;

  Kind kind_ = Kind::kText;
  bool is_utc_ = false;
  std::shared_ptr<arrow::Array> array_;
  std::vector<Cells> children_;
};

}  // namespace harrow::files
