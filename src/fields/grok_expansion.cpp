#include "fields/grok_expansion.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/printable.hpp"
#include "base/utf8.hpp"
#include "fields/grok_class.hpp"
#include "fields/text.hpp"

namespace harrow::fields {
namespace {

constexpr std::size_t kLongestPattern = std::size_t{1} << 20;
constexpr std::size_t kDeepestReference = 200;
constexpr std::string_view kGeneratedPrefix = "_grok";

/// The length of `(?<` or `(?P<` where a named group starts, else zero.
std::size_t named_group_opening(std::string_view text) {
  if (text.starts_with("(?<=") || text.starts_with("(?<!")) return 0;
  const std::size_t length = text.starts_with("(?<") ? 3 : text.starts_with("(?P<") ? 4 : 0;
  return text.substr(length).starts_with('>') ? 0 : length;
}

class Expander {
 public:
  explicit Expander(const Grok::Definitions& definitions) : definitions_(definitions) {}

  Expansion run(std::string_view pattern) && {
    expand(pattern);
    return std::move(result_);
  }

 private:
  void expand(std::string_view text) {
    const std::size_t end_of_names = text.rfind('>') + 1;
    for (std::size_t at = 0; at < text.size();) {
      const std::string_view rest = text.substr(at);
      const std::size_t length = expand_item(rest, at < end_of_names);
      if (path_.empty()) {
        position_ += std::ranges::count_if(rest.substr(0, length),
                                           [](char c) { return !is_continuation(c); });
      }
      at += length;
      if (result_.pattern.size() > kLongestPattern) {
        throw LimitError(
            "with its definitions written out, the pattern is past the limit of 1 MiB");
      }
    }
  }

  /// Returns the length of the item at the start of the text.
  std::size_t expand_item(std::string_view text, bool can_close_a_name) {
    if (text.starts_with("%{") && text.size() > 2 && is_name_character(text[2])) {
      const std::string_view name = leading_name(text.substr(2));
      const bool is_repeat = std::ranges::all_of(name, is_digit) && !definitions_.contains(name);
      if (!is_repeat) {
        const std::size_t end = text.find('}');
        if (end == std::string_view::npos) fail("expected '}' to close %{" + std::string(name));
        expand_reference(text.substr(2, end - 2));
        return end + 1;
      }
    }
    if (const std::size_t opening = named_group_opening(text); opening > 0 && can_close_a_name) {
      const std::size_t end = text.find('>');
      open_field(text.substr(opening, end - opening));
      return end + 1;
    }
    if (text[0] == '[') return append_grok_class(text, result_.pattern);
    const std::size_t length = text[0] == '\\' ? 2 : 1;
    result_.pattern += text.substr(0, length);
    return length;
  }

  void expand_reference(std::string_view reference) {
    const std::string name(reference.substr(0, reference.find(':')));
    const auto found = definitions_.find(name);
    if (found == definitions_.end()) fail("there is no definition of %{" + name + "}" + hint(name));
    if (const auto earlier = std::ranges::find(path_, name); earlier != path_.end()) {
      std::string cycle;
      for (auto step = earlier; step != path_.end(); ++step) cycle += *step + " -> ";
      fail("definitions form a cycle: " + cycle + name);
    }
    if (path_.size() == kDeepestReference) {
      throw LimitError("definitions refer to each other past the limit of 200 levels");
    }
    if (name.size() + 1 < reference.size()) {
      open_field(reference.substr(name.size() + 1));
    } else {
      result_.pattern += "(?:";
    }
    path_.push_back(name);
    expand(found->second.pattern);
    path_.pop_back();
    result_.pattern += ')';
    if (used_names_.insert(name).second) result_.used_names.push_back(name);
  }

  /// Fields may share a name, or have one such as `[source][ip]`. Groups may not.
  void open_field(std::string_view name_and_type) {
    const std::size_t colon = find_outside_brackets(name_and_type, ':');
    const std::string name(name_and_type.substr(0, colon));
    if (name.empty()) fail("expected a field's name before '" + std::string(name_and_type) + "'");
    const auto [place, is_new] = places_of_fields_.try_emplace(name, result_.fields.size());
    const bool can_name_group = is_new && leading_name(name) == name && !is_digit(name[0]) &&
                                !name.starts_with(kGeneratedPrefix);
    Field& field =
        is_new ? result_.fields.emplace_back(Field{name}) : result_.fields[place->second];
    const std::string group =
        can_name_group ? name : std::string(kGeneratedPrefix) + std::to_string(++generated_names_);
    field.groups.emplace_back(group);
    result_.pattern += "(?P<" + group + ">";
    if (colon < name_and_type.size()) set_type(field, name_and_type.substr(colon + 1));
  }

  void set_type(Field& field, std::string_view spelling) const {
    if (!field.type.is_text() && field.type.spelling() != spelling) {
      fail("field '" + field.name + "' is both " + field.type.spelling() + " and " +
           std::string(spelling));
    }
    try {
      field.type = ValueType(spelling);
    } catch (const Error& error) {
      fail("field '" + field.name + "': " + error.what());
    }
  }

  std::string hint(std::string_view name) const {
    for (const auto& [known, definition] : definitions_) {
      if (equals_ignoring_case(known, name)) return ", but there is one of %{" + known + "}";
    }
    return "";
  }

  [[noreturn]] void fail(const std::string& problem) const {
    const std::string place = path_.empty()
                                  ? "at position " + std::to_string(position_)
                                  : "in " + describe_definition(path_.back(), definitions_);
    throw PatternError(printable(place + ": " + problem), position_);
  }

  const Grok::Definitions& definitions_;
  Expansion result_;
  std::map<std::string, std::size_t> places_of_fields_;
  std::set<std::string> used_names_;
  std::vector<std::string> path_;  // the definitions being written out, outermost first
  std::size_t position_ = 0;       // in the outermost pattern, in code points
  std::size_t generated_names_ = 0;
};

}  // namespace

Expansion expand_grok(std::string_view pattern, const Grok::Definitions& definitions) {
  return Expander(definitions).run(pattern);
}

std::string describe_definition(std::string_view name, const Grok::Definitions& definitions) {
  const std::string& origin = definitions.find(name)->second.origin;
  return "the definition of " + std::string(name) + (origin.empty() ? "" : " (" + origin + ")");
}

}  // namespace harrow::fields
