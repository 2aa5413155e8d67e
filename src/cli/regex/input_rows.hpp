#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/read/input_table.hpp"
#include "files/values/plain_arrays.hpp"

namespace harrow::cli {

using Mask = std::shared_ptr<arrow::BooleanArray>;

/// Of the rows whose bit is set in any of the bitmaps, or of the others.
Mask mask_of_any(const std::vector<std::shared_ptr<arrow::Buffer>>& bitmaps, std::int64_t rows,
                 bool is_inverted = false);

/// A row of the report. It never has the text that was hit.
struct ReportedHit {
  std::int64_t line;
  std::uint32_t rule;
  std::int32_t start;
  std::int32_t end;
  std::optional<std::string> column;
};

/// The rows that an invocation works on.
struct InputRows : files::SourcedRows {
  /// Lines that a block has joined are one row. They are redacted where they are joined, and so are
  /// the other lines of their batch.
  files::ArrayPointer redacted_lines;
  std::vector<ReportedHit> hits_in_lines;
  /// For grep, where the rows before these decide which of them are kept.
  Mask selected;
};

}  // namespace harrow::cli
