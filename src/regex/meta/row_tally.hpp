#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "harrow/regex/runtime.hpp"

namespace harrow::regex {

enum class MatcherId : std::uint8_t;

/// How many rows each matcher has answered. Any thread may add to it.
class RowTally {
 public:
  static constexpr std::size_t kMatcherCount = 7;

  static RowTally& of_process();

  void add(MatcherId matcher, std::uint64_t rows) {
    rows_[static_cast<std::size_t>(matcher)].fetch_add(rows, std::memory_order_relaxed);
  }
  RowsByMatcher counts() const;

 private:
  std::array<std::atomic<std::uint64_t>, kMatcherCount> rows_{};
};

}  // namespace harrow::regex
