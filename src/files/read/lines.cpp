#include "files/read/lines.hpp"

#include <algorithm>

#include "files/io/errors.hpp"

namespace harrow::files {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
/// How much is held while waiting for a first LF. If one comes later, it ends a line too.
constexpr std::size_t kMostBytesToChoose = std::size_t{64} << 20;

}  // namespace

void Lines::choose_endings() {
  const std::string_view text = file_.unread();
  const std::size_t feed = text.find('\n');
  std::string_view first_line = text.substr(0, feed);
  if (first_line.ends_with('\r')) first_line.remove_suffix(1);
  // An editor may have added a last LF.
  const bool has_inner_feed = feed != kNowhere && feed + 1 < text.size();
  ends_at_returns_ = !has_inner_feed && first_line.find('\r') != kNowhere;
  knows_endings_ =
      file_.at_end() || text.size() > kMostBytesToChoose || (feed != kNowhere && !ends_at_returns_);
}

std::size_t Lines::find_ending(std::string_view text) const {
  if (!ends_at_returns_) return text.find('\n');
  const std::size_t at = text.find_first_of("\r\n");
  if (at == kNowhere || text[at] == '\n') return at;
  if (at + 1 == text.size()) return file_.at_end() ? at : kNowhere;
  return text[at + 1] == '\n' ? at + 1 : at;
}

bool Lines::load(std::size_t bytes) {
  while (true) {
    if (!knows_endings_) choose_endings();
    if (file_.at_end()) return !file_.unread().empty();
    if (knows_endings_ && find_ending(file_.unread()) != kNowhere) return true;
    file_.read_more(bytes);
  }
}

std::optional<std::string_view> Lines::next() {
  const std::string_view rest = file_.unread();
  const std::size_t last = find_ending(rest);
  if (last == kNowhere && (!file_.at_end() || rest.empty())) return {};
  std::string_view line = whole_line_ = last == kNowhere ? rest : rest.substr(0, last + 1);
  file_.consume(line.size());
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r') && !is_binary_) line.remove_suffix(1);
  ++count_;
  return line;
}

bool Lines::move_to(TextColumn& column) {
  bool is_known_ascii = true;
  if (!ends_at_returns_) {
    const std::string_view whole = file_.unread().substr(0, file_.unread().rfind('\n') + 1);
    const std::size_t before = column.size();
    is_known_ascii = column.append_lines(whole, is_binary_ ? Returns::kKept : Returns::kDropped);
    count_ += static_cast<std::int64_t>(column.size() - before);
    file_.consume(whole.size());
  }
  for (; const auto line = next(); is_known_ascii = false) column.append(*line);
  return is_known_ascii;
}

bool Lines::pass_over(std::size_t bytes) {
  const auto [feeds, is_known_ascii] = count_feeds(file_.unread().substr(0, bytes));
  count_ += static_cast<std::int64_t>(feeds);
  file_.consume(bytes);
  return is_known_ascii;
}

void Lines::skip(std::size_t count, FileHead* head) {
  for (; count > 0 && load(); --count) {
    const std::size_t length = next().value_or("").size();
    if (head == nullptr) continue;
    head->pieces.push_back({{head->text.size(), head->text.size() + length}, count_});
    head->text += whole_line_;
  }
}

void refuse_binary_bytes(std::string_view text, const std::string& file, std::int64_t first_line) {
  const std::size_t at = first_binary_byte(text);
  if (at == kNowhere) return;
  fail(at_line(file, first_line + std::ranges::count(text.substr(0, at), '\n')),
       std::string(text[at] == 0 ? "it has a NUL" : "this is not UTF-8") +
           ", so rules could miss what it says: give its --encoding, or --binary to match its "
           "bytes as they are");
}

LineEnding leading_ending(std::string_view text) {
  if (text.empty()) return LineEnding::kNone;
  if (text[0] == '\n') return LineEnding::kLf;
  return text.starts_with("\r\n") ? LineEnding::kCrLf : LineEnding::kCr;
}

}  // namespace harrow::files
