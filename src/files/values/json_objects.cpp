#include "files/values/json_objects.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <charconv>
#include <vector>

#include "fields/text.hpp"
#include "files/io/errors.hpp"
#include "files/values/json_strings.hpp"
#include "files/values/text_column.hpp"

namespace harrow::files {
namespace {

constexpr int kDeepestNesting = 1000;

/// NaN and Infinity are not JSON, but Python writes them.
JsonKind kind_of_number(std::string_view spelling) {
  constexpr std::int64_t kLargestExact = std::int64_t{1} << 53;
  if (spelling.find_first_of(".eENI") != std::string_view::npos) return kJsonFloat;
  std::int64_t value = 0;
  if (std::from_chars(spelling.data(), spelling.data() + spelling.size(), value).ec !=
      std::errc()) {
    return kJsonOther;
  }
  return value >= -kLargestExact && value <= kLargestExact ? kJsonSmallInteger : kJsonLargeInteger;
}

JsonKind kind_of(std::string_view spelling) {
  switch (spelling[0]) {
    case '"': return kJsonString;
    case 'n': return kJsonNull;
    case 't':
    case 'f': return kJsonBoolean;
    case '[':
    case '{': return kJsonOther;
    default: return kind_of_number(spelling);
  }
}

/// RapidJSON refuses half of a surrogate pair, which programs write when they cut an emoji. So it
/// checks a copy in which `\ud` is `\u0`, and the strings are decoded from the line itself.
std::string_view without_surrogates(std::string_view line, std::string& copy) {
  if (line.find("\\u") == std::string_view::npos) return line;
  copy = line;
  for (std::size_t at = 0; (at = copy.find("\\u", at)) != std::string::npos; at += 2) {
    if (fields::ascii_lower(copy[at + 2]) == 'd') copy[at + 2] = '0';
  }
  return copy;
}

}  // namespace

/// Notes where each member of the outermost object starts and ends.
struct JsonObjects::Parser : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Parser> {
  rapidjson::ParseResult parse(std::string_view object) {
    line = object;
    const std::string_view text = without_surrogates(line, checked);
    stream = {text.data(), text.size()};
    value_end = 0;
    depth = 0;
    members.clear();
    arena.clear();
    arena.reserve(line.size());  // no string grows when it is decoded, so the arena never moves
    const rapidjson::ParseResult result =
        reader.Parse<rapidjson::kParseNanAndInfFlag>(stream, *this);
    if (!result || stream.Tell() == line.size()) return result;
    return {rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell()};  // it stops at a NUL
  }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names
  bool StartObject() { return ++depth <= kDeepestNesting; }
  bool StartArray() { return StartObject(); }
  bool EndArray(rapidjson::SizeType count) { return EndObject(count); }
  bool EndObject(rapidjson::SizeType /*count*/) {
    --depth;
    return Default();
  }

  bool Key(const char* /*text*/, rapidjson::SizeType /*length*/, bool /*copy*/) {
    if (depth != 1) return true;
    const std::size_t start = line.find('"', value_end);
    members.push_back({.key = value_of(line.substr(start, stream.Tell() - start))});
    value_start = line.find(':', stream.Tell()) + 1;
    return true;
  }

  /// A value has ended.
  bool Default() {
    if (depth != 1) return true;
    JsonMember& member = members.back();
    value_end = stream.Tell();
    member.spelling = fields::trimmed(line.substr(value_start, value_end - value_start));
    member.kind = kind_of(member.spelling);
    member.text = member.kind == kJsonString ? value_of(member.spelling) : member.spelling;
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

  std::string_view value_of(std::string_view string) {
    if (string.find('\\') == std::string_view::npos) return string.substr(1, string.size() - 2);
    const std::size_t start = arena.size();
    append_json_value(string, arena);
    return std::string_view(arena).substr(start);
  }

  rapidjson::Reader reader;
  std::string_view line;
  rapidjson::MemoryStream stream{nullptr, 0};
  int depth = 0;
  std::size_t value_start = 0;
  std::size_t value_end = 0;
  std::string checked;
  std::vector<JsonMember> members;
  std::string arena;
};

JsonObjects::JsonObjects(std::string file_name)
    : file_name_(std::move(file_name)), parser_(std::make_unique<Parser>()) {}

JsonObjects::~JsonObjects() = default;

std::span<const JsonMember> JsonObjects::members(std::string_view line, std::int64_t line_number) {
  const auto refuse = [&](std::string_view problem) {
    fail(at_line(file_name_, line_number), problem);
  };
  line = fields::trimmed(line);
  if (line.starts_with('[') || line == "{") {
    refuse(
        "expected one JSON object on each line: jq -c '.[]' makes that of an array, and jq -c . of "
        "objects");
  }
  if (!line.starts_with('{') || !line.ends_with('}'))
    refuse("expected a whole JSON object on this line");
  if (first_invalid_byte(line) != std::string_view::npos) {
    refuse("this is not UTF-8: give --encoding NAME, such as windows-1252");
  }
  if (const rapidjson::ParseResult result = parser_->parse(line); !result) {
    if (parser_->depth > kDeepestNesting) refuse("its nesting is past the limit of 1,000 levels");
    refuse("this is not valid JSON, at byte " + std::to_string(result.Offset() + 1) + ": " +
           rapidjson::GetParseError_En(result.Code()));
  }
  return parser_->members;
}

bool is_json(std::string_view text) {
  const std::string object = R"({"":)" + std::string(text) + "}";
  JsonObjects::Parser parser;
  return parser.parse(object) && parser.members.size() == 1;
}

void append_json_in_place_of(std::string_view old_spelling, std::string_view text,
                             std::string& json) {
  const auto has_line_break = [](std::string_view json_text) {
    return json_text.find_first_of("\r\n") != std::string_view::npos;
  };
  const bool stays_bare = !old_spelling.starts_with('"') && is_json(text) &&
                          (!has_line_break(text) || has_line_break(old_spelling));
  if (!stays_bare) return append_respelt_json(text, old_spelling, json);
  json += text;
}

}  // namespace harrow::files
