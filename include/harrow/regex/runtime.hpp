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

/// Where an operation runs. `kAuto` is where the data is; for data on the host, `HARROW_DEVICE` can
/// name another. Asking for a device that is not there is a `DeviceError`. `kSimulated` runs the
/// CUDA kernels on the host, and exists only in builds for tests.
enum class Device : std::uint8_t { kAuto, kCpu, kCuda, kSimulated };

/// Reads "auto", "cpu", "cuda" or "simulated".
Device parse_device(std::string_view name);
std::string_view device_name(Device device);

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
/// How many rows each matcher answered. Each piece of a long row counts as one.
using RowsByMatcher = std::vector<std::pair<std::string, std::uint64_t>>;

namespace tuning {

std::vector<std::string> matchers();
/// Uses this matcher wherever it can serve, as `HARROW_MATCHER` does. Empty lets the dispatcher
/// choose.
void prefer_matcher(std::string_view name);
/// Since the process started.
RowsByMatcher rows_by_matcher();
/// Each matcher's rows and its share of them, as `explain` shows them.
std::string describe(const RowsByMatcher& counts);
/// On the CPU, a row of more bytes than this is searched in pieces. Zero restores the default.
void set_long_row_bytes(std::size_t bytes);

/// Where `kAuto` runs data on the host, in place of `HARROW_DEVICE`.
void prefer_device(Device device);
/// Changes a number of the launch table, which `explain` prints for a device.
void set_launch_parameter(std::string_view name, std::uint64_t value);
void reset_launch_parameters();
/// How often each kernel has been launched since the process started.
std::vector<std::pair<std::string, std::uint64_t>> launches_by_kernel();

/// The instruction sets that both this build and this processor have, best first.
std::vector<std::string> simd_targets();
/// Empty restores the best one. Call it only while no operation runs.
void use_simd_target(std::string_view name);

}  // namespace tuning
}  // namespace harrow
