#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "files/input_file.hpp"
#include "files/text_column.hpp"

namespace harrow::files {

/// Cuts a file into lines. One ends with LF or CRLF, or with CR in a file that starts with no LF at
/// all. The last needs no ending.
class Lines {
 public:
  /// With `is_binary`, only LF ends a line, and a CR before it is kept.
  explicit Lines(InputFile& file, bool is_binary = false) : file_(file), is_binary_(is_binary) {}

  /// Reads until a whole line is at hand, which invalidates earlier ones. False at the end.
  bool load(std::size_t bytes = InputFile::kBatchBytes);
  /// The next of the lines at hand.
  std::optional<std::string_view> next() {
    const std::string_view rest = file_.unread();
    const std::size_t end = rest.find(ending_);
    if (end == std::string_view::npos && (!file_.at_end() || rest.empty())) return {};
    std::string_view line = rest.substr(0, end);
    file_.consume(std::min(line.size() + 1, rest.size()));
    if (!is_binary_ && (line.ends_with('\r') || line.ends_with('\n'))) line.remove_suffix(1);
    if (rest == "\n" && ending_ == '\r') return {};  // an editor's last LF
    ++count_;
    return line;
  }
  /// Appends all the lines at hand. Returns true only if they are all ASCII.
  bool move_to(TextColumn& column);
  void skip(std::size_t count);
  /// How many lines have been given or skipped: the number of the last.
  std::int64_t count() const { return count_; }

 private:
  void choose_ending();

  InputFile& file_;
  bool is_binary_;
  char ending_ = '\n';
  std::int64_t count_ = 0;
};

}  // namespace harrow::files
