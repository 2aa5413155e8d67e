#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "files/io/input_file.hpp"
#include "files/values/source_text.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {

/// Cuts a file into lines. One ends with LF or CRLF, and the last needs no ending. A lone CR ends
/// one only in a file that has no LF but perhaps its last byte, since a progress bar writes CRs
/// too.
class Lines {
 public:
  /// With `is_binary`, only LF ends a line, and a CR before it is kept.
  explicit Lines(InputFile& file, bool is_binary = false)
      : file_(file), is_binary_(is_binary), knows_endings_(is_binary) {}

  /// Reads until a whole line is at hand, which invalidates earlier ones. False at the end.
  bool load(std::size_t bytes = InputFile::kBatchBytes);
  /// The next of the lines at hand.
  std::optional<std::string_view> next();
  /// The line that `next` gave last, with its ending.
  std::string_view whole_line() const { return whole_line_; }
  /// Appends all the lines at hand. Returns true only if they are all ASCII.
  bool move_to(TextColumn& column);
  /// Passes over the whole lines in so many bytes of those at hand, which end only at feeds.
  /// Returns true only if they are all ASCII.
  bool pass_over(std::size_t bytes);
  /// The lines go into `head`, if there is one.
  void skip(std::size_t count, FileHead* head = nullptr);
  bool ends_only_at_feeds() const { return !ends_at_returns_; }
  /// How many lines have been given or skipped: the number of the last.
  std::int64_t count() const { return count_; }

 private:
  void choose_endings();
  /// The last byte of the first line's ending, if it is at hand.
  std::size_t find_ending(std::string_view text) const;

  InputFile& file_;
  bool is_binary_;
  bool knows_endings_;
  bool ends_at_returns_ = false;
  std::string_view whole_line_;
  std::int64_t count_ = 0;
};

/// Throws at a NUL or a byte that is not UTF-8. The text starts on `first_line` of the file.
void refuse_binary_bytes(std::string_view text, const std::string& file, std::int64_t first_line);

/// The ending that the text starts with.
LineEnding leading_ending(std::string_view text);

}  // namespace harrow::files
