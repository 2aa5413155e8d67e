// The syntax of RE2 with its default options.
#include <algorithm>

#include "regex/syntax/dialects/parser.hpp"
#include "regex/syntax/escapes.hpp"

namespace harrow::regex {
namespace {

constexpr std::uint32_t kLargestRe2Count = 1000;

std::uint32_t product_of_counts(const Node& node) {
  std::uint32_t inner = 1;
  for (const Node& child : node.children) inner = std::max(inner, product_of_counts(child));
  return inner * std::max(1U, node.max == kUnbounded ? node.min : node.max);
}

bool is_star_plus_or_question(RepeatBounds bounds) {
  return bounds.min <= 1 && (bounds.max == kUnbounded || (bounds.min == 0 && bounds.max == 1));
}

/// Whether it is one choice, among plain texts and runs of a class that may be empty.
bool is_one_choice(const Node& body) {
  using enum Node::Kind;
  const auto is_plain = [](const Node& arm) {
    return has_one_path(arm) || (arm.kind == kRepeat && arm.min == 0 && arm.body().kind == kClass);
  };
  if (body.kind == kGroup) return is_one_choice(body.body());
  return body.kind == kAlternation ? std::ranges::all_of(body.children, is_plain) : is_plain(body);
}

std::optional<CharSet> find_re2_property(std::string_view name) {
  if (name == "Any") return CharSet::between(0, kMaxCodePoint);
  if (name == "C") return category_set("C") - category_set("Cn");
  if (name == "Cn" || name == "LC" || name == "Unknown") return std::nullopt;
  return find_by_proper_name(name);
}

class Re2Parser final : public Parser {
 public:
  explicit Re2Parser(const PatternText& text)
      : Parser(text, {.after_empty = AfterEmpty::kNextCharacter,
                      .dropped = {.after_match = true},
                      .dropped_by_split = {true, true, true}}),
        last_posix_end_(
            text.pattern.find(":]") == std::string_view::npos ? 0 : text.pattern.rfind(":]")) {}

 private:
  void take_item() override {
    using enum Assertion;
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_bounds()) return repeat_last(*bounds, start);
    switch (const char32_t c = cursor_.next()) {
      case '(': return open_group(start);
      case ')': return close_group(start);
      case '|': return open_arm(start);
      case '[': return add(take_bracket_class(start));
      case '\\': return take_escape(start);
      case '^': return add(make_assertion(has(kMultiline) ? kLineStart : kTextStart));
      case '$': return add(make_assertion(has(kMultiline) ? kLineEnd : kTextEnd));
      case '.': return add(~(has(kDotAll) ? CharSet() : CharSet::of('\n')));
      default: return add_literal(c);
    }
  }

  CharSet fold(const CharSet& set) const { return has(kIgnoreCase) ? fold_simply(set) : set; }
  void add_literal(char32_t point) { add_character(point, fold(CharSet::of(point))); }

  /// A repeat after flags or an empty quote applies to what came before them.
  void pass_empty_item() {
    group().last = group().items.empty() ? Last::kNothing : Last::kRepeatable;
  }

  void take_escape(std::size_t start) {
    if (cursor_.take("A")) return add(make_assertion(Assertion::kTextStart));
    if (cursor_.take("z")) return add(make_assertion(Assertion::kTextEnd));
    if (cursor_.sees_one_of("bB")) return add_word_boundary(cursor_.next() == 'B', nullptr, start);
    if (cursor_.take("C")) cursor_.fail("\\C is not supported: it cuts a character in two", start);
    if (cursor_.take("Q")) {
      while (!cursor_.done() && !cursor_.take("\\E")) add_literal(cursor_.next());
      return pass_empty_item();
    }
    if (auto set = take_class_escape(start)) return add(std::move(*set));
    add_literal(take_character_escape(start));
  }

  char32_t take_character_escape(std::size_t backslash) {
    expect_escaped(cursor_);
    if (const auto control = take_control_escape(cursor_, "afnrtv")) return *control;
    const std::string_view octal = Cursor(cursor_).take_while(kOctalDigits, 3);
    if (octal.size() > 1 || octal == "0") {
      cursor_.take(octal);
      return parse_number(octal, 8);
    }
    if (cursor_.sees_one_of(kDigits)) cursor_.fail("RE2 has no backreferences", backslash);
    if (cursor_.take("x{")) return take_braced_hex(cursor_, backslash);
    if (cursor_.take("x")) return take_hex(cursor_, 2, backslash);
    const char32_t escaped = cursor_.next();
    if (is_ascii_letter(escaped) || escaped >= 0x80) fail_unknown_escape(cursor_, backslash);
    return escaped;
  }

  std::optional<CharSet> take_class_escape(std::size_t backslash) {
    if (!cursor_.sees_one_of("dDsSwWpP")) return std::nullopt;
    const char32_t letter = cursor_.next();
    CharSet set;
    switch (letter | 32) {
      case 'd': set = digit_set(Repertoire::kAscii); break;
      case 's': set = from_bounds(U"\t\n\f\r  "); break;
      case 'w': set = fold(word_class(Repertoire::kAscii).set()); break;
      default: set = take_property(backslash);
    }
    return letter < 'a' ? ~set : set;
  }

