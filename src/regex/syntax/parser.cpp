#include "regex/syntax/parser.hpp"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "harrow/regex/error.hpp"
#include "regex/syntax/class_parser.hpp"
#include "regex/syntax/compiled_size.hpp"
#include "regex/syntax/escapes.hpp"
#include "regex/syntax/group_table.hpp"
#include "regex/syntax/merge_arms.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kLongestPattern = std::size_t{1} << 20;
constexpr std::size_t kDeepestNesting = 1000;
constexpr std::size_t kLargestRepeat = 100'000;
constexpr Flags kRepertoireFlags = kAscii | kUnicode;

struct RepeatBounds {
  std::uint32_t min;
  std::uint32_t max;
};

/// A group whose closing parenthesis has not come yet. The whole pattern is one too.
struct OpenGroup {
  enum class Last : std::uint8_t { kNothing, kRepeatable, kRepeat };

  std::size_t offset = 0;
  Node::Kind kind = Node::Kind::kSequence;  // what its body is wrapped in
  std::uint32_t number = 0;                 // the group that it captures or tests
  Look look;
  Flags flags = 0;
  std::vector<Node> arms;
  std::vector<Node> items;  // of the current arm
  Last last = Last::kNothing;
};

class Parser {
 public:
  Parser(std::string_view pattern, Flags flags, std::size_t compiled_bytes)
      : cursor_(pattern), compiled_bytes_(compiled_bytes) {
    syntax_.newlines = (flags & kExtNewline) != 0 ? Newlines::kExtended : Newlines::kLineFeed;
    open_.push_back({.flags = flags});
    if (const std::size_t at = find_invalid_utf8(pattern); at != std::string_view::npos) {
      cursor_.fail("expected valid UTF-8", at);
    }
  }

  Syntax parse() && {
    while (!cursor_.done()) {
      if (!skip_verbose_filler()) take_item();
    }
    if (open_.size() > 1) cursor_.fail("expected ')' to close this group", open_.back().offset);
    syntax_.root = finish_group();
    groups_.finish(syntax_);
    check_compiled_size(compiled_size(syntax_), compiled_bytes_);
    return std::move(syntax_);
  }

 private:
  Flags flags() const { return open_.back().flags; }
  bool has(Flags flag) const { return (flags() & flag) != 0; }

  bool skip_verbose_filler() {
    if (!has(kVerbose)) return false;
    if (!cursor_.take("#")) return !cursor_.take_while(" \t\n\r\v\f").empty();
    while (!cursor_.done() && !cursor_.take("\n")) skip_comment_character();
    return true;
  }

  void skip_comment_character() {
    if (cursor_.next() != '\\') return;
    if (cursor_.done()) take_character_escape(cursor_);  // reports the lone backslash
    cursor_.next();
  }

  void take_item() {
    const std::size_t start = cursor_.offset();
    if (const auto bounds = take_repeat_bounds()) return repeat_last(*bounds, start);
    switch (const char32_t c = cursor_.next()) {
      case '(': return open_group(start);
      case ')': return close_group(start);
      case '|': return open_arm(start);
      case '[': return add(take_bracket_class(cursor_, flags(), properties_));
      case '\\': return take_escape();
      case '^': return add(has(kMultiline) ? Assertion::kLineStart : Assertion::kTextStart);
      case '$': return add(has(kMultiline) ? Assertion::kLineEnd : Assertion::kLastLineEnd);
      case '.': return add(~(has(kDotAll) ? CharSet() : line_break_set(syntax_.newlines)));
      default: return add(c);
    }
  }

  void add(Node node, OpenGroup::Last last) {
    open_.back().items.push_back(std::move(node));
    open_.back().last = last;
  }
  void add(Assertion assertion) { add(make_assertion(assertion), OpenGroup::Last::kNothing); }
  void add(char32_t point) {
    syntax_.names_line_feed |= point == '\n';
    add(apply_case(CharSet::of(point), flags()));
  }
  void add(BracketClass bracket) {
    syntax_.names_line_feed |= bracket.names_line_feed;
    add(std::move(bracket.set));
  }
  void add(CharSet set) {
    add(make_class(syntax_.classes.intern(std::move(set))), OpenGroup::Last::kRepeatable);
    check_compiled_size(syntax_.classes.memory_bytes(), compiled_bytes_);
  }

