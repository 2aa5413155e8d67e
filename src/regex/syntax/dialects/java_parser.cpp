// The syntax of `java.util.regex` in JDK 17.
//
// Java repeats in two ways. A group with a choice in it is a backtracking loop, which an empty
// iteration ends. Anything else is matched once an iteration and never re-entered. The two differ
// for `\R`, for empty iterations and in what groups keep, so the parser tracks which Java would
// use.
#include "regex/syntax/dialects/java_captures.hpp"
#include "regex/syntax/dialects/java_reader.hpp"
#include "regex/syntax/dialects/java_sets.hpp"
#include "regex/syntax/escapes.hpp"

namespace harrow::regex {
namespace {

class JavaParser final : public Parser {
 public:
  explicit JavaParser(const PatternText& text)
      : Parser(text, {.after_empty = AfterEmpty::kNextCharacter,
                      .dropped_by_split = {.at_row_start = true}}) {}

 private:
  /// What Java knows of an item when it comes to repeat it.
  struct Traits {
    std::uint32_t first_group = 1;  // inside it, if it has any
    bool is_plain_group = false;    // not a lookaround, and not atomic
    bool captures = false;
    bool has_choice = false;
    bool has_line_end = false;
  };

  void take_item() override {
    reader_.set_flags(flags());
    const Traits before = std::exchange(last_, {groups_.count() + 1});
    if (take_string() || cursor_.done()) return;
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_bounds()) return repeat_last(*bounds, before, start);
    switch (cursor_.next()) {
      case '(': return open_group(start);
      case ')': return close_group(start);
      case '|': return open_arm(start);
      case '[': return add(reader_.take_bracket_class());
      case '^':
        return add(has(kMultiline) ? line_start(start) : make_assertion(Assertion::kTextStart));
      case '$':
        return add(
            line_anchor(has(kMultiline) ? Assertion::kLineEnd : Assertion::kLastLineEnd, start));
      case '.': return add(~(has(kDotAll) ? CharSet() : line_break_set(newlines())));
      default: return take_escape(start);
    }
  }

  bool take_string() {
    std::u32string string;
    while (const auto point = reader_.take_literal()) string += *point;
    const std::size_t joined = string.size() - (!string.empty() && reader_.sees("*+?{") ? 1 : 0);
    for (std::size_t i = 0; i < string.size(); ++i)
      add_character(string[i], java::cases_of(string[i], flags(), joined > 1 && i < joined));
    return !string.empty();
  }

  Newlines newlines() const { return has(kUnixLines) ? Newlines::kLineFeed : Newlines::kExtended; }

  Node line_anchor(Assertion assertion, std::size_t start) {
    if (std::exchange(has_line_anchor_, true) && syntax_.semantics.newlines != newlines())
      cursor_.fail("anchors with and without (?d) in one pattern are not supported", start);
    syntax_.semantics.newlines = newlines();
    return make_assertion(assertion);
  }

  /// No line starts at the text's end.
  Node line_start(std::size_t start) {
    return make_sequence(
        {line_anchor(Assertion::kLineStart, start), peek_node(CharSet::everything(), {})});
  }

  void take_escape(std::size_t start) {
    if (cursor_.take("A")) return add(make_assertion(Assertion::kTextStart));
    if (cursor_.take("z")) return add(make_assertion(Assertion::kTextEnd));
    if (cursor_.take("Z")) return add(line_anchor(Assertion::kLastLineEnd, start));
    if (cursor_.take("G") || cursor_.take("X") || cursor_.take("b{g}"))
      cursor_.fail(cursor_.since(start) + " is not supported", start);
    if (cursor_.take("R")) return add_line_end();
    if (cursor_.sees_one_of("bB")) {
      if (!has(kUnicode)) syntax_.semantics.marks = &java::boundary_marks();
      const CharClass& word = has(kUnicode) ? standard_word_class() : java::boundary_word_class();
      return add_word_boundary(cursor_.next() == 'B', &word, start);
    }
    if (auto set = reader_.take_class_escape()) return add(std::move(*set));
    const Folding folding = has(kUnicodeCase) ? Folding::kLowerOfUpperCase : Folding::kAscii;
    const std::uint32_t number = take_reference(start);
    if (number > groups_.count()) {
      forward_reference_ = std::min(forward_reference_, std::pair(number, start));
      return add(CharSet());
    }
    add(make_backreference(groups_.refer_to(number, start + 1),
                           has(kIgnoreCase) ? folding : Folding::kNone));
  }

