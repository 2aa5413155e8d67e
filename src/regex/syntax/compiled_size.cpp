#include "regex/syntax/compiled_size.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

#include "harrow/regex/error.hpp"

namespace harrow::regex {
namespace {

/// An instruction with its share of the matchers' tables.
constexpr std::size_t kBytesPerInstruction = 64;
/// Addresses have 32 bits. Counts stop here.
constexpr std::uint64_t kTooManyInstructions = kUnbounded / 4;

class InstructionCounter {
 public:
  /// A node that can match nothing is built once more for each loop round it whose iteration may
  /// still be empty (see `nfa/nfa.cpp`). That makes `variants` of it.
  std::uint64_t count(const Node& node, std::uint64_t variants) {
    using enum Node::Kind;
    if (!node.nullable()) variants = 1;
    std::uint64_t own = variants;
    std::uint64_t copies = 1;
    if (node.kind == kGroup) own *= 2;
    if (node.kind == kAlternation) own *= node.children.size() - 1;
    if (node.kind == kLookaround || node.kind == kAtomic) {
      ++own;
      variants = 1;
    }
    if (node.kind == kRepeat) {
      const bool is_empty_loop = node.is_empty_loop();
      const bool is_bounded = node.max != kUnbounded;
      own *= is_bounded ? node.max - node.min : 1;
      copies = is_bounded ? node.max : std::max(node.min + (is_empty_loop ? 1 : 0), 1U);
      variants += is_empty_loop ? 1 : 0;
      has_empty_loop_ |= is_empty_loop;
    }
    for (const Node& child : node.children) own += copies * count(child, variants);
    return std::min(own, kTooManyInstructions);
  }

  bool has_empty_loop() const { return has_empty_loop_; }

 private:
  bool has_empty_loop_ = false;
};

}  // namespace

std::size_t compiled_size(const Syntax& syntax) {
  InstructionCounter counter;
  const std::uint64_t instructions = counter.count(syntax.root, 1);
  if (instructions == kTooManyInstructions) return SIZE_MAX;
  // With an empty loop, the builder also keeps a record of each variant.
  return instructions * kBytesPerInstruction * (counter.has_empty_loop() ? 2 : 1) +
         syntax.classes.memory_bytes();
}

void check_compiled_size(std::size_t bytes, std::size_t limit) {
  if (bytes == SIZE_MAX) {
    throw LimitError(
        "the compiled pattern would be past the limit of a billion instructions: use smaller "
        "repeat counts");
  }
  if (bytes > limit) {
    throw LimitError("the compiled pattern would be past the limit of " + std::to_string(limit) +
                     " bytes: simplify it, or raise the limit on compiled bytes to at least " +
                     std::to_string(bytes));
  }
}

}  // namespace harrow::regex
