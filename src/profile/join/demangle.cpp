// The C++ library's demangler has no bound on its work: a symbol refers back to its own parts, and
// 300 bytes can spell terabytes. So the references are replaced by small types of the same length
// and put back a few at a time, last first. What a reference stands for then has none of its own
// yet, so each step grows by a bounded factor, and the first that is too large ends the attempt.
#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <memory>

#include "profile/join/kernel_name.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

constexpr std::size_t kLongestSymbol = 1024;
constexpr std::size_t kReferencesPerStep = 4;
/// For work that prints nothing, as in `sizeof...`. The longest name takes under a millisecond.
constexpr double kMostSecondsPerStep = 0.05;

struct Reference {
  std::size_t at;
  std::string stand_in;
};

/// Some of these are only text in an identifier, where a stand-in of the same length is harmless.
std::vector<Reference> find_references(std::string_view symbol) {
  std::vector<Reference> references;
  for (std::size_t at = 2; at < symbol.size(); ++at) {
    const bool is_parameter = symbol[at] == 'T';
    if (!is_parameter && symbol[at] != 'S') continue;
    const std::size_t end = symbol.find_first_not_of(
        is_parameter ? "0123456789" : "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at + 1);
    if (end == std::string_view::npos || symbol[end] != '_') continue;
    const std::size_t digits = end - at - 1;
    std::size_t number = digits == 0 ? 0 : at;
    std::from_chars(&symbol[at + 1], &symbol[end], number, is_parameter ? 10 : 36);
    if (number >= at || (!is_parameter && digits == 0)) continue;

    std::string stand_in = concat("S", std::string(digits, '0'), "_");
    if (is_parameter) {
      // A name would run into a number before it, and has another meaning after `sr`.
      const bool fits_name =
          (symbol[at - 1] < '0' || symbol[at - 1] > '9') && !symbol.substr(0, at).ends_with("sr");
      stand_in = fits_name    ? concat(digits + 1, std::string(digits + 1, 'a'))
                 : digits > 0 ? concat("u", digits, std::string(digits, 'a'))
                              : "Pv";
      if (stand_in.size() != digits + 2) stand_in.assign(digits + 2, '!');  // no compiler's work
    }
    references.push_back({at, std::move(stand_in)});
    at = end;
  }
  return references;
}

double seconds_of_this_thread() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// LLVM's demangler writes `'lambda0'(int)` where GNU's writes `{lambda(int)#2}`.
std::string with_gnu_lambdas(std::string name) {
  constexpr std::string_view kWord = "'lambda";
  for (std::size_t at = name.size(); (at = name.rfind(kWord, at)) != std::string::npos;) {
    const std::size_t digits = at + kWord.size();
    const std::size_t quote = name.find('\'', digits);
    if (quote == std::string::npos) break;
    const auto number = parse<std::uint32_t>(name.substr(digits, quote - digits));
    std::size_t end = quote + 1;  // of its parameters
    for (int open = 0; end < name.size() && (end == quote + 1 || open > 0); ++end)
      open += static_cast<int>(name[end] == '(') - static_cast<int>(name[end] == ')');
    name.insert(end, concat("#", number ? *number + 2ULL : 1, "}"));
    name.replace(at, quote + 1 - at, "{lambda");
  }
  return name;
}

std::string demangle_if_small(const std::string& symbol) {
  const double start = seconds_of_this_thread();
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status), std::free);
  if (!text || seconds_of_this_thread() - start > kMostSecondsPerStep) return "";
  const std::string_view name = text.get();
  return name.size() > kLongestDemangledName ? "" : with_gnu_lambdas(std::string(name));
}

/// Until its pack is back, an expansion reads `(...)...`. One reference could fill a whole nest.
bool has_nested_packs(std::string_view name) {
  for (std::size_t end = 0; (end = name.find(")...", end + 1)) != std::string_view::npos;) {
    std::size_t start = end;
    for (int open = 1; open > 0 && start > 0;) {
      --start;
      open += static_cast<int>(name[start] == ')') - static_cast<int>(name[start] == '(');
    }
    if (contains(name.substr(start, end - start), "...")) return true;
  }
  return false;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestSymbol) return "";
  std::vector<Reference> hidden = find_references(symbol);
  std::string partial(symbol);
  for (const auto& [at, stand_in] : hidden) partial.replace(at, stand_in.size(), stand_in);
  // In the expansion of a pack, one reference multiplies the name by the pack's length.
  const bool may_have_packs = contains(symbol, "Dp") || contains(symbol, "sp");
  for (;;) {
    std::string name = demangle_if_small(partial);
    if (name.empty() || hidden.empty()) return name;
    if (has_nested_packs(name)) return "";
    for (std::size_t i = may_have_packs ? 1 : kReferencesPerStep; i > 0 && !hidden.empty(); --i) {
      const auto& [at, stand_in] = hidden.back();
      symbol.copy(&partial[at], stand_in.size(), at);
      hidden.pop_back();
    }
  }
}

}  // namespace harrow::profile
