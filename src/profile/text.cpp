#include "profile/text.hpp"

#include <limits>

#include "base/utf8.hpp"
#include "scalars/floats.hpp"

namespace harrow::profile {

const std::string& TextPool::keep(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  const auto found = texts_.find(text);
  return found != texts_.end() ? *found : *texts_.insert(valid_utf8(text)).first;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (static_cast<unsigned char>(text[at]) < 0x80) {
      ++at;
      continue;
    }
    const auto [point, length] = harrow::decode(text, at);
    if (point == harrow::kInvalidByte) {
      valid.append(text.substr(copied, at - copied)).append(printable(text.substr(at, 1)));
      copied = at + 1;
    }
    at += length;
  }
  valid += text.substr(copied);
  return valid;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  return concat("'", text.substr(0, kLongest), text.size() > kLongest ? "...'" : "'");
}

std::string counted(std::size_t count, std::string_view one, std::string_view several) {
  return concat(count, " ", count == 1 ? one : several);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

// Not fnmatch, because brackets and backslashes are ordinary in the names of kernels.
bool matches_wildcards(std::string_view pattern, std::string_view text) {
  std::size_t next = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (next < pattern.size() && pattern[next] == '*') {
      after_star = ++next;
      star_end = at;
    } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == text[at])) {
      ++next;
      ++at;
    } else if (after_star != 0) {
      next = after_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

template <>
std::optional<double> parse(std::string_view text) {
  double number = 0;
  if (!scalars::read_float({text.data(), text.data() + text.size()}, number)) return std::nullopt;
  return number;
}

Value unsigned_value(std::uint64_t number) {
  if (number > std::uint64_t{std::numeric_limits<std::int64_t>::max()}) return number;
  return static_cast<std::int64_t>(number);
}

Value parse_number(std::string_view text) {
  if (const auto integer = parse<std::int64_t>(text)) return *integer;
  if (const auto integer = parse<std::uint64_t>(text)) return *integer;
  if (const auto real = parse<double>(text)) return *real;
  return {};
}

double to_number(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* large = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*large);
  return std::numeric_limits<double>::quiet_NaN();
}

void append_value(const Value& value, std::string& out) {
  const auto append = [&]<class Held>(const Held& held) {
    if constexpr (std::is_pointer_v<Held>) {
      out += *held;
    } else if constexpr (std::is_arithmetic_v<Held>) {
      char digits[32];
      const char* end = std::to_chars(digits, digits + sizeof digits, held).ptr;
      out.append(digits, static_cast<std::size_t>(end - digits));
    }
  };
  std::visit(append, value);
}

const std::string* find_value(const Metadata& metadata, std::string_view name) {
  for (const auto& [key, value] : metadata) {
    if (key == name) return &value;
  }
  return nullptr;
}

}  // namespace harrow::profile
