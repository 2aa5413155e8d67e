#pragma once

#include "profile/text.hpp"

namespace harrow::profile {

/// The words and literals of a demangled name, each in one spelling for GNU and Nsight Compute.
class NameScanner {
 public:
  static constexpr std::string_view kAnonymous = "(anonymous)";

  explicit NameScanner(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  bool sees(std::string_view text) const { return rest_.starts_with(text); }

  bool accept(std::string_view text) {
    if (!sees(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void skip_spaces() {
    take_while([](char c) { return c == ' '; });
  }

  std::string take_symbol() {
    if (accept("...")) return "...";
    return std::string(take(1));
  }

  bool sees_number() const { return is_digit(peek()) || (peek() == '-' && is_digit(peek(1))); }

  std::string take_number() {
    const std::string sign = accept("-") ? "-" : "";
    return sign + std::string(take_while(is_digit));
  }

  /// The cast that GNU's suffix of a number stands for.
  std::string take_suffix() {
    constexpr std::pair<std::string_view, std::string_view> kSuffixes[] = {
        {"ull", "(unsigned long long)"},
        {"ul", "(unsigned long)"},
        {"u", "(unsigned int)"},
        {"ll", "(long long)"},
        {"l", "(long)"}};
    for (const auto& [suffix, cast] : kSuffixes) {
      if (accept(suffix)) return std::string(cast);
    }
    return "(int)";
  }

  bool sees_lambda() const { return sees("{lambda") || sees("[lambda"); }

  /// After a lambda's parameters: `#2}` or ` (instance 2)]`.
  std::string take_instance() {
    if (!accept("#")) accept(" (instance ");
    std::string number(take_while(is_digit));
    if (!accept("}")) accept(")]");
    return number;
  }

  bool sees_word() const {
    return (is_word_part(peek()) && !is_digit(peek())) || sees("(anonymous namespace)") ||
           sees("<unnamed>") || sees("{unnamed type") || sees("[unnamed type") ||
           (peek() == '~' && is_word_part(peek(1)));
  }

  std::string take_word() {
    // When Nsight Compute strips namespaces, it can leave the second form.
    if (accept("<unnamed>") || accept("unnamed>") || accept("(anonymous namespace)")) {
      return std::string(kAnonymous);
    }
    if (accept("{unnamed type") || accept("[unnamed type")) return "{unnamed}" + take_instance();
    if (accept("decltype(nullptr)") || accept("std::nullptr_t")) return "nullptr";
    std::string word = accept("~") ? "~" : "";
    word += take_while(is_word_part);
    if (word == "operator") word += take_operator();
    if (word == "auto" && peek() == ':' && is_digit(peek(1))) {
      word += take(1);
      word += take_while(is_digit);
    }
    while (accept("[abi:")) {
      take_while(is_word_part);
      accept("]");
    }
    return word;
  }

  /// What follows a member function's parameters, if a name that is local to it comes next.
  std::optional<std::string> take_scope_qualifiers() {
    NameScanner ahead = *this;
    std::string qualifiers(
        ahead.take_while([](char c) { return is_word_part(c) || c == ' ' || c == '&'; }));
    if (!ahead.sees("::")) return std::nullopt;
    std::erase(qualifiers, ' ');
    const std::string_view words = std::string_view(qualifiers).substr(0, qualifiers.find('&'));
    if (!words.empty() && words != "const" && !words.ends_with("volatile")) return std::nullopt;
    *this = ahead;
    return qualifiers;
  }

 private:
  static bool is_word_part(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
           c == '$' || static_cast<unsigned char>(c) >= 0x80;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Predicate>
  std::string_view take_while(Predicate holds) {
    std::size_t size = 0;
    while (size < rest_.size() && holds(rest_[size])) ++size;
    return take(size);
  }

  std::string take_operator() {
    skip_spaces();
    // Nsight Compute writes no space before template arguments: `operator <<int>` is a less-than.
    if (sees("<<") && is_word_part(peek(2))) return std::string(take(1));
    for (const std::string_view name :
         {"()", "[]", "<<=", ">>=", "<=>", "->*", "<<", ">>", "->", "++", "--", "&&", "||"}) {
      if (!accept(name)) continue;
      skip_spaces();
      return std::string(name);
    }
    // A conversion names its type.
    std::string name(is_word_part(peek()) ? take_while([](char c) { return c != '('; })
                                          : take(peek(1) == '=' ? 2 : 1));
    std::erase(name, ' ');
    skip_spaces();
    return name;
  }

  std::string_view rest_;
};

}  // namespace harrow::profile