  void take_escape() {
    if (cursor_.take("A")) return add(Assertion::kTextStart);
    if (cursor_.take("Z") || cursor_.take("z")) return add(Assertion::kTextEnd);
    if (cursor_.take("b")) {
      return add(has(kAscii) ? Assertion::kAsciiWordBoundary : Assertion::kWordBoundary);
    }
    if (cursor_.take("B")) {
      return add(has(kAscii) ? Assertion::kNotAsciiWordBoundary : Assertion::kNotWordBoundary);
    }
    if (const auto set = take_named_class())
      return add(make_class(*set), OpenGroup::Last::kRepeatable);
    if (const auto octal = take_octal_escape(cursor_)) return add(*octal);
    if (cursor_.sees_one_of(kDigits)) return add_backreference(groups_.take_numbered_reference());
    add(take_character_escape(cursor_));
  }

  Node atomic(Node body) const {
    return groups_.is_in_lookbehind() ? make_atomic(std::move(body))
                                      : make_forward_atomic(std::move(body));
  }

  void add_backreference(std::uint32_t group) {
    const Folding folding = has(kAscii) ? Folding::kAscii : Folding::kUnicode;
    add(make_backreference(group, has(kIgnoreCase) ? folding : Folding::kNone),
        OpenGroup::Last::kRepeatable);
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
    std::optional<CharSet> set = take_class_escape(cursor_, flags(), properties_);
    if (!set) return std::nullopt;
    return named_classes_[key] = syntax_.classes.intern(std::move(*set));
  }

  std::optional<RepeatBounds> take_repeat_bounds() {
    const std::size_t start = cursor_.offset();
    if (cursor_.take("*")) return RepeatBounds{0, kUnbounded};
    if (cursor_.take("+")) return RepeatBounds{1, kUnbounded};
    if (cursor_.take("?")) return RepeatBounds{0, 1};
    if (cursor_.rest().starts_with("{}") || !cursor_.take("{")) return std::nullopt;
    const std::string_view low = cursor_.take_while(kDigits);
    const std::string_view high = cursor_.take(",") ? cursor_.take_while(kDigits) : low;
    if (!cursor_.take("}")) {
      cursor_.rewind(start);
      return std::nullopt;
    }
    const RepeatBounds bounds{low.empty() ? 0 : repeat_count(low),
                              high.empty() ? kUnbounded : repeat_count(high)};
    if (bounds.max < bounds.min) cursor_.fail("expected the smaller count first", start + 1);
    return bounds;
  }

  static std::uint32_t repeat_count(std::string_view digits) {
    const std::size_t count = parse_number(digits);
    if (count > kLargestRepeat) {
      throw LimitError("the repeat count " + std::string(digits.substr(0, 40)) +
                       " is past the limit of 100,000");
    }
    return static_cast<std::uint32_t>(count);
  }

  void repeat_last(RepeatBounds bounds, std::size_t start) {
    OpenGroup& group = open_.back();
    if (group.last == OpenGroup::Last::kNothing) {
      cursor_.fail("nothing to repeat: expected a character, class or group before this", start);
    }
    if (group.last == OpenGroup::Last::kRepeat) {
      cursor_.fail("a repeat of a repeat: expected (?:...) round the first", start);
    }
    const Greed greed = cursor_.take("?") ? Greed::kLazy : Greed::kGreedy;
    Node& item = group.items.back();
    item = make_repeat(std::move(item), bounds.min, bounds.max, greed);
    if (greed == Greed::kGreedy && cursor_.take("+")) item = atomic(std::move(item));
    group.last = OpenGroup::Last::kRepeat;
  }

