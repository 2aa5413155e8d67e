// The syntax of Python's `re`, with the additions that docs/syntax.md lists.
#include "regex/syntax/dialects/python_classes.hpp"
#include "regex/syntax/escapes.hpp"

namespace harrow::regex {
namespace {

constexpr Flags kRepertoireFlags = kAscii | kUnicode;

class PythonParser final : public Parser {
 public:
  explicit PythonParser(const PatternText& text)
      : Parser(text, {.newlines = (text.flags & kExtNewline) != 0 ? Newlines::kExtended
                                                                  : Newlines::kLineFeed,
                      .split_keeps_groups = true}) {}

 private:
  bool skip_verbose_filler() {
    if (!has(kVerbose)) return false;
    if (!cursor_.take("#")) return !cursor_.take_while(" \t\n\r\v\f").empty();
    while (!cursor_.done() && !cursor_.take("\n")) skip_comment_character();
    return true;
  }

  void skip_comment_character() {
    if (cursor_.next() != '\\') return;
    expect_escaped(cursor_);
    cursor_.next();
  }

  void take_item() override {
    using enum Assertion;
    if (skip_verbose_filler()) return;
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_bounds()) return repeat_last(*bounds, start);
    switch (const char32_t c = cursor_.next()) {
      case '(': return open_group(start);
      case ')': return close_group(start);
      case '|': return open_arm(start);
      case '[': return add(python::take_bracket_class(cursor_, flags(), properties_));
      case '\\': return take_escape();
      case '^': return add_assertion(has(kMultiline) ? kLineStart : kTextStart);
      case '$': return add_assertion(has(kMultiline) ? kLineEnd : kLastLineEnd);
      case '.':
        return add(~(has(kDotAll) ? CharSet() : line_break_set(syntax_.semantics.newlines)));
      default: return add_literal(c);
    }
  }

  void add_assertion(Assertion assertion) {
    if ((neighbour_parts(assertion) & kWord) != 0)
      syntax_.semantics.word = &word_class(Repertoire::kUnicode);
    add(make_assertion(assertion), Last::kNothing);
  }
  void add_literal(char32_t point) {
    add_character(point, python::apply_case(CharSet::of(point), flags()));
  }

  void take_escape() {
    using enum Assertion;
    const std::size_t start = cursor_.offset();
    if (cursor_.take("A")) return add_assertion(kTextStart);
    if (cursor_.take("Z") || cursor_.take("z")) return add_assertion(kTextEnd);
    if (cursor_.take("b")) return add_assertion(has(kAscii) ? kAsciiWordBoundary : kWordBoundary);
    if (cursor_.take("B"))
      return add_assertion(has(kAscii) ? kNotAsciiWordBoundary : kNotWordBoundary);
    if (const auto set = take_named_class()) return add(make_class(*set));
    if (const auto octal = take_octal_escape(cursor_)) return add_literal(*octal);
    if (cursor_.sees_one_of(kDigits))
      return add_backreference(
          groups_.refer_to(parse_number(cursor_.take_while(kDigits, 2)), start));
    add_literal(python::take_character_escape(cursor_));
  }

  void add_backreference(std::uint32_t number) {
    const Folding folding = has(kAscii) ? Folding::kAscii : Folding::kLowerCase;
    add(make_backreference(number, has(kIgnoreCase) ? folding : Folding::kNone));
  }

  /// Such a class can have hundreds of ranges, so each is built once.
  std::optional<ClassId> take_named_class() {
    const std::string_view rest = cursor_.rest();
    const std::size_t length =
        !cursor_.sees_one_of("pP") ? 1 : (rest.substr(1).starts_with('{') ? rest.find('}') + 1 : 2);
    const std::pair key(rest.substr(0, length), flags());
    if (const auto known = named_classes_.find(key); known != named_classes_.end()) {
      cursor_.take(key.first);
      return known->second;
    }
    std::optional<CharSet> set = python::take_class_escape(cursor_, flags(), properties_);
    if (!set) return std::nullopt;
    return named_classes_[key] = syntax_.classes.intern(std::move(*set));
  }

