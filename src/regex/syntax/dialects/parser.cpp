#include "regex/syntax/dialects/parser.hpp"

#include <algorithm>

#include "harrow/regex/error.hpp"
#include "regex/syntax/compiled_size.hpp"
#include "regex/syntax/stack_room.hpp"

namespace harrow::regex {
namespace {

constexpr std::size_t kDeepestNesting = 1000;
/// A group adds up to five levels to the tree. Only repeats of repeats could make it taller.
constexpr std::uint32_t kTallestTree = 6 * kDeepestNesting;
constexpr std::uint32_t kDeepestClass = 50;
constexpr std::size_t kLargestRepeat = 100'000;
/// One property has endless spellings.
constexpr std::size_t kMostKnownProperties = 256;

std::uint32_t repeat_count(std::string_view digits) {
  const std::size_t count = parse_number(digits);
  if (count > kLargestRepeat) {
    throw LimitError("the repeat count " + std::string(digits.substr(0, 40)) +
                     " is past the limit of 100,000");
  }
  return static_cast<std::uint32_t>(count);
}

}  // namespace

const CharSet& KnownProperties::get(std::string_view name, Flags flags,
                                    const std::function<CharSet()>& build) {
  std::pair key(std::string(name), flags);
  if (const auto found = sets_.find(key); found != sets_.end()) return found->second;
  if (sets_.size() == kMostKnownProperties) sets_.clear();
  return sets_.emplace(std::move(key), build()).first->second;
}

std::string take_property_name(Cursor& cursor, std::size_t backslash) {
  if (cursor.done()) cursor.fail("expected a property name, as in \\p{Greek}", backslash);
  if (cursor.take("{")) return std::string(cursor.take_until('}', "a property name"));
  std::string name;
  append_utf8(name, cursor.next());
  return name;
}

std::optional<CharSet> take_posix_class(Cursor& cursor,
                                        const std::function<CharSet(const CharSet&)>& fold) {
  Cursor ahead = cursor;
  if (!ahead.take("[:")) return std::nullopt;
  const bool negated = ahead.take("^");
  const std::optional<CharSet> set = find_posix_set(ahead.take_while("abcdefghijklmnopqrstuvwxyz"));
  if (!set || !ahead.take(":]")) return std::nullopt;
  cursor = ahead;
  return negated ? ~fold(*set) : fold(*set);
}

void check_class_depth(std::uint32_t depth) {
  if (depth > kDeepestClass) throw LimitError("classes are nested past the limit of 50");
}

void fail_bad_range(const Cursor& cursor, std::size_t start) {
  cursor.fail("bad range " + cursor.since(start) + ": expected two characters in order", start);
}

Parser::Parser(const PatternText& text, const Semantics& semantics)
    : cursor_(text.pattern), compiled_bytes_(text.compiled_bytes) {
  syntax_.semantics = semantics;
  open_.push_back({.flags = text.flags});
  if (const std::size_t at = find_invalid_utf8(text.pattern); at != std::string_view::npos) {
    cursor_.fail("expected valid UTF-8", at);
  }
}

Syntax Parser::parse() && {
  while (!cursor_.done()) take_item();
  if (open_.size() > 1) cursor_.fail("expected ')' to close this group", group().offset);
  syntax_.root = finish_group();
  check_stack_room(syntax_.root.height);
  finish();
  groups_.finish(syntax_);
  return std::move(syntax_);
}

Node Parser::class_node(CharSet set) {
  const ClassId id = syntax_.classes.intern(std::move(set));
  check_compiled_size(syntax_.classes.memory_bytes(), compiled_bytes_);
  return make_class(id);
}

void Parser::add(Node node, Last last) {
  group().items.push_back(std::move(node));
  group().last = last;
}

void Parser::add(BracketClass bracket) {
  syntax_.names_line_feed |= bracket.names_line_feed;
  add(std::move(bracket.set));
}

void Parser::add_character(char32_t written, CharSet cases) {
  add(BracketClass{std::move(cases), written == '\n'});
}

void Parser::add_word_boundary(bool is_negated, const CharClass* word, std::size_t start) {
  using enum Assertion;
  const CharClass*& chosen = syntax_.semantics.word;
  if (word != nullptr && chosen != nullptr && chosen != word) {
    cursor_.fail("word boundaries with and without (?U) in one pattern are not supported", start);
  }
  if (word != nullptr) chosen = word;
  if (!is_negated) return add(make_assertion(word != nullptr ? kWordBoundary : kAsciiWordBoundary));
  add(make_alternation({make_assertion(word != nullptr ? kNotWordBoundary : kNotAsciiWordBoundary),
                        make_sequence({make_assertion(kTextStart), make_assertion(kTextEnd)})}));
}

std::optional<RepeatBounds> Parser::take_repeat_sign() {
  if (cursor_.take("*")) return RepeatBounds{0, kUnbounded};
  if (cursor_.take("+")) return RepeatBounds{1, kUnbounded};
  if (cursor_.take("?")) return RepeatBounds{0, 1};
  return std::nullopt;
}

RepeatBounds Parser::counted_bounds(std::string_view low, std::string_view high,
                                    std::size_t start) const {
  const RepeatBounds bounds{low.empty() ? 0 : repeat_count(low),
                            high.empty() ? kUnbounded : repeat_count(high)};
  if (bounds.max < bounds.min) cursor_.fail("expected the smaller count first", start + 1);
  return bounds;
}

Node& Parser::repeated_item(std::size_t start, bool may_be_repeat) {
  const Last last = std::exchange(group().last, Last::kRepeat);
  if (last == Last::kNothing) {
    cursor_.fail("nothing to repeat: expected a character, class or group before this", start);
  }
  if (last == Last::kRepeat && !may_be_repeat) {
    cursor_.fail("a repeat of a repeat: expected (?:...) round the first", start);
  }
  Node& item = group().items.back();
  if (item.height > kTallestTree) throw LimitError("repeats are nested past the limit of 6,000");
  check_stack_room(item.height);
  return item;
}

void Parser::push_group(OpenGroup group) {
  if (open_.size() > kDeepestNesting) throw LimitError("groups are nested past the limit of 1,000");
  group.flags = flags();
  if (group.look.is_behind) groups_.enter_lookbehind();
  open_.push_back(std::move(group));
}

bool Parser::take_look_or_atomic(std::size_t start) {
  constexpr std::pair<std::string_view, Look> kLooks[] = {
      {"=", {false, false}}, {"!", {false, true}}, {"<=", {true, false}}, {"<!", {true, true}}};
  for (const auto& [mark, look] : kLooks) {
    if (!cursor_.take(mark)) continue;
    push_group({start, Node::Kind::kLookaround, 0, look});
    return true;
  }
  if (!cursor_.take(">")) return false;
  push_group({start, Node::Kind::kAtomic});
  return true;
}

void Parser::take_flags(std::span<const FlagLetter> letters, std::size_t start) {
  Flags changed = flags();
  for (bool turns_off = false; !cursor_.sees_one_of(":)");) {
    const std::size_t at = cursor_.offset();
    const char32_t letter = cursor_.done() ? 0 : cursor_.next();
    if (letter == '-' && !std::exchange(turns_off, true)) continue;
    const auto found = std::ranges::find_if(
        letters, [&](FlagLetter known) { return static_cast<char32_t>(known.letter) == letter; });
    if (found == letters.end()) {
      std::string known;
      for (const FlagLetter flag : letters) (known += known.empty() ? "" : ", ") += flag.letter;
      cursor_.fail("expected a flag (" + known + "), ':' or ')'", at);
    }
    changed = turns_off ? changed & ~found->flags : changed | found->flags;
  }
  if (cursor_.next() == ':') push_group({start});
  group().flags = changed;
  group().last = Last::kNothing;
}

void Parser::open_arm(std::size_t start) {
  if (group().kind == Node::Kind::kConditional && !group().arms.empty()) {
    cursor_.fail("a conditional has at most two arms: expected ')'", start);
  }
  close_arm();
}

void Parser::close_arm() {
  group().arms.push_back(make_sequence(std::exchange(group().items, {})));
  group().last = Last::kNothing;
}

Node Parser::finish_group() {
  close_arm();
  OpenGroup group = std::move(open_.back());
  open_.pop_back();
  if (group.look.is_behind) groups_.leave_lookbehind();
  if (group.kind == Node::Kind::kConditional) {
    group.arms.resize(2);
    return make_conditional(group.number, std::move(group.arms[0]), std::move(group.arms[1]));
  }
  Node body = finish_body(group);
  if (group.kind == Node::Kind::kLookaround) return make_lookaround(std::move(body), group.look);
  if (group.kind == Node::Kind::kAtomic) return make_atomic(std::move(body));
  if (group.kind != Node::Kind::kGroup) return body;
  groups_.close(group.number);
  return make_group(group.number, std::move(body));
}

void Parser::close_group(std::size_t start) {
  if (open_.size() == 1) cursor_.fail("this ')' closes no group: expected \\) for text", start);
  add(finish_group());
  check_stack_room(group().items.back().height);
}

}  // namespace harrow::regex