  CharSet take_property(std::size_t backslash) {
    const std::string written = take_property_name(cursor_, backslash);
    const bool negated = written.starts_with('^');
    const std::string name = written.substr(negated ? 1 : 0);
    const CharSet& set = properties_.get(name, flags(), [&] {
      if (const auto found = find_re2_property(name)) return fold(*found);
      cursor_.fail("unknown property '" + name + "': expected a general category, a script or Any",
                   backslash);
    });
    return negated ? ~set : set;
  }

  std::optional<CharSet> take_named_member() {
    const std::size_t start = cursor_.offset();
    if (auto set = take_posix_class(cursor_, [&](const CharSet& own) { return fold(own); }))
      return set;
    if (cursor_.rest().starts_with("[:") && start + 2 <= last_posix_end_)
      cursor_.fail("unknown POSIX class: expected one such as [:alpha:], or \\[ for text", start);
    if (!cursor_.take("\\")) return std::nullopt;
    std::optional<CharSet> set = take_class_escape(start);
    if (!set) cursor_.rewind(start);
    return set;
  }

  char32_t take_class_character() {
    const std::size_t start = cursor_.offset();
    return cursor_.take("\\") ? take_character_escape(start) : cursor_.next();
  }

  BracketClass take_bracket_class(std::size_t bracket) {
    const bool negated = cursor_.take("^");
    const std::size_t first_member = cursor_.offset();
    ClassMembers members;
    while (cursor_.offset() == first_member || !cursor_.take("]")) {
      if (cursor_.done()) cursor_.fail("expected ']' to close this class", bracket);
      if (auto set = take_named_member()) {
        members.add({std::move(*set)});
        continue;
      }
      const std::size_t start = cursor_.offset();
      const char32_t first = take_class_character();
      const bool is_range =
          cursor_.rest().size() > 1 && !cursor_.rest().starts_with("-]") && cursor_.take("-");
      const char32_t last = is_range ? take_class_character() : first;
      if (last < first) fail_bad_range(cursor_, start);
      members.add(first, last);
    }
    return std::move(members)
        .finish([&](const CharSet& set) { return fold(set); })
        .negated_if(negated);
  }

  /// Braces are text unless they hold numbers of up to nine digits without a leading zero.
  std::optional<RepeatBounds> take_repeat_bounds() {
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_sign()) return bounds;
    if (!cursor_.take("{")) return std::nullopt;
    const std::string_view low = cursor_.take_while(kDigits, 9);
    const std::string_view high = cursor_.take(",") ? cursor_.take_while(kDigits, 9) : low;
    const auto is_padded = [](std::string_view digits) {
      return digits.size() > 1 && digits[0] == '0';
    };
    if (!low.empty() && !is_padded(low) && !is_padded(high) && cursor_.take("}"))
      return counted_bounds(low, high, start);
    cursor_.rewind(start);
    return std::nullopt;
  }

  void repeat_last(RepeatBounds bounds, std::size_t start) {
    Node& item = repeated_item(start);
    const Greed greed = cursor_.take("?") != has(kSwapsGreed) ? Greed::kLazy : Greed::kGreedy;
    const std::uint32_t count = bounds.max == kUnbounded ? bounds.min : bounds.max;
    if (count > 1 && count * product_of_counts(item) > kLargestRe2Count)
      cursor_.fail("RE2 takes counts up to 1,000, multiplied where they are nested", start);
    // RE2 makes one repeat of two such, which changes the order of an empty loop's paths.
    if (item.kind == Node::Kind::kRepeat && item.greed == greed &&
        is_star_plus_or_question(bounds) && is_star_plus_or_question({item.min, item.max})) {
      bounds = {std::min(bounds.min, item.min), std::max(bounds.max, item.max)};
      item = Node(std::move(item.children[0]));
    }
    // RE2 flattens its automaton, which may copy a choice and so move where a cycle is cut.
    if (bounds.max == kUnbounded && !prefers_non_empty(item) && !is_one_choice(item)) {
      cursor_.fail(
          "a loop is not supported round several choices that prefer to match nothing: "
          "RE2 tries those in no set order",
          start);
    }
    item = make_repeat(std::move(item), bounds.min, bounds.max, greed, EmptyIteration::kGoesOn);
  }

  void open_group(std::size_t start) {
    constexpr FlagLetter kLetters[] = {
        {'i', kIgnoreCase}, {'m', kMultiline}, {'s', kDotAll}, {'U', kSwapsGreed}};
    if (!cursor_.take("?")) return push_group({start, Node::Kind::kGroup, groups_.open_unnamed()});
    if (take_look_or_atomic(start)) cursor_.fail("RE2 has no lookaround or atomic groups", start);
    if (cursor_.take("P<") || cursor_.take("<"))
      return push_group({start, Node::Kind::kGroup, take_name()});
    take_flags(kLetters, start);
    if (const std::string text = cursor_.since(start); text[text.size() - 2] == '-')
      cursor_.fail("expected a flag after '-'", cursor_.offset() - 1);
    pass_empty_item();
  }

  /// A name may start with a digit. One that is used again stays with its first group.
  std::uint32_t take_name() {
    const std::size_t start = cursor_.offset();
    const std::string name(cursor_.take_until('>', "a group name"));
    if (!is_identifier("_" + name))
      cursor_.fail("bad group name: expected letters, digits and '_'", start);
    return groups_.has_name(name) ? groups_.open_unnamed() : groups_.open_named(name, start);
  }

  std::size_t last_posix_end_;  // RE2 looks for one in all the rest of the pattern
};

}  // namespace

Syntax parse_re2(const PatternText& text) { return Re2Parser(text).parse(); }

}  // namespace harrow::regex
