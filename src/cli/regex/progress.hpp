#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "cli/regex/invocation.hpp"

namespace harrow::cli {

/// A bar on standard error, which goes away at the end.
class Progress {
 public:
  /// `total_bytes` is unknown if an input is a pipe. With `kAuto`, a short run shows nothing.
  Progress(When when, std::optional<std::uint64_t> total_bytes);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::uint64_t bytes_so_far, std::uint64_t more_rows);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_shown_;
  std::optional<std::uint64_t> total_bytes_;
  std::uint64_t rows_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_;
};

}  // namespace harrow::cli
