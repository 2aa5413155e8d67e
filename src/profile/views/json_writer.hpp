#pragma once

#include <rapidjson/writer.h>

#include <cmath>

#include "harrow/profile/views.hpp"
#include "profile/text.hpp"

namespace harrow::profile {

/// Writes JSON as it goes, so that a large result is never in memory whole.
class JsonWriter {
 public:
  explicit JsonWriter(Sink sink) : sink_(std::move(sink)) {}

  /// The text must be valid UTF-8. The result is also safe on a terminal and in an HTML script.
  static std::string quoted(std::string_view text) {
    rapidjson::StringBuffer json;
    rapidjson::Writer<rapidjson::StringBuffer, rapidjson::UTF8<>, rapidjson::ASCII<>>(json).String(
        std::string(text).c_str(), text.size());
    std::string safe;
    for (const char& c : std::string_view(json.GetString(), json.GetSize()))
      safe += c == '<' ? "\\u003C" : c == '\x7F' ? "\\u007F" : std::string_view(&c, 1);
    return safe;
  }

  /// Something that is JSON already.
  JsonWriter& raw(std::string_view json) {
    if (needs_comma_) out_ += ", ";
    out_ += json;
    needs_comma_ = true;
    return *this;
  }

  JsonWriter& open(char bracket) { return raw({&bracket, 1}).without_comma(); }

  JsonWriter& close(char bracket) {
    out_ += bracket;
    needs_comma_ = true;
    constexpr std::size_t kFlushBytes = 256 << 10;
    if (out_.size() > kFlushBytes) flush();
    return *this;
  }

  /// Opens an object on a line of its own.
  JsonWriter& open_row() { return raw("\n {").without_comma(); }

  JsonWriter& quoted_key(std::string_view json) {
    raw(json).out_ += ": ";
    return without_comma();
  }

  JsonWriter& key(std::string_view name) { return quoted_key(quoted(name)); }
  JsonWriter& text(std::string_view text) { return raw(quoted(text)); }
  JsonWriter& boolean(bool is_true) { return raw(is_true ? "true" : "false"); }
  JsonWriter& count(std::uint64_t number) { return value(number); }

  /// What JSON cannot say, such as NaN, is null.
  JsonWriter& value(const Value& value) {
    if (const auto* held = std::get_if<const std::string*>(&value)) return text(**held);
    if (!std::isfinite(to_number(value))) return raw("null");
    append_value(value, raw("").out_);
    return *this;
  }

  template <class Items>
  JsonWriter& list(const Items& items) {
    open('[');
    for (const auto& item : items) {
      if constexpr (std::is_integral_v<std::decay_t<decltype(item)>>) {
        count(item);
      } else {
        text(item);
      }
    }
    return close(']');
  }

  void finish() {
    out_ += '\n';
    flush();
  }

 private:
  JsonWriter& without_comma() {
    needs_comma_ = false;
    return *this;
  }

  void flush() {
    sink_(out_);
    out_.clear();
  }

  Sink sink_;
  std::string out_;
  bool needs_comma_ = false;
};

}  // namespace harrow::profile
