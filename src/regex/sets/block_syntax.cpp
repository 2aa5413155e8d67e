// A file comes in batches, and a block may be open at the end of one. Finding that out is known as
// partial matching. Here it needs no help from a matcher: wherever the end of the text may have
// been reached, the rest of the pattern gets `\Z` as a first alternative. The text ends with LF, so
// that is only after a part that can match LF, and the literals before it still serve the scan.
#include "regex/sets/block_syntax.hpp"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "regex/analysis/facts.hpp"

namespace harrow::regex {
namespace {

using Kind = Node::Kind;

bool is_lookaround(const Node& node, bool behind) {
  return (node.kind == Kind::kPeek || node.kind == Kind::kLookaround) &&
         node.look.is_behind == behind;
}

bool is_text_end(const Node& node) {
  return node.kind == Kind::kAssertion &&
         (node.assertion == Assertion::kTextEnd || node.assertion == Assertion::kLastLineEnd);
}

bool requires_text(const Node& node);

/// As in `(?:END|\Z)`, which closes a block that may have been cut short.
bool is_text_or_end(const Node& alternation) {
  return std::ranges::any_of(alternation.children, requires_text) &&
         std::ranges::all_of(alternation.children, [](const Node& arm) {
           return requires_text(arm) || is_text_end(arm);
         });
}

bool requires_text(const Node& node) {
  if (!node.nullable()) return true;
  if (is_lookaround(node, false))
    return !node.look.is_negated && (node.kind == Kind::kPeek || requires_text(node.body()));
  if (node.kind == Kind::kAlternation) return is_text_or_end(node);
  const bool may_be_left_out = node.kind == Kind::kRepeat && node.min == 0;
  return !may_be_left_out && !is_lookaround(node, true) &&
         std::ranges::any_of(node.children, requires_text);
}

bool skips_to_text(const Node& node, const ClassTable& classes, bool is_repeated,
                   bool text_follows) {
  if (node.kind == Kind::kClass) {
    return is_repeated && text_follows &&
           classes[node.index].set().contains(CharSet::between(0, kMaxCodePoint));
  }
  is_repeated = is_repeated || (node.kind == Kind::kRepeat && node.max > 1);
  for (const Node& child : node.children | std::views::reverse) {
    if (skips_to_text(child, classes, is_repeated, text_follows)) return true;
    if (node.kind == Kind::kSequence) text_follows = text_follows || requires_text(child);
  }
  return false;
}

/// Which parts of one pattern can pass over an LF.
class LineFeeds {
 public:
  explicit LineFeeds(const Syntax& syntax)
      : classes_(syntax.classes), in_group_(syntax.group_names.size() + 1) {
    note_groups(syntax.root);
  }

  bool can_be_read_by(const Node& node) const {
    if (node.kind == Kind::kClass) return classes_[node.index].contains('\n');
    if (node.kind == Kind::kBackreference) return in_group_[node.index];
    return !is_lookaround(node, true) && std::ranges::any_of(node.children, [&](const Node& child) {
      return can_be_read_by(child);
    });
  }

  std::uint64_t reach_behind(const Node& node) const {
    std::uint64_t reach = 0;
    for (const Node& child : node.children) reach = std::max(reach, reach_behind(child));
    if (!is_lookaround(node, true)) return reach;
    if (node.kind == Kind::kPeek) return classes_[node.index].contains('\n') ? 1 : 0;
    return reach > 0 || can_be_read_by(node.body()) ? reach + node.body().max_width : 0;
  }

 private:
  void note_groups(const Node& node) {
    for (const Node& child : node.children) note_groups(child);
    if (node.kind == Kind::kGroup) in_group_[node.index] = can_be_read_by(node.body());
  }

