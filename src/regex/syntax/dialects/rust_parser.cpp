// The syntax of Rust's `regex` crate with its default options.
#include <algorithm>
#include <iterator>

#include "regex/syntax/dialects/rust_classes.hpp"
#include "regex/syntax/escapes.hpp"
#include "regex/syntax/merge_arms.hpp"

namespace harrow::regex {
namespace {

/// Rust takes a beginning that all arms share out of them, even one that can end at several places.
/// So its `[ab]*b|[ab]*c` is `[ab]*(?:b|c)`, which prefers other matches.
Node lift_shared_beginning(Node alternation) {
  if (alternation.kind != Node::Kind::kAlternation) return alternation;
  std::vector<Node>& arms = alternation.children;
  std::span<const Node> shared = arms[0].children;
  for (const Node& arm : arms) {
    if (arm.kind != Node::Kind::kSequence) return alternation;
    shared = {shared.begin(), std::ranges::mismatch(shared, arm.children).in1};
  }
  if (shared.empty()) return alternation;
  std::vector<Node> items(shared.begin(), shared.end());
  for (Node& arm : arms) {
    arm.children.erase(arm.children.begin(), arm.children.begin() + std::ssize(items));
    arm = make_sequence(std::move(arm.children));
  }
  items.push_back(make_alternation(std::move(arms)));
  return make_sequence(std::move(items));
}

class RustParser final : public Parser {
 public:
  explicit RustParser(const PatternText& text)
      : Parser({text.pattern, text.flags | kUnicode, text.compiled_bytes},
               {.after_empty = AfterEmpty::kNextCharacter,
                .dropped = {.after_match = true},
                .dropped_by_split = {.after_match = true}}) {}

 private:
  RustClasses classes() { return {cursor_, flags(), properties_}; }

  void take_item() override {
    classes().skip_filler();
    if (cursor_.done()) return;
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_bounds()) return repeat_last(*bounds, start);
    switch (const char32_t c = cursor_.next()) {
      case '(': return open_group(start);
      case ')': return close_group(start);
      case '|': return open_arm(start);
      case '[': return add(classes().take_bracket_class());
      case '\\': return take_escape(start);
      case '^': return add(anchor(true));
      case '$': return add(anchor(false));
      case '.': return add(~(has(kDotAll) ? CharSet() : line_breaks()));
      default: return add_literal(c);
    }
  }

  Node finish_body(OpenGroup& closed) override {
    const auto is_class = [](const Node& arm) { return arm.kind == Node::Kind::kClass; };
    if (std::ranges::all_of(closed.arms, is_class))
      return merge_arms(std::move(closed.arms), syntax_.classes);
    return lift_shared_beginning(make_alternation(std::move(closed.arms)));
  }

  void add_literal(char32_t point) { add_character(point, classes().fold(CharSet::of(point))); }
  CharSet line_breaks() const { return from_bounds(has(kCrLf) ? U"\n\n\r\r" : U"\n\n"); }

  Node anchor(bool is_start) {
    using enum Assertion;
    if (!has(kMultiline)) return make_assertion(is_start ? kTextStart : kTextEnd);
    if (!has(kCrLf)) return make_assertion(is_start ? kLineStart : kLineEnd);
    Node outside_crlf = make_alternation(
        {peek_node(CharSet::of('\r'), {true, true}), peek_node(CharSet::of('\n'), {false, true})});
    return make_sequence({peek_node(~line_breaks(), {is_start, true}), std::move(outside_crlf)});
  }

  void take_escape(std::size_t start) {
    if (cursor_.take("A")) return add(make_assertion(Assertion::kTextStart));
    if (cursor_.take("z")) return add(make_assertion(Assertion::kTextEnd));
    if (cursor_.take("<") || cursor_.take("b{start}")) return add(word_edge(true));
    if (cursor_.take(">") || cursor_.take("b{end}")) return add(word_edge(false));
    if (cursor_.take("b{start-half}")) return add(word_peek({true, true}));
    if (cursor_.take("b{end-half}")) return add(word_peek({false, true}));
    if (cursor_.sees_one_of("bB")) {
      const CharClass* word = has(kUnicode) ? &standard_word_class() : nullptr;
      return add_word_boundary(cursor_.next() == 'B', word, start);
    }
    if (auto set = classes().take_class_escape()) return add(std::move(*set));
    add_literal(classes().take_character_escape());
  }

  Node word_peek(Look look) { return peek_node(classes().word().set(), look); }
  Node word_edge(bool is_start) {
    return make_sequence({word_peek({true, is_start}), word_peek({false, !is_start})});
  }

  /// Spaces round a count are skipped even without `(?x)`.
  std::string_view take_count() {
    classes().skip_filler();
    classes().skip_spaces();
    const std::string_view digits = cursor_.take_while(kDigits);
    classes().skip_spaces();
    classes().skip_filler();
    return digits;
  }

  std::optional<RepeatBounds> take_repeat_bounds() {
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_sign()) return bounds;
    if (!cursor_.take("{")) return std::nullopt;
    const std::string_view low = take_count();
    const std::string_view high = cursor_.take(",") ? take_count() : low;
    if (low.empty() || !cursor_.take("}"))
      cursor_.fail("expected {count}, {least,} or {least,most}, or \\{ for text", start);
    classes().skip_filler();
    return counted_bounds(low, high, start);
  }

  void repeat_last(RepeatBounds bounds, std::size_t start) {
    Node& item = repeated_item(start, true);
    const Greed greed = cursor_.take("?") != has(kSwapsGreed) ? Greed::kLazy : Greed::kGreedy;
    if (item.max_width == 0) bounds = {std::min(bounds.min, 1U), std::min(bounds.max, 1U)};
    item = make_repeat_as_written(std::move(item), bounds.min, bounds.max, greed,
                                  EmptyIteration::kGoesOn);
  }

  void open_group(std::size_t start) {
    constexpr FlagLetter kLetters[] = {{'i', kIgnoreCase}, {'m', kMultiline}, {'s', kDotAll},
                                       {'u', kUnicode},    {'x', kVerbose},   {'R', kCrLf},
                                       {'U', kSwapsGreed}};
    classes().skip_filler();
    if (!cursor_.take("?")) return push_group({start, Node::Kind::kGroup, groups_.open_unnamed()});
    if (take_look_or_atomic(start))
      cursor_.fail("Rust's regex has no lookaround or atomic groups", start);
    if (cursor_.take("P<") || cursor_.take("<"))
      return push_group({start, Node::Kind::kGroup, take_name()});
    take_flags(kLetters, start);
  }

  std::uint32_t take_name() {
    static const CharSet first = binary_set("Alphabetic") | CharSet::of('_');
    static const CharSet later = first | category_set("N") | from_bounds(U"..[[]]");
    const std::size_t start = cursor_.offset();
    const std::string_view name = cursor_.take_until('>', "a group name");
    for (Cursor letters(name); !letters.done();) {
      const CharSet& allowed = letters.offset() == 0 ? first : later;
      if (!allowed.contains(letters.next())) cursor_.fail(kBadGroupName, start);
    }
    return groups_.open_named(name, start);
  }
};

}  // namespace

Syntax parse_rust(const PatternText& text) { return RustParser(text).parse(); }

}  // namespace harrow::regex
