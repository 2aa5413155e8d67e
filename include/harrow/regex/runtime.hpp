// Settings for the whole process. None of them changes a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace harrow {

/// Where an operation runs. `kAuto` is `HARROW_DEVICE` if that is set, else where the data is.
/// Asking for a device that is not there is an error.
enum class Device : std::uint8_t { kAuto, kCpu, kCuda };

/// Reads "auto", "cpu" or "cuda".
Device parse_device(std::string_view name);

/// The most threads that an operation uses. Zero restores the default: every available core.
void set_threads(std::size_t count);
std::size_t threads();

/// Gives the buffers kept for reuse back to the system.
void release_memory();

/// While it lives, the operations that this thread starts call `check` on this thread, between
/// batches of rows and about 20 times a second. What `check` throws ends the operation.
class InterruptCheck {
 public:
  explicit InterruptCheck(std::function<void()> check);
  InterruptCheck(const InterruptCheck&) = delete;
  InterruptCheck& operator=(const InterruptCheck&) = delete;
  ~InterruptCheck();

  /// Calls this thread's check, if it has one and that is due.
  static void poll();

 private:
  std::function<void()> check_;
  InterruptCheck* outer_;
};

/// For tests and experiments.
namespace tuning {

std::vector<std::string> matchers();
/// Uses this matcher wherever it can serve, as `HARROW_MATCHER` does. Empty lets the dispatcher
/// choose.
void prefer_matcher(std::string_view name);
/// How many rows each matcher has answered since the process started.
std::vector<std::pair<std::string, std::uint64_t>> rows_by_matcher();

/// The instruction sets that both this build and this processor have, best first.
std::vector<std::string> simd_targets();
/// Empty restores the best one. Call it only while no operation runs.
void use_simd_target(std::string_view name);

}  // namespace tuning
}  // namespace harrow