  void open_group(std::size_t start) {
    using enum Node::Kind;
    if (!cursor_.take("?")) return push_group({start, kGroup, groups_.open_unnamed()});
    if (cursor_.take(":")) return push_group({start});
    if (cursor_.take("#")) return skip_comment(start);
    if (cursor_.take("=")) return push_group({start, kLookaround, 0, {false, false}});
    if (cursor_.take("!")) return push_group({start, kLookaround, 0, {false, true}});
    if (cursor_.take("<=")) return push_group({start, kLookaround, 0, {true, false}});
    if (cursor_.take("<!")) return push_group({start, kLookaround, 0, {true, true}});
    if (cursor_.take(">")) return push_group({start, kAtomic});
    if (cursor_.take("(")) return push_group({start, kConditional, groups_.take_condition()});
    if (cursor_.take("P=")) return add_backreference(groups_.take_named_reference());
    if (cursor_.take("P<") || cursor_.take("<"))
      return push_group({start, kGroup, groups_.open_named()});
    if (cursor_.sees_one_of("aiLmsux-")) return take_inline_flags(start);
    cursor_.fail("expected ':', 'P<name>', '=', '!', '>', '#' or flags after '(?'", start + 1);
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
    if (cursor_.next() == ':') push_group({.offset = start});
    open_.back().flags = changed;
    open_.back().last = OpenGroup::Last::kNothing;
  }

  void push_group(OpenGroup group) {
    if (open_.size() > kDeepestNesting) {
      throw LimitError("groups are nested past the limit of 1,000");
    }
    group.flags = flags();
    if (group.look.is_behind) groups_.enter_lookbehind();
    open_.push_back(std::move(group));
  }

  void open_arm(std::size_t start) {
    if (open_.back().kind == Node::Kind::kConditional && !open_.back().arms.empty()) {
      cursor_.fail("a conditional has at most two arms: expected ')'", start);
    }
    close_arm();
  }

  void close_arm() {
    OpenGroup& group = open_.back();
    group.arms.push_back(make_sequence(std::exchange(group.items, {})));
    group.last = OpenGroup::Last::kNothing;
  }

  Node finish_group() {
    close_arm();
    OpenGroup group = std::move(open_.back());
    open_.pop_back();
    if (group.look.is_behind) groups_.leave_lookbehind();
    if (group.kind == Node::Kind::kConditional) {
      group.arms.resize(2);
      return make_conditional(group.number, std::move(group.arms[0]), std::move(group.arms[1]));
    }
    Node body = merge_arms(std::move(group.arms), syntax_.classes);
    if (group.kind == Node::Kind::kLookaround) return make_lookaround(std::move(body), group.look);
    if (group.kind == Node::Kind::kAtomic) return atomic(std::move(body));
    if (group.kind != Node::Kind::kGroup) return body;
    groups_.close(group.number);
    return make_group(group.number, std::move(body));
  }

  void close_group(std::size_t start) {
    if (open_.size() == 1) cursor_.fail("this ')' closes no group: expected \\) for text", start);
    add(finish_group(), OpenGroup::Last::kRepeatable);
    check_stack_room(open_.back().items.back().height);
    // Arms that are classes unite into a new one.
    check_compiled_size(syntax_.classes.memory_bytes(), compiled_bytes_);
  }

  Cursor cursor_;
  std::size_t compiled_bytes_;
  Syntax syntax_;
  std::vector<OpenGroup> open_;
  GroupTable groups_{cursor_};
  KnownProperties properties_;
  std::map<std::pair<std::string_view, Flags>, ClassId> named_classes_;
};

}  // namespace

Syntax parse(std::string_view pattern, Flags flags, std::size_t compiled_bytes) {
  constexpr Flags kKnown =
      kIgnoreCase | kMultiline | kDotAll | kUnicode | kVerbose | kAscii | kExtNewline;
  if ((flags & ~kKnown) != 0) {
    throw Error("unknown flags " + std::to_string(flags & ~kKnown) +
                ": expected IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE, ASCII or EXT_NEWLINE");
  }
  if ((flags & kRepertoireFlags) == kRepertoireFlags) {
    throw Error("the flags ASCII and UNICODE exclude each other");
  }
  if (pattern.size() > kLongestPattern) throw LimitError("the pattern is past the limit of 1 MiB");
  return Parser(pattern, flags, compiled_bytes).parse();
}

}  // namespace harrow::regex
