#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace harrow::regex::cuda {

/// What tests can see and set in the simulator.
struct SimulatorControls {
  std::atomic<std::int64_t> bytes_in_use = 0;
  std::atomic<std::int64_t> most_bytes_in_use = 0;
  /// Of kernels and of scans.
  std::atomic<std::int64_t> launches = 0;
  /// How often the host has waited for a stream, as it does for each download.
  std::atomic<std::int64_t> waits = 0;
  /// Stands for what another library has queued on a stream of its own. It runs only when the host
  /// waits for the whole device.
  std::function<void()> foreign_work;
  std::atomic<std::int64_t> memory_bytes = std::int64_t{8} << 30;
  /// Counts down with each call that can fail on a card. The call that finds it at one fails.
  std::atomic<std::int64_t> calls_until_fault = 0;
};

SimulatorControls& simulator_controls();

}  // namespace harrow::regex::cuda