  void add_line_end() {
    Node crlf = make_sequence({class_node(CharSet::of('\r')), class_node(CharSet::of('\n'))});
    add(make_alternation({std::move(crlf), class_node(java::escape_set('v', 0))}));
    syntax_.names_line_feed = last_.has_line_end = open_traits_.back().has_line_end = true;
  }

  /// A number takes in digits for as long as it names a group that has been opened.
  std::uint32_t take_reference(std::size_t start) {
    if (cursor_.take("k<")) return groups_.take_named_reference('>');
    if (cursor_.take("k")) cursor_.fail("expected '<' after \\k", start);
    std::uint32_t number = cursor_.next() - '0';
    while (reader_.sees(kDigits) && 10 * number + (cursor_.rest()[0] - '0') <= groups_.count())
      number = 10 * number + (cursor_.next() - '0');
    return number;
  }

  std::optional<RepeatBounds> take_repeat_bounds() {
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_sign()) return bounds;
    if (!cursor_.take("{")) return std::nullopt;
    const std::string low = reader_.take_digits(kDigits);
    const std::string high = reader_.take(",") ? reader_.take_digits(kDigits) : low;
    if (low.empty() || !reader_.take("}"))
      cursor_.fail("expected {count}, {least,} or {least,most}, or \\{ for text", start);
    // With nothing to repeat, Java repeats the empty text.
    if (group().last != Last::kRepeatable) add(Node{});
    return counted_bounds(low, high, start);
  }

  void repeat_last(RepeatBounds bounds, Traits traits, std::size_t start) {
    Node& item = repeated_item(start);
    const Greed greed = reader_.take("?") ? Greed::kLazy : Greed::kGreedy;
    const bool is_possessive = greed == Greed::kGreedy && reader_.take("+");
    const bool varies = bounds.min < bounds.max;
    const bool is_question = bounds.min == 0 && bounds.max == 1;
    open_traits_.back().has_choice |= varies;
    if (bounds.min == 0) captures_.make_optional(traits.first_group);
    if (bounds.max > 1) captures_.repeat(traits.first_group, varies);
    if (is_possessive) {
      captures_.commit(traits.first_group);
      item = make_atomic(make_repeat(make_atomic(std::move(item)), bounds.min, bounds.max, greed));
    } else if (traits.is_plain_group && (traits.has_choice || is_question)) {
      if (bounds.min > 1 && item.nullable() && !is_optional(item)) {
        cursor_.fail(
            "a least count above 1 is not supported for a group that matches nothing "
            "only beside an anchor or a lookaround",
            start);
      }
      item = make_repeat(std::move(item), bounds.min, bounds.max, greed, EmptyIteration::kEndsAll);
    } else {
      repeat_without_reentry(item, bounds, greed, traits);
    }
  }

  void repeat_without_reentry(Node& item, RepeatBounds bounds, Greed greed, Traits traits) {
    if (traits.is_plain_group) {
      const std::uint32_t first_inner = traits.first_group + (traits.captures ? 1 : 0);
      captures_.commit(first_inner);
      if (bounds.min < bounds.max && greed == Greed::kGreedy) {
        captures_.make_inexact(first_inner);
        if (traits.captures) captures_.set_on_return(traits.first_group);
      }
      // An optional iteration that matches nothing does not set the repeated group.
      if (item.max_width == 0) {
        bounds.max = bounds.min = std::min(bounds.min, 1U);
      } else if (item.nullable() && bounds.min < bounds.max) {
        captures_.make_inexact(traits.first_group);
      }
    }
    if (traits.has_line_end) item = make_atomic(std::move(item));
    item = make_repeat(std::move(item), bounds.min, bounds.max, greed);
  }

