#include "files/lines.hpp"

namespace harrow::files {

void Lines::choose_ending() {
  std::string_view text = file_.unread();
  // An editor may have added a last LF, and the LF after a last CR may be still to come.
  if (file_.at_end() && text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  const bool has_only_returns =
      text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos;
  ending_ = has_only_returns ? '\r' : '\n';
}

bool Lines::load(std::size_t bytes) {
  while (true) {
    if (count_ == 0 && !is_binary_) choose_ending();
    if (file_.at_end()) return !file_.unread().empty();
    if (file_.unread().find(ending_) != std::string_view::npos) return true;
    file_.read_more(bytes);
  }
}

bool Lines::move_to(TextColumn& column) {
  bool is_known_ascii = true;
  if (ending_ == '\n') {
    const std::string_view whole = file_.unread().substr(0, file_.unread().rfind('\n') + 1);
    const std::size_t before = column.size();
    is_known_ascii = column.append_lines(whole, is_binary_ ? Returns::kKept : Returns::kDropped);
    count_ += static_cast<std::int64_t>(column.size() - before);
    file_.consume(whole.size());
  }
  for (; const auto line = next(); is_known_ascii = false) column.append(*line);
  return is_known_ascii;
}

void Lines::skip(std::size_t count) {
  for (; count > 0 && load(); --count) next();
}

}  // namespace harrow::files
