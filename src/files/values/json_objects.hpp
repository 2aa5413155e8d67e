#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace harrow::files {

/// Each is a bit, so that a column can note all that it has held.
enum JsonKind : std::uint8_t {
  kJsonNull = 0,
  kJsonString = 1,
  kJsonBoolean = 2,
  kJsonSmallInteger = 4,  // exact as a double
  kJsonLargeInteger = 8,  // fits in 64 bits
  kJsonFloat = 16,
  kJsonOther = 32,  // an array, an object, or a still larger integer
};

struct JsonMember {
  std::string_view key;
  JsonKind kind = kJsonNull;
  std::string_view spelling;  // as in the file
  std::string_view text;      // a string's value, else the spelling
};

/// Reads one JSON object after another, and keeps the spelling of their values.
class JsonObjects {
 public:
  explicit JsonObjects(std::string file_name);
  JsonObjects(const JsonObjects&) = delete;
  JsonObjects& operator=(const JsonObjects&) = delete;
  ~JsonObjects();

  /// Valid until the next call.
  std::span<const JsonMember> members(std::string_view line, std::int64_t line_number);

 private:
  friend bool is_json(std::string_view text);

  struct Parser;
  std::string file_name_;
  std::unique_ptr<Parser> parser_;
};

/// Whether it is one value, of a depth that is safe to recurse over.
bool is_json(std::string_view text);

/// Spells what has become of a member's text. A string stays one. Any other value becomes one only
/// if its new text is not JSON.
void append_json_in_place_of(std::string_view old_spelling, std::string_view text,
                             std::string& json);

}  // namespace harrow::files
