// Keeping, reading and writing small pieces of text.
#pragma once

#include <charconv>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "base/printable.hpp"
#include "harrow/profile/value.hpp"
#include "harrow/regex/error.hpp"

namespace harrow::profile {

/// Keeps each distinct text once, since a thousand runs of a program repeat the same long names.
class TextPool {
 public:
  /// Safe to call from several threads. The result is valid UTF-8, as by `valid_utf8`.
  const std::string& keep(std::string_view text);

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::mutex mutex_;
  std::unordered_set<std::string, Hash, std::equal_to<>> texts_;
};

/// Spells each byte that is not part of a character as `\xNN`.
std::string valid_utf8(std::string_view text);

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_integral_v<Part>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& text : texts) {
    joined.append(before).append(text);
    before = separator;
  }
  return joined;
}

/// Throws an error that is safe to print, whatever a file put into its parts.
template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(printable(concat(parts...)));
}

/// In quotes for a message, and cut if it is long.
std::string quote(std::string_view text);
/// "1 launch", "2 launches".
std::string counted(std::size_t count, std::string_view one, std::string_view several);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// `*` is any text and `?` is one byte.
bool matches_wildcards(std::string_view pattern, std::string_view text);

/// Nothing unless the whole text is such a number.
template <class Number>
std::optional<Number> parse(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Not every standard library has `from_chars` for these.
template <>
std::optional<double> parse(std::string_view text);

Value unsigned_value(std::uint64_t number);
/// An integer if the text is one, else a double, else nothing.
Value parse_number(std::string_view text);

inline bool has_value(const Value& value) { return value.index() != 0; }

/// A double has the fewest digits that give it back.
void append_value(const Value& value, std::string& out);

const std::string* find_value(const Metadata& metadata, std::string_view name);

}  // namespace harrow::profile
