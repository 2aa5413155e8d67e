#pragma once

#include <string>
#include <string_view>

namespace harrow::fields {

/// Takes `key=value` pairs from the front of a text. A value runs to the next space, unless it is
/// in double or single quotes, within which a backslash escapes as in Go and JSON.
class PairScanner {
 public:
  explicit PairScanner(std::string_view text) : rest_(text) {}

  /// Returns false if there is no more.
  bool next();
  std::string_view key() const { return key_; }
  /// It may lie in `scratch`.
  std::string_view value(std::string& scratch) const;

 private:
  /// Sets the value, if the text starts with quotes that are round one.
  bool take_quoted(bool is_value);
  std::string_view take_word();

  std::string_view rest_;
  std::string_view key_;
  std::string_view value_;
  bool is_quoted_ = false;
  bool has_no_closing_apostrophe_ = false;  // so that none is sought twice
};

}  // namespace harrow::fields
