#pragma once

#include <cstddef>
#include <cstdint>

namespace harrow {

/// The limits that can be raised. Past one comes a `LimitError`.
struct Limits {
  std::size_t compiled_bytes = std::size_t{256} << 20;
  /// For patterns with a backreference or a conditional, which cannot be matched in linear time:
  /// the steps that one row may take, beyond a hundred for each of its bytes.
  std::uint64_t steps_per_row = 1'000'000'000;
};

}  // namespace harrow
