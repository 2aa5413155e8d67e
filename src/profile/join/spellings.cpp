// Other spellings of a kernel: garbled and short.
#include <algorithm>

#include "profile/join/kernel_name.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

/// A lambda is mangled as `Ul`, its parameters, `E`, an optional number and `_`. Other things end
/// that way too, so the demangler is asked whether a parameter put before the `E` lands in a
/// lambda.
bool ends_lambda(std::string_view symbol, const std::string& demangled, std::size_t at) {
  if (symbol[at] != 'E') return false;
  const std::size_t after_number = symbol.find_first_not_of("0123456789", at + 1);
  if (after_number == std::string_view::npos || symbol[after_number] != '_') return false;
  const std::string probe = concat(symbol.substr(0, at), "Ds", symbol.substr(at));
  const auto count_in = [](const std::string& text) {
    std::size_t count = 0;
    for (std::size_t i = 0; (i = text.find("char16_t)#", i)) != std::string::npos; ++i) ++count;
    return count;
  };
  return count_in(demangle(probe)) > count_in(demangled);
}

std::string mark_of(std::size_t lambda) { return concat("$", lambda, "$"); }

void replace_all(std::string& text, std::string_view old, std::string_view fresh) {
  std::string replaced;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find(old, copied)) != std::string::npos;) {
    replaced.append(text, copied, at - copied).append(fresh);
    copied = at + old.size();
  }
  text = replaced.append(text, copied);
}

/// Takes a mark out of its lambda's parameters. Anywhere else, it is that lambda without a scope.
void resolve_mark(std::string& text, const std::string& mark) {
  const std::size_t own = text.find(", " + mark + ")#");
  if (own == std::string::npos) return;
  std::size_t start = own;
  for (int open = 1; open > 0 && start > 0;) {
    --start;
    open += static_cast<int>(text[start] == '}') - static_cast<int>(text[start] == '{');
  }
  std::string lambda = text.substr(start, text.find('}', own) + 1 - start);
  for (std::string* each : {&lambda, &text}) replace_all(*each, ", " + mark + ")#", ")#");
  replace_all(text, mark, lambda);
}

std::string unqualified(const Tokens& tokens) {
  std::string text;
  bool follows_word = false;
  for (const std::string& token : tokens) {
    if (is_cast(token) || (token.size() > 2 && token.ends_with("::"))) continue;
    const bool is_word = token.size() > 1 && token != "::";
    text.append(is_word && follows_word ? " " : "").append(token == "," ? ", " : token);
    follows_word = is_word;
  }
  return text;
}

}  // namespace

// A symbol refers back to its earlier types by number. Old demanglers count each lambda twice, so
// all later references are off. Giving each lambda one more parameter, of a new type, shifts the
// numbers in the same way, and today's demangler then repeats the old mistake exactly.
std::string garble(std::string_view symbol) {
  const std::string demangled = contains(symbol, "Ul") ? demangle(symbol) : "";
  if (demangled.empty()) return "";
  std::string marked;
  std::size_t lambdas = 0;
  for (std::size_t at = 0; at < symbol.size(); ++at) {
    if (ends_lambda(symbol, demangled, at)) {
      const std::string mark = mark_of(lambdas++);
      marked += concat(mark.size(), mark);
    }
    marked += symbol[at];
  }
  std::string text = lambdas > 0 ? demangle(marked) : "";
  for (std::size_t i = 0; i < lambdas; ++i) {
    resolve_mark(text, mark_of(i));
    if (text.size() > kLongestDemangledName) return "";
  }
  return text;
}

std::string short_name(std::string_view text) {
  const std::string demangled = demangle(text);
  const KernelName name = parse_kernel_name(demangled.empty() ? text : demangled, Dialect::kNsight);
  if (!name.has_parameters || name.function.empty()) return std::string(text);
  std::vector<std::string> parts;
  for (const LambdaName& lambda : name.lambdas) {
    std::string part = concat(lambda.function, " λ", lambda.numbers);
    replace_all(part, "::operator()", "");
    if (lambda.is_innermost && std::ranges::count(parts, part) == 0)
      parts.push_back(std::move(part));
    if (parts.size() == 3) break;
  }
  if (!parts.empty()) return concat(name.function, "<…", join(parts, ", "), ">");
  for (const Tokens& argument : name.arguments) {
    if (!argument.empty()) parts.push_back(unqualified(argument));
  }
  return parts.empty() ? name.function : concat(name.function, "<", join(parts, ", "), ">");
}

}  // namespace harrow::profile