  std::optional<RepeatBounds> take_repeat_bounds() {
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_sign()) return bounds;
    if (cursor_.rest().starts_with("{}") || !cursor_.take("{")) return std::nullopt;
    const std::string_view low = cursor_.take_while(kDigits);
    const std::string_view high = cursor_.take(",") ? cursor_.take_while(kDigits) : low;
    if (cursor_.take("}")) return counted_bounds(low, high, start);
    cursor_.rewind(start);
    return std::nullopt;
  }

  void repeat_last(RepeatBounds bounds, std::size_t start) {
    Node& item = repeated_item(start);
    const Greed greed = cursor_.take("?") ? Greed::kLazy : Greed::kGreedy;
    item = make_repeat(std::move(item), bounds.min, bounds.max, greed);
    if (greed == Greed::kGreedy && cursor_.take("+")) item = make_atomic(std::move(item));
  }

  void open_group(std::size_t start) {
    using enum Node::Kind;
    if (!cursor_.take("?")) return push_group({start, kGroup, groups_.open_unnamed()});
    if (cursor_.take(":")) return push_group({start});
    if (cursor_.take("#")) return skip_comment(start);
    if (take_look_or_atomic(start)) return;
    if (cursor_.take("(")) return push_group({start, kConditional, groups_.take_condition()});
    if (cursor_.take("P=")) return add_backreference(groups_.take_named_reference(')'));
    if (cursor_.take("P<") || cursor_.take("<")) return push_group({start, kGroup, take_name()});
    if (cursor_.sees_one_of("aiLmsux-")) return take_inline_flags(start);
    cursor_.fail("expected ':', 'P<name>', '=', '!', '>', '#' or flags after '(?'", start + 1);
  }

  std::uint32_t take_name() {
    const std::size_t start = cursor_.offset();
    const std::string_view name = cursor_.take_until('>', "a group name");
    if (!is_identifier(name)) cursor_.fail(kBadGroupName, start);
    return groups_.open_named(name, start);
  }

  void skip_comment(std::size_t start) {
    while (!cursor_.take(")")) {
      if (cursor_.done()) cursor_.fail("expected ')' to close this comment", start);
      skip_comment_character();
    }
  }

  Flags take_flag_letters() {
    constexpr std::string_view kLetters = "aimsux";
    constexpr Flags kValues[] = {kAscii, kIgnoreCase, kMultiline, kDotAll, kUnicode, kVerbose};
    Flags taken = 0;
    for (const char letter : cursor_.take_while(kLetters)) taken |= kValues[kLetters.find(letter)];
    return taken;
  }

  void take_inline_flags(std::size_t start) {
    const Flags on = take_flag_letters();
    const bool has_minus = cursor_.take("-");
    const Flags off = has_minus ? take_flag_letters() : 0;
    const std::size_t end = cursor_.offset();
    if (has_minus && (off == 0 || (off & kRepertoireFlags) != 0)) {
      cursor_.fail("expected flags among i, m, s and x after '-'", end);
    }
    if (cursor_.sees_one_of("L")) cursor_.fail("locales are not supported", end);
    if (!cursor_.sees_one_of(":)")) {
      cursor_.fail("expected a flag (a, i, m, s, u or x), ':' or ')'", end);
    }
    if ((on & kRepertoireFlags) == kRepertoireFlags) cursor_.fail("expected a or u, not both", end);
    if ((on & off) != 0) cursor_.fail("expected a flag to be turned on or off, not both", end);
    const Flags replaced = (on & kRepertoireFlags) != 0 ? kRepertoireFlags : 0;
    const Flags changed = (flags() & ~replaced & ~off) | on;
    if (cursor_.next() == ':') push_group({start});
    group().flags = changed;
    group().last = Last::kNothing;
  }

  std::map<std::pair<std::string_view, Flags>, ClassId> named_classes_;
};

}  // namespace

Syntax parse_python(const PatternText& text) { return PythonParser(text).parse(); }

}  // namespace harrow::regex
