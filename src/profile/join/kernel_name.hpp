// A kernel's name in a form that does not depend on who demangled it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace harrow::profile {

using Tokens = std::vector<std::string>;

/// A lambda by where it is defined. Lambdas count from 1 for each signature in a function.
struct LambdaName {
  std::string function;  ///< with its class, but without template arguments or parameters
  std::string numbers;   ///< "1.2" is the second lambda in the first
  std::string signatures;
  std::string builtin_signatures;  ///< with `?` for each type that is not built in
  bool is_innermost = true;
};

struct KernelName {
  /// No return types, `const` after what it qualifies, and each literal as a cast and a number.
  /// A namespace is one token with its `::`, and a lambda ends in a token such as `#2`.
  Tokens tokens;
  std::string function;  ///< without namespaces
  std::vector<Tokens> arguments;
  std::vector<LambdaName> lambdas;
  bool has_parameters = false;

  std::string text() const;
};

enum class Dialect : std::uint8_t {
  kGnu,
  kNsight,  ///< where T1 in a parameter stands for the first template argument
};

/// Text that is no C++ name becomes a single token.
KernelName parse_kernel_name(std::string_view text, Dialect dialect);

bool is_cast(std::string_view token);

inline constexpr std::size_t kLongestDemangledName = std::size_t{64} << 10;

/// Empty if the text is no symbol, is past 1 KiB, or spells a name past the length above.
std::string demangle(std::string_view symbol);

/// What libstdc++ 10 and older make of a symbol. Empty if it has no lambda.
std::string garble(std::string_view symbol);

/// For display: `forall<…Solver::step λ2>`.
std::string short_name(std::string_view text);

}  // namespace harrow::profile
