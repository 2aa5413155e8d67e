// The strings of JSON texts are decoded into one array, rewritten together, and put back only where
// they have changed. So an escape hides nothing from a pattern, and all else keeps its spelling.
#include <arrow/array/array_binary.h>

#include <algorithm>
#include <map>

#include "fields/text.hpp"
#include "files/values/json_strings.hpp"
#include "files/values/rewrite_strings.hpp"
#include "files/values/text_column.hpp"
#include "files/values/unique_names.hpp"

namespace harrow::files {
namespace {

constexpr std::int64_t kNone = -1;
constexpr std::string_view kWords[] = {"true", "false", "NaN", "Infinity", "-Infinity"};

struct Token {
  std::string_view spelling;
  std::int64_t row;
  std::int64_t object = kNone;  // that it is a key of
};

bool is_punctuation(char c) {
  return c == ',' || c == ':' || c == '[' || c == ']' || c == '{' || c == '}' ||
         fields::is_space(c);
}

/// Finds the scalars of JSON texts. It needs no valid JSON, as nothing has checked a Parquet
/// file's.
struct Scanner {
  void scan(std::string_view text, std::int64_t row) {
    open_objects.clear();
    for (std::int64_t outermost_key = kNone; !text.empty();) {
      if (is_punctuation(text[0])) {
        if (text[0] == '{') open_objects.push_back(objects++);
        if (text[0] == '}' && !open_objects.empty()) open_objects.pop_back();
        text.remove_prefix(1);
        continue;
      }
      const bool is_string = text[0] == '"';
      Token token{
          text.substr(0, is_string ? json_string_length(text)
                                   : std::ranges::find_if(text, is_punctuation) - text.begin()),
          row};
      text = fields::trimmed(text.substr(token.spelling.size()));
      if (text.starts_with(':') && !open_objects.empty()) {
        token.object = open_objects.back();
        if (open_objects.size() == 1) outermost_key = std::ssize(tokens);
      }
      add(token, is_string, outermost_key);
    }
  }

  void add(const Token& token, bool is_string, std::int64_t outermost_key) {
    if (token.spelling == "null") return;
    if (!is_string && sets_numbers_apart) {
      if (std::ranges::count(kWords, token.spelling) > 0) return;
      if (token.spelling.find_first_not_of("0123456789.-+eE") == std::string_view::npos) {
        numbers.append(token.spelling);
        number_rows.push_back(token.row);
        return;
      }
    }
    scratch.clear();
    if (is_string) append_json_value(token.spelling, scratch);
    values.append(is_string ? scratch : token.spelling);
    tokens.push_back(token);
    keys.push_back(outermost_key);
  }

  bool sets_numbers_apart;
  std::vector<Token> tokens;
  TextColumn values;
  std::vector<std::int64_t> keys;
  TextColumn numbers;
  std::vector<std::int64_t> number_rows;
  std::vector<std::int64_t> open_objects;
  std::int64_t objects = 0;
  std::string scratch;
};

struct Splicer {
  /// The tokens `[first, end)` are those of the text.
  void append(std::string_view text, std::size_t first, std::size_t end) {
    std::map<std::int64_t, UniqueNames> keys_by_object;
    for (std::size_t i = first; i < end; ++i) {
      if (before.GetView(i) == after.GetView(i)) continue;
      std::string value = after.GetString(i);
      if (tokens[i].object != kNone) {
        if (keys_by_object.empty()) reserve_unchanged_keys(first, end, keys_by_object);
        value = keys_by_object[tokens[i].object].take(value);
      }
      const std::string_view old = tokens[i].spelling;
      std::string spelling;
      append_respelt_json(value, old, spelling);
      texts.append_piece(text.substr(0, old.data() - text.data()));
      texts.append_piece(spelling);
      text.remove_prefix(old.data() + old.size() - text.data());
    }
    texts.append(text);
  }

  void reserve_unchanged_keys(std::size_t first, std::size_t end,
                              std::map<std::int64_t, UniqueNames>& keys_by_object) const {
    for (std::size_t i = first; i < end; ++i) {
      if (tokens[i].object != kNone && before.GetView(i) == after.GetView(i))
        keys_by_object[tokens[i].object].reserve(before.GetString(i));
    }
  }

  const std::vector<Token>& tokens;
  const arrow::BinaryArray& before;
  const arrow::BinaryArray& after;
  TextColumn texts;
};

}  // namespace

ArrayPointer rewrite_json_strings(const Strings& texts, const StringRewriter& rewriter) {
  const auto& rows = static_cast<const arrow::BinaryArray&>(*texts.values);
  Scanner found{.sets_numbers_apart = rewriter.observe_numbers != nullptr};
  for (std::int64_t row = 0; row < rows.length(); ++row) {
    if (rows.IsValid(row)) found.scan(rows.GetView(row), row);
  }
  if (found.sets_numbers_apart) {
    rewriter.observe_numbers({std::move(found.numbers).finish(arrow::utf8()),
                              [&](std::int64_t i) { return texts.row_of(found.number_rows[i]); }});
  }
  const Strings strings{std::move(found.values).finish(arrow::utf8()),
                        [&](std::int64_t i) { return texts.row_of(found.tokens[i].row); },
                        std::move(found.keys)};
  const ArrayPointer rewritten = cast(rewriter.rewrite(strings), arrow::utf8(), "of JSON");
  if (rewriter.observe) rewriter.observe(strings, rewritten);

  Splicer splicer{found.tokens, static_cast<const arrow::BinaryArray&>(*strings.values),
                  static_cast<const arrow::BinaryArray&>(*rewritten)};
  std::size_t end = 0;
  for (std::int64_t row = 0; row < rows.length(); ++row) {
    const std::size_t first = end;
    while (end < found.tokens.size() && found.tokens[end].row == row) ++end;
    if (rows.IsValid(row)) {
      splicer.append(rows.GetView(row), first, end);
    } else {
      splicer.texts.append_null();
    }
  }
  return std::move(splicer.texts).finish(arrow::utf8());
}

}  // namespace harrow::files
