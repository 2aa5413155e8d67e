#include "regex/syntax/simplify.hpp"

#include <utility>

#include "regex/syntax/compiled_size.hpp"
#include "regex/syntax/merge_arms.hpp"

namespace harrow::regex {
namespace {

struct Simplifier {
  void simplify(Node& node, bool is_in_lookbehind) const {
    if (node.children.empty()) return;
    for (Node& child : node.children) simplify(child, is_in_lookbehind || node.look.is_behind);
    rebuild(node, is_in_lookbehind);
  }

  /// Apart from `simplify`, so that its temporaries are not on the stack at every level.
  [[gnu::noinline]] void rebuild(Node& node, bool is_in_lookbehind) const {
    if (node.kind == Node::Kind::kAlternation) {
      node = merge_arms(std::move(node.children), classes);
      check_compiled_size(classes.memory_bytes(), compiled_bytes);
    } else if (node.kind == Node::Kind::kAtomic && !is_in_lookbehind) {
      node = make_forward_atomic(std::move(node.children[0]));
    } else {
      node = with_children(node, std::exchange(node.children, {}));
    }
  }

  ClassTable& classes;
  std::size_t compiled_bytes;
};

}  // namespace

void simplify(Syntax& syntax, std::size_t compiled_bytes) {
  Simplifier{syntax.classes, compiled_bytes}.simplify(syntax.root, false);
}

}  // namespace harrow::regex
