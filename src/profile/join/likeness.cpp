// Names are compared whole wherever that is possible, garbled ones included: see `garble`. Where it
// is not (no symbol, or one too long to demangle), a garbled name is recognised by what garbling
// cannot change. It only ever puts one piece of the name's earlier text in place of another, and
// only after the first lambda. So the beginning is intact, and the name has the same words, numbers
// and lambdas. A sibling lambda or another instantiation differs in one of those.
#include "profile/join/likeness.hpp"

#include <algorithm>

#include "profile/text.hpp"

namespace harrow::profile {
namespace {

using Kind = Likeness::Kind;

bool is_scope(const std::string& token) { return token.size() > 2 && token.ends_with("::"); }
bool ends_lambda(const std::string& token) { return token.starts_with('#'); }

bool is_number(const std::string& token) {
  return !token.empty() && (is_digit(token[0]) || (token.size() > 1 && token[0] == '-'));
}

/// How many of the launch's tokens the candidate starts with. Where the launch's name may be
/// simplified, casts do not count, and the candidate may have more namespaces.
std::size_t matched_tokens(const Tokens& launch, const Tokens& candidate, bool is_simplified,
                           std::size_t& candidate_end) {
  std::size_t at = 0;
  for (candidate_end = 0; at < launch.size() && candidate_end < candidate.size();) {
    const std::string& other = candidate[candidate_end];
    if (launch[at] == other) {
      ++at;
      ++candidate_end;
    } else if (is_simplified && is_cast(launch[at])) {
      ++at;
    } else if (is_simplified && (is_cast(other) || is_scope(other))) {
      ++candidate_end;
    } else {
      break;
    }
  }
  return at;
}

Tokens as_set(Tokens tokens) {
  std::ranges::sort(tokens);
  tokens.erase(std::ranges::unique(tokens).begin(), tokens.end());
  return tokens;
}

Tokens words_of(const KernelName& name, bool with_casts) {
  Tokens words;
  for (std::string_view token : name.tokens) {
    if (is_cast(token) && !with_casts) continue;
    while (!token.empty()) {
      const std::size_t end = std::min(token.size(), token.find_first_of(" :<>(),*&"));
      if (end > 0) words.emplace_back(token.substr(0, end));
      token.remove_prefix(std::max<std::size_t>(end, 1));
    }
  }
  return as_set(std::move(words));
}

/// Each number in the order that it first comes up, and the kernel's own numeric arguments.
Tokens numbers_of(const KernelName& name) {
  Tokens numbers;
  std::unordered_set<std::string_view> seen;
  for (const std::string& token : name.tokens) {
    if (is_number(token) && seen.insert(token).second) numbers.push_back(token);
  }
  for (const Tokens& argument : name.arguments) {
    if (!argument.empty()) numbers.push_back(is_number(argument.back()) ? argument.back() : "type");
  }
  return numbers;
}

Tokens lambdas_of(const KernelName& name, std::string LambdaName::* signatures) {
  Tokens lambdas;
  for (const LambdaName& lambda : name.lambdas) {
    const std::string_view function = split(lambda.function, ':').back();
    lambdas.push_back(concat(function, " ", lambda.numbers, " ", lambda.*signatures));
  }
  return as_set(std::move(lambdas));
}

bool has_same_lambdas(const LaunchName& launch, const KernelName& candidate) {
  // Garbling can reach a lambda's parameters, but never one of a built-in type.
  const auto signatures =
      launch.garbled ? &LambdaName::signatures : &LambdaName::builtin_signatures;
  const Tokens lambdas = lambdas_of(candidate, signatures);
  return lambdas == lambdas_of(launch.right, signatures) ||
         (launch.garbled && lambdas == lambdas_of(*launch.garbled, signatures));
}

/// How each word is used: in which scope, and whether as a template.
Tokens uses_of(const Tokens& tokens) {
  Tokens uses;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const bool is_scoped = tokens[i - 1].ends_with("::");
    uses.push_back(
        concat(is_scoped ? tokens[i - 1] : "", tokens[i], tokens[i + 1] == "<" ? "<" : ""));
  }
  return as_set(std::move(uses));
}

/// Where the symbol shows how the known demanglers garble it, a name that differs from that must be
/// garbled in some other way. One that only rearranges the same pieces is another kernel.
bool may_be_garbled(const LaunchName& launch, const KernelName& candidate) {
  if (!launch.garbled) return true;
  Tokens known = launch.right.tokens;
  known.insert(known.end(), launch.garbled->tokens.begin(), launch.garbled->tokens.end());
  return !std::ranges::includes(uses_of(known), uses_of(candidate.tokens));
}

bool has_same_words(const LaunchName& launch, const KernelName& candidate) {
  const Tokens words = words_of(candidate, true);
  if (!launch.may_be_simplified) return words == words_of(launch.right, true);
  return std::ranges::includes(words, words_of(launch.right, false));
}

}  // namespace

LaunchName::LaunchName(const Launch& launch)
    : symbol(launch.mangled), right(parse_kernel_name(launch.demangled, Dialect::kNsight)) {
  may_be_simplified = symbol.empty();
  const std::string demangled = demangle(symbol);
  if (demangled.empty()) return;
  KernelName from_symbol = parse_kernel_name(demangled, Dialect::kGnu);
  if (from_symbol.tokens != right.tokens) reported = std::move(right);
  right = std::move(from_symbol);
  if (const std::string old = garble(symbol); !old.empty()) {
    garbled = parse_kernel_name(old, Dialect::kGnu);
  }
}

Likeness likeness(const LaunchName& launch, const KernelName& candidate) {
  const Tokens& tokens = launch.right.tokens;
  if (tokens == candidate.tokens) return {Kind::kSame};
  // The C++ library here may itself be old, or spell an expression in another way.
  if (launch.reported && launch.reported->tokens == candidate.tokens) return {Kind::kSame};
  if (launch.garbled && launch.garbled->tokens == candidate.tokens) return {Kind::kGarbled};

  std::size_t end = 0;
  const std::size_t shared =
      matched_tokens(tokens, candidate.tokens, launch.may_be_simplified, end);
  if (launch.may_be_simplified) {
    // With `--print-kernel-base function` an export has the bare name and nothing else.
    const bool is_bare =
        !launch.right.has_parameters && launch.right.function == candidate.function;
    if (is_bare || (shared == tokens.size() && end == candidate.tokens.size())) {
      return {Kind::kSimplified};
    }
  }
  const bool has_first_lambda = std::any_of(tokens.data(), tokens.data() + shared, ends_lambda);
  if (has_first_lambda && numbers_of(launch.right) == numbers_of(candidate) &&
      has_same_lambdas(launch, candidate) && has_same_words(launch, candidate) &&
      may_be_garbled(launch, candidate)) {
    return {Kind::kBeginning, shared};
  }
  return {};
}

std::string family_of(const KernelName& name) {
  if (name.lambdas.empty()) return name.function;
  const LambdaName& first = name.lambdas.front();
  return concat(name.function, " ", split(first.function, ':').back(), " ", first.numbers);
}

std::size_t shared_beginning(const KernelName& left, const KernelName& right) {
  return std::ranges::mismatch(left.tokens, right.tokens).in1 - left.tokens.begin();
}

}  // namespace harrow::profile
