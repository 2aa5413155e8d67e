#pragma once

#include <atomic>
#include <cstdint>

namespace harrow::regex::cuda {

/// What tests can see and set in the simulator.
struct SimulatorControls {
  std::atomic<std::int64_t> bytes_in_use = 0;
  std::atomic<std::int64_t> memory_bytes = std::int64_t{8} << 30;
  /// Counts down with each call that can fail on a card. The call that finds it at one fails.
  std::atomic<std::int64_t> calls_until_fault = 0;
};

SimulatorControls& simulator_controls();

}  // namespace harrow::regex::cuda