  void open_group(std::size_t start) {
    constexpr FlagLetter kLetters[] = {{'d', kUnixLines},
                                       {'i', kIgnoreCase},
                                       {'m', kMultiline},
                                       {'s', kDotAll},
                                       {'u', kUnicodeCase},
                                       {'x', kVerbose},
                                       {'U', kUnicode | kUnicodeCase}};
    const Traits traits{groups_.count() + 1};
    if (!reader_.take("?")) {
      push_group({start, Node::Kind::kGroup, groups_.open_unnamed()});
    } else if (!take_look_or_atomic(start)) {
      if (cursor_.take("<")) {
        push_group({start, Node::Kind::kGroup, take_name()});
      } else {
        take_flags(kLetters, start);
        if (cursor_.since(start).ends_with(')')) return;
      }
    }
    if (groups_.count() == traits.first_group) captures_.add_group();
    open_traits_.push_back(traits);
  }

  std::uint32_t take_name() {
    const std::size_t start = cursor_.offset();
    const std::string_view name = cursor_.take_until('>', "a group name");
    if (!is_identifier(name)) cursor_.fail(kBadGroupName, start);
    return groups_.open_named(name, start);
  }

  Node finish_body(OpenGroup& closed) override {
    last_ = open_traits_.back();
    open_traits_.pop_back();
    last_.captures = closed.kind == Node::Kind::kGroup;
    last_.is_plain_group = last_.captures || closed.kind == Node::Kind::kSequence;
    const std::uint32_t first_inner = last_.first_group + (last_.captures ? 1 : 0);
    last_.has_choice |= closed.arms.size() > 1;
    if (closed.arms.size() > 1 || closed.look.is_negated) captures_.make_optional(first_inner);
    if (!last_.is_plain_group) captures_.commit(first_inner);
    if (closed.kind != Node::Kind::kLookaround && !open_traits_.empty()) {
      open_traits_.back().has_choice |= last_.has_choice;
      open_traits_.back().has_line_end |= last_.has_line_end;
    }
    Node body = make_alternation(std::move(closed.arms));
    if (closed.look.is_behind && body.min_width != body.max_width) {
      check_lookbehind(body, closed.offset);
      captures_.make_inexact(first_inner);
    }
    return body;
  }

  /// Java tries each start and matches forwards, where Harrow reads backwards.
  void check_lookbehind(const Node& body, std::size_t start) const {
    if (body.max_width == kUnbounded)
      cursor_.fail("a lookbehind without a greatest length is not supported", start);
    if (has_any(body, {Node::Kind::kAtomic})) {
      cursor_.fail(
          "an atomic group or a possessive repeat is not supported in a lookbehind of "
          "several lengths",
          start);
    }
  }

  void finish() override {
    syntax_.is_inexact = captures_.inexact();
    if (const auto [number, offset] = forward_reference_; number <= groups_.count())
      cursor_.fail("a reference to a later group is not supported", offset);
  }

  JavaReader reader_{cursor_, properties_};
  JavaCaptures captures_;
  std::vector<Traits> open_traits_{1};  // by open group
  Traits last_;
  bool has_line_anchor_ = false;
  /// The lowest number, and its place. If no such group comes, the reference never matches.
  std::pair<std::uint32_t, std::size_t> forward_reference_{UINT32_MAX, 0};
};

}  // namespace

Syntax parse_java(const PatternText& text) { return JavaParser(text).parse(); }

}  // namespace harrow::regex
