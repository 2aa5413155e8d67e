// Replacement templates. Each dialect has one or two characters that begin something other than
// text.
#include <algorithm>
#include <map>

#include "base/printable.hpp"
#include "base/utf8.hpp"
#include "harrow/regex/error.hpp"
#include "regex/syntax/escapes.hpp"
#include "regex/syntax/replacement.hpp"

namespace harrow {
namespace regex {
namespace {

constexpr std::string_view kNameCharacters =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

class TemplateReader {
 public:
  TemplateReader(std::string_view text, std::span<const std::string> names, Dialect dialect)
      : cursor_(text), names_(names) {
    const std::string_view signs = dialect == Dialect::kJava   ? "\\$"
                                   : dialect == Dialect::kRust ? "$"
                                                               : "\\";
    while (!cursor_.done()) {
      const std::size_t start = cursor_.offset();
      const bool is_sign = cursor_.sees_one_of(signs);
      const char32_t sign = cursor_.next();
      if (!is_sign) {
        add_text(start);
      } else if (sign == '\\') {
        take_escape(dialect, start);
      } else if (dialect == Dialect::kRust) {
        take_rust_reference(start);
      } else {
        take_java_reference(start);
      }
    }
  }

  Replacement replacement{.texts = {""}};
  /// The first reference to a group that the pattern lacks, which in Rust gives nothing.
  std::string unknown_reference;

 private:
  void add_text(std::size_t start) { replacement.texts.back() += cursor_.since(start); }

  /// Past the last group for an unknown one. The names are indexed at the first that is asked for.
  std::size_t number_of(std::string_view name) {
    if (name.empty()) return SIZE_MAX;
    if (name.find_first_not_of(kDigits) == std::string_view::npos) return parse_number(name);
    if (numbers_.empty()) {
      for (std::size_t i = 0; i < names_.size(); ++i) numbers_.emplace(names_[i], i + 1);
    }
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? SIZE_MAX : found->second;
  }

  /// The name has just been read, from `start` on.
  void add_group(std::string_view name, std::size_t start) {
    const std::size_t group = number_of(name);
    if (group > names_.size()) {
      cursor_.fail("the replacement refers to group " + std::string(name) +
                       ", which the pattern does not have",
                   start);
    }
    replacement.groups.push_back(static_cast<std::uint32_t>(group));
    replacement.texts.emplace_back();
  }

  void take_bracketed_group(char closer) {
    const std::size_t start = cursor_.offset();
    add_group(cursor_.take_until(closer, "a group name or number"), start);
  }

  void take_escape(Dialect dialect, std::size_t backslash) {
    if (cursor_.done())
      cursor_.fail("expected a character after the replacement's last backslash", backslash);
    if (dialect == Dialect::kJava || cursor_.sees_one_of("\\")) {
      cursor_.next();
      return add_text(backslash + 1);
    }
    if (dialect == Dialect::kPython) return take_python_escape(backslash);
    if (cursor_.sees_one_of(kDigits))
      return add_group(cursor_.take_while(kDigits, 1), backslash + 1);
    cursor_.next();
    fail_at_escape(backslash);
  }

  void take_python_escape(std::size_t backslash) {
    std::string& piece = replacement.texts.back();
    if (const auto control = take_control_escape(cursor_)) return append_utf8(piece, *control);
    if (const auto octal = take_octal_escape(cursor_)) return append_utf8(piece, *octal);
    if (cursor_.take("g<")) return take_bracketed_group('>');
    if (cursor_.take("g")) cursor_.fail("expected '<' after \\g", cursor_.offset());
    if (cursor_.sees_one_of(kDigits))
      return add_group(cursor_.take_while(kDigits, 2), backslash + 1);
    if (is_ascii_letter(cursor_.next())) fail_at_escape(backslash);
    add_text(backslash);
  }

  [[noreturn]] void fail_at_escape(std::size_t backslash) const {
    cursor_.fail("unknown escape " + cursor_.since(backslash) +
                     " in the replacement: expected \\\\ for a backslash that is text",
                 backslash);
  }

