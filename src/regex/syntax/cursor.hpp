#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace harrow::regex {

/// Reads a pattern or a template, and reports a fault in it with a caret.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) {}

  bool done() const { return at_ == text_.size(); }
  std::size_t offset() const { return at_; }
  void rewind(std::size_t offset) { at_ = offset; }
  std::string_view rest() const { return text_.substr(at_); }
  std::string since(std::size_t offset) const {
    return std::string(text_.substr(offset, at_ - offset));
  }

  bool sees_one_of(std::string_view bytes) const {
    return !done() && bytes.find(text_[at_]) != std::string_view::npos;
  }
  /// Skips `expected` if it comes next.
  bool take(std::string_view expected);
  /// Requires `!done()`.
  char32_t next();
  std::string_view take_while(std::string_view bytes, std::size_t most = std::string_view::npos);
  /// The text up to `closer`, which is skipped. `what` names that text in errors.
  std::string_view take_until(char closer, std::string_view what);

  [[noreturn]] void fail(const std::string& problem, std::size_t offset) const;

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

inline constexpr std::string_view kDigits = "0123456789";
inline constexpr std::string_view kOctalDigits = "01234567";

/// Saturates, so that a number too large for any limit stays too large.
std::size_t parse_number(std::string_view digits, int base = 10);

}  // namespace harrow::regex