  const ClassTable& classes_;
  std::vector<bool> in_group_;
};

bool is_only(const Node& node, char32_t point, const ClassTable& classes) {
  return node.kind == Kind::kClass && classes[node.index].set().only_member() == point;
}

/// Before the line feed that joining leaves there. As a lookahead, it keeps an attempt open.
Node file_end(ClassTable& classes) {
  const Node feed = make_class(classes.intern(CharSet::of('\n')));
  return make_lookaround(
      make_sequence({make_repeat(feed, 0, 1, Greed::kGreedy), make_assertion(Assertion::kTextEnd)}),
      {});
}

/// `follows_skip`: a repeat of any character comes before the node.
Node for_joined_lines(const Node& node, ClassTable& classes, bool follows_skip) {
  if (node.kind == Kind::kAssertion && node.assertion <= Assertion::kLastLineEnd) {
    const bool is_start = node.assertion == Assertion::kTextStart;
    return make_assertion(is_start ? Assertion::kLineStart : Assertion::kLineEnd);
  }
  const bool closes_block = follows_skip && node.kind == Kind::kAlternation && is_text_or_end(node);
  std::vector<Node> children;
  for (const Node& child : node.children) {
    // A rule that was written for CRLF must find the LF that stands for it.
    if (node.kind == Kind::kSequence && !children.empty() && is_only(child, '\n', classes) &&
        is_only(children.back(), '\r', classes)) {
      children.back() = make_repeat(children.back(), 0, 1, Greed::kGreedy);
    }
    children.push_back(closes_block && is_text_end(child)
                           ? file_end(classes)
                           : for_joined_lines(child, classes, follows_skip));
    if (node.kind == Kind::kSequence) follows_skip = skips_to_text(child, classes, false, true);
  }
  return with_children(node, std::move(children));
}

Node for_any_line_end(const Node& node, ClassTable& classes) {
  if (node.kind == Kind::kClass && classes[node.index].contains('\n')) {
    const CharSet set = classes[node.index].set();
    if (set.size() > 1) return make_class(classes.intern(set | CharSet::of('\r')));
    const Node cr = make_class(classes.intern(CharSet::of('\r')));
    return make_sequence({make_repeat(cr, 0, 1, Greed::kGreedy), node});
  }
  std::vector<Node> children;
  children.reserve(node.children.size());
  for (const Node& child : node.children) children.push_back(for_any_line_end(child, classes));
  return with_children(node, std::move(children));
}

class OpenAttempts {
 public:
  explicit OpenAttempts(Syntax& syntax)
      : any_(make_class(syntax.classes.intern(CharSet::everything()))), line_feeds_(syntax) {}

  Node rewrite(const Node& node, bool may_be_at_end) const {
    if (!line_feeds_.can_be_read_by(node) || node.kind == Kind::kClass)
      return may_be_at_end ? make_alternation({end(), node}) : node;
    if (node.kind == Kind::kSequence) return rewrite_sequence(node, may_be_at_end);
    if (node.kind == Kind::kBackreference)
      return make_alternation({node, up_to_end(make_repeat(any_, 0, kUnbounded, Greed::kGreedy))});
    if (node.kind == Kind::kLookaround)
      return make_alternation({up_to_end(make_atomic(rewrite(node.body(), may_be_at_end))), node});
    if (node.kind == Kind::kRepeat && node.body().kind == Kind::kClass) {
      if (node.min == 0) return node;
      return make_alternation(
          {up_to_end(make_repeat(node.body(), 0, node.min - 1, Greed::kGreedy)), node});
    }
    std::vector<Node> children;
    children.reserve(node.children.size());
    for (const Node& child : node.children)
      children.push_back(rewrite(child, may_be_at_end || node.kind == Kind::kRepeat));
    return with_children(node, std::move(children));
  }

 private:
  static Node end() { return make_assertion(Assertion::kTextEnd); }
  static Node up_to_end(Node node) { return make_sequence({std::move(node), end()}); }

  /// Items in a row that stay within a line share one alternative.
  Node rewrite_sequence(const Node& sequence, bool may_be_at_end) const {
    std::vector<Node> items;
    std::vector<Node> within_line;
    const auto close_run = [&] {
      if (within_line.empty()) return;
      items.push_back(rewrite(make_sequence(std::exchange(within_line, {})), may_be_at_end));
    };
    for (const Node& item : sequence.children) {
      if (!line_feeds_.can_be_read_by(item)) {
        within_line.push_back(item);
        continue;
      }
      close_run();
      items.push_back(rewrite(item, std::exchange(may_be_at_end, true)));
    }
    close_run();
    return make_sequence(std::move(items));
  }

  Node any_;
  LineFeeds line_feeds_;
};

}  // namespace

bool is_block_rule(const Syntax& syntax) {
  return syntax.names_line_feed || skips_to_text(syntax.root, syntax.classes, false, false);
}

std::uint32_t reach_behind(const Syntax& syntax) {
  return std::min<std::uint64_t>(LineFeeds(syntax).reach_behind(syntax.root), kUnbounded);
}

void adapt_to_joined_lines(Syntax& syntax, std::uint32_t context) {
  syntax.root = for_joined_lines(syntax.root, syntax.classes, false);
  if (context == 0) return;
  const Node any = make_class(syntax.classes.intern(CharSet::everything()));
  syntax.root = make_sequence(
      {make_lookaround(make_repeat(any, context, context, Greed::kGreedy), {.is_behind = true}),
       std::move(syntax.root)});
}

void match_any_line_end(Syntax& syntax) {
  if (syntax.names_line_feed) syntax.root = for_any_line_end(syntax.root, syntax.classes);
}

void match_open_attempts(Syntax& syntax) {
  syntax.root = OpenAttempts(syntax).rewrite(syntax.root, false);
}

}  // namespace harrow::regex
