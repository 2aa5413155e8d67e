#include "fields/grok_class.hpp"

#include <algorithm>
#include <optional>

#include "fields/text.hpp"

namespace harrow::fields {
namespace {

constexpr int kDeepestClass = 32;

/// The length of an escape, a POSIX class or a byte.
std::size_t member_length(std::string_view text) {
  if (text.starts_with('\\')) return std::min<std::size_t>(2, text.size());
  if (!text.starts_with("[:")) return 1;
  const std::size_t name = text.starts_with("[:^") ? 3 : 2;
  const std::size_t end = name + leading_name(text.substr(name)).size();
  return text.substr(end).starts_with(":]") ? end + 2 : 1;
}

std::size_t flat_length(std::string_view text) {
  std::size_t at = text.starts_with("[^") ? 2 : 1;
  if (text.substr(at).starts_with(']')) ++at;
  while (at < text.size() && text[at] != ']') at += member_length(text.substr(at));
  return std::min(at + 1, text.size());
}

/// Reads nested classes as a pattern for one character: a union is an alternation, and negation and
/// intersection are lookaheads.
class NestedClass {
 public:
  explicit NestedClass(std::string_view text) : rest_(text) {}

  bool has_nesting() const { return has_nesting_; }
  std::size_t bytes_left() const { return rest_.size(); }

  /// From its opening bracket. Nothing if it is not closed.
  std::optional<std::string> take_class(int depth = 0) {
    has_nesting_ = has_nesting_ || depth > 0;
    take("[");
    const bool is_negated = take("^");
    std::string conditions;
    std::optional<std::string> last = take_union(depth, take("]") ? "\\]" : "");
    for (; last && take("&&"); last = take_union(depth, "")) conditions += "(?=" + *last + ")";
    if (!last || !take("]")) return {};
    const std::string whole = conditions + "(?:" + *last + ")";
    return is_negated ? "(?:(?!" + whole + ")(?s:.))" : "(?:" + whole + ")";
  }

 private:
  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::optional<std::string> take_union(int depth, std::string members) {
    std::string arms;
    const auto add = [&](const std::string& arm) { arms += (arms.empty() ? "" : "|") + arm; };
    const auto close_members = [&] {
      if (!members.empty()) add((members[0] == '^' ? "[\\" : "[") + members + "]");
      members.clear();
    };
    while (!rest_.empty() && !rest_.starts_with(']') && !rest_.starts_with("&&")) {
      const std::size_t length = member_length(rest_);
      if (length > 1 || !rest_.starts_with('[') || rest_.starts_with("[]")) {
        members += length == 1 && rest_[0] == '[' ? "\\[" : rest_.substr(0, length);
        rest_.remove_prefix(length);
        continue;
      }
      close_members();
      const auto inner = depth < kDeepestClass ? take_class(depth + 1) : std::nullopt;
      if (!inner) return {};
      add(*inner);
    }
    close_members();
    return arms.empty() ? "(?!)" : arms;
  }

  std::string_view rest_;
  bool has_nesting_ = false;
};

}  // namespace

std::size_t append_grok_class(std::string_view text, std::string& pattern) {
  NestedClass nested(text);
  if (const auto spelling = nested.take_class(); spelling && nested.has_nesting()) {
    pattern += *spelling;
    return text.size() - nested.bytes_left();
  }
  const std::size_t length = flat_length(text);
  pattern += text.substr(0, length);
  return length;
}

}  // namespace harrow::fields
