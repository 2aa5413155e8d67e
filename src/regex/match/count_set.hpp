#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace harrow::regex {

/// A set of counts, kept as the shortest arithmetic progression that holds them all. Its two ends
/// are members, but what lies between them may not be.
struct CountSet {
  std::uint32_t least = UINT32_MAX;
  std::uint32_t most = 0;
  std::uint32_t step = 0;

  static constexpr CountSet zero() { return {0, 0, 0}; }

  bool empty() const { return least > most; }

  bool may_have_one_of(std::int64_t low, std::int64_t high) const {
    low = std::max<std::int64_t>(low, least);
    high = std::min<std::int64_t>(high, most);
    return low <= high && (step <= 1 || high - (high - least) % step >= low);
  }

  /// Each count plus one. It is empty if all would be past `limit`.
  CountSet raised(std::uint32_t limit) const {
    return empty() || least >= limit ? CountSet{} : CountSet{least + 1, most + 1, step};
  }

  friend CountSet operator|(const CountSet& a, const CountSet& b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    const std::uint32_t first = std::min(a.least, b.least);
    const std::uint32_t apart = std::max(a.least, b.least) - first;
    const bool is_dense = a.step == 1 || b.step == 1;
    return {first, std::max(a.most, b.most),
            is_dense ? 1 : std::gcd(std::gcd(a.step, b.step), apart)};
  }
};

}  // namespace harrow::regex
