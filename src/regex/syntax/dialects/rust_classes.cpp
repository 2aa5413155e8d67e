#include "regex/syntax/dialects/rust_classes.hpp"

#include "regex/syntax/escapes.hpp"

namespace harrow::regex {
namespace {

const CharSet& white_space() {
  static const CharSet set = binary_set("White_Space");
  return set;
}

/// Rust also ignores an "is" in front.
std::string rust_key(std::string_view name) {
  const std::string key = loose(name);
  return key.starts_with("is") && key != "isc" ? key.substr(2) : key;
}

std::optional<CharSet> find_rust_category(const std::string& key) {
  if (key == "any") return CharSet::between(0, kMaxCodePoint);
  if (key == "ascii") return CharSet::between(0, 0x7F);
  if (key == "assigned") return CharSet::between(0, kMaxCodePoint) - category_set("Cn");
  return find_category(key);
}

std::optional<CharSet> find_rust_property(std::string_view name) {
  if (const std::size_t sign = name.find_first_of("=:"); sign != std::string_view::npos) {
    const std::string property = rust_key(name.substr(0, sign));
    const std::string value = rust_key(name.substr(sign + 1));
    if (property == "gc" || property == "generalcategory") return find_rust_category(value);
    if (property == "age") return find_age(value);
    return property == "sc" || property == "script" ? find_script(value) : std::nullopt;
  }
  const std::string key = rust_key(name);
  if (auto set = find_binary_property(key)) return set;
  if (auto set = find_rust_category(key)) return set;
  return find_script(key);
}

}  // namespace

void RustClasses::skip_spaces() {
  while (!cursor_.done() && white_space().contains(Cursor(cursor_).next())) cursor_.next();
}

void RustClasses::skip_filler() {
  if (!has(kVerbose)) return;
  for (skip_spaces(); cursor_.take("#"); skip_spaces()) {
    while (!cursor_.done() && !cursor_.take("\n")) cursor_.next();
  }
}

CharSet RustClasses::fold(const CharSet& set) const {
  if (!has(kIgnoreCase)) return set;
  return has(kUnicode) ? fold_simply(set) : fold_case(set, Repertoire::kAscii);
}

const CharClass& RustClasses::word() const {
  return has(kUnicode) ? standard_word_class() : word_class(Repertoire::kAscii);
}

char32_t RustClasses::take_character_escape() {
  const std::size_t backslash = cursor_.offset() - 1;
  expect_escaped(cursor_);
  if (const auto control = take_control_escape(cursor_, "afnrtv")) return *control;
  if (cursor_.sees_one_of(kDigits))
    cursor_.fail("Rust's regex has no backreferences or octal escapes", backslash);
  const char32_t escaped = cursor_.next();
  if (escaped == 'x' || escaped == 'u' || escaped == 'U') {
    skip_filler();
    if (cursor_.take("{")) return take_braced_hex(cursor_, backslash);
    return take_hex(cursor_, escaped == 'x' ? 2 : escaped == 'u' ? 4 : 8, backslash);
  }
  if (is_ascii_letter(escaped) || escaped >= 0x80) fail_unknown_escape(cursor_, backslash);
  return escaped;
}

std::optional<CharSet> RustClasses::take_class_escape() {
  if (!cursor_.sees_one_of("dDsSwWpP")) return std::nullopt;
  const std::size_t backslash = cursor_.offset() - 1;
  const char32_t letter = cursor_.next();
  CharSet set;
  switch (letter | 32) {
    case 'd': set = digit_set(has(kUnicode) ? Repertoire::kUnicode : Repertoire::kAscii); break;
    case 's': set = has(kUnicode) ? white_space() : from_bounds(U"\t\r  "); break;
    case 'w': set = word().set(); break;
    default: set = take_property(backslash);
  }
  return letter < 'a' ? ~set : set;
}

CharSet RustClasses::take_property(std::size_t backslash) {
  skip_filler();
  std::string name = take_property_name(cursor_, backslash);
  const std::size_t not_equal = name.find("!=");
  if (not_equal != std::string::npos) name.erase(not_equal, 1);
  const CharSet& set = known_.get(name, flags_, [&] {
    if (const auto found = find_rust_property(name)) return fold(*found);
    cursor_.fail("the property '" + name +
                     "' is unknown or not supported: expected a general category, a script or a "
                     "binary property",
                 backslash);
  });
  return not_equal != std::string::npos ? ~set : set;
}

char32_t RustClasses::take_class_character() {
  return cursor_.take("\\") ? take_character_escape() : cursor_.next();
}

void RustClasses::take_range(ClassMembers& members) {
  const std::size_t start = cursor_.offset();
  if (cursor_.take("\\")) {
    if (auto set = take_class_escape()) return members.add({std::move(*set)});
    cursor_.rewind(start);
  }
  const char32_t first = take_class_character();
  skip_filler();
  const std::size_t hyphen = cursor_.offset();
  if (cursor_.take("-")) skip_filler();
  if (cursor_.since(hyphen).find('#') != std::string::npos)
    cursor_.fail("a comment after a hyphen in a class is not supported", hyphen);
  if (cursor_.offset() == hyphen || cursor_.done() || cursor_.sees_one_of("]-")) {
    cursor_.rewind(hyphen);
    return members.add(first, first);
  }
  const char32_t last = take_class_character();
  if (last < first) fail_bad_range(cursor_, start);
  members.add(first, last);
}

BracketClass RustClasses::take_union(ClassMembers members, std::size_t bracket,
                                     std::uint32_t depth) {
  const auto folded = [&](const CharSet& set) { return fold(set); };
  while (true) {
    skip_filler();
    if (cursor_.done()) cursor_.fail("expected ']' to close this class", bracket);
    const std::string_view next = cursor_.rest().substr(0, 2);
    if (next[0] == ']' || next == "&&" || next == "--" || next == "~~") break;
    if (auto set = take_posix_class(cursor_, folded)) {
      members.add({std::move(*set)});
    } else if (cursor_.take("[")) {
      members.add(take_bracket_class(depth + 1));
    } else {
      take_range(members);
    }
  }
  return std::move(members).finish(folded);
}

BracketClass RustClasses::take_bracket_class(std::uint32_t depth) {
  check_class_depth(depth);
  const std::size_t bracket = cursor_.offset() - 1;
  skip_filler();
  const bool negated = cursor_.take("^");
  ClassMembers leading;
  for (skip_filler(); cursor_.take("-"); skip_filler()) leading.add('-', '-');
  if (leading.written.empty() && cursor_.take("]")) leading.add(']', ']');
  BracketClass whole = take_union(std::move(leading), bracket, depth);
  while (!cursor_.take("]")) {
    const char32_t sign = cursor_.next();
    cursor_.next();
    const CharSet right = take_union({}, bracket, depth).set;
    whole = {sign == '&' ? whole.set & right : sign == '-' ? whole.set - right : whole.set ^ right};
  }
  return std::move(whole).negated_if(negated);
}

}  // namespace harrow::regex