  /// A dollar that begins no reference is text.
  void take_rust_reference(std::size_t dollar) {
    if (cursor_.take("$")) return add_text(dollar + 1);
    std::string_view name = cursor_.take_while(kNameCharacters);
    if (name.empty()) {
      if (!cursor_.sees_one_of("{") || !has_brace_ahead()) return add_text(dollar);
      name = cursor_.rest().substr(1, cursor_.rest().find('}') - 1);
      cursor_.rewind(cursor_.offset() + name.size() + 2);
      if (name.starts_with('+') && is_ascii_digit(name.back())) name.remove_prefix(1);
    }
    if (number_of(name) <= names_.size()) return add_group(name, dollar);
    if (unknown_reference.empty()) unknown_reference = cursor_.since(dollar);
  }

  /// Once there is none, the rest is not searched again.
  bool has_brace_ahead() {
    has_brace_ = has_brace_ && cursor_.rest().find('}') != std::string_view::npos;
    return has_brace_;
  }

  /// A number takes in digits for as long as it names a group.
  void take_java_reference(std::size_t dollar) {
    if (cursor_.take("{")) return take_bracketed_group('}');
    if (!cursor_.sees_one_of(kDigits))
      cursor_.fail("expected a group's number or {name} after $, or \\$ for text", dollar);
    std::size_t number = cursor_.next() - '0';
    while (cursor_.sees_one_of(kDigits) && 10 * number + (cursor_.rest()[0] - '0') <= names_.size())
      number = 10 * number + (cursor_.next() - '0');
    add_group(std::to_string(number), dollar + 1);
  }

  Cursor cursor_;
  std::span<const std::string> names_;
  std::map<std::string_view, std::size_t> numbers_;
  bool has_brace_ = true;
};

const char* references_of(Dialect dialect) {
  switch (dialect) {
    case Dialect::kPython: return R"(\1 or \g<name>, and the match \g<0>)";
    case Dialect::kRe2: return "\\1, and the match \\0";
    default: return "$1 or ${name}, and the match $0";
  }
}

/// Whether the text refers to a group of the pattern as that dialect reads it. `$0` may be a price.
bool has_reference_in(Dialect dialect, std::string_view text, std::span<const std::string> names) {
  const bool has_dollars = dialect == Dialect::kRust || dialect == Dialect::kJava;
  try {
    return std::ranges::any_of(TemplateReader(text, names, dialect).replacement.groups,
                               [&](std::uint32_t group) { return group > 0 || !has_dollars; });
  } catch (const PatternError&) {
    return false;
  }
}

std::string foreign_template_hint(std::string_view text, std::span<const std::string> names,
                                  Dialect own) {
  for (const Dialect other : {Dialect::kPython, Dialect::kRe2, Dialect::kRust, Dialect::kJava}) {
    if (other == own || !has_reference_in(other, text, names)) continue;
    return std::string("the replacement looks like one for the ") + name_of(other) +
           " dialect: in the " + name_of(own) + " dialect a group is " + references_of(own);
  }
  return "";
}

}  // namespace

Replacement parse_replacement(std::string_view text, std::span<const std::string> group_names,
                              Dialect dialect) {
  try {
    return TemplateReader(text, group_names, dialect).replacement;
  } catch (const PatternError& error) {
    const std::string hint = foreign_template_hint(text, group_names, dialect);
    if (hint.empty()) throw;
    throw PatternError(error.what() + ("\nhint: " + hint), error.position());
  }
}

}  // namespace regex

std::string template_hint(std::string_view replacement, std::span<const std::string> group_names,
                          Dialect dialect) {
  try {
    const regex::TemplateReader reader(replacement, group_names, dialect);
    if (!reader.unknown_reference.empty()) {
      return printable(reader.unknown_reference) +
             " in the replacement names no group, so it gives nothing: write ${1} before a letter "
             "or a digit, and $$ for a dollar";
    }
    if (!reader.replacement.groups.empty()) return "";
  } catch (const PatternError&) {
    return "";  // its use will report that
  }
  // `\$1` is how Java writes the text.
  if (dialect == Dialect::kJava && replacement.find("\\$") != std::string_view::npos) return "";
  if (dialect == Dialect::kRust && replacement.find("$$") != std::string_view::npos) return "";
  return regex::foreign_template_hint(replacement, group_names, dialect);
}

}  // namespace harrow
