#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harrow/layout/stores.hpp"
#include "stream/cpu_kernels.hpp"
#include "stream/kernel.hpp"

namespace harrow::stream {

struct Problem {
  std::size_t elements = std::size_t{1} << 25;
  Precision precision = Precision::kDouble;
  Layout layout = Layout::kSoa;
};

// The least and the greatest of some values. One NaN makes both NaN.
struct Spread {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();

  void include(double value) {
    if (value < least || value != value) least = value;
    if (value > greatest || value != value) greatest = value;
  }
};

template <class View>
void include_all(Triple<Spread>& spreads, const View& triples) {
  for (const auto triple : triples) {
    spreads.a.include(triple.a);
    spreads.b.include(triple.b);
    spreads.c.include(triple.c);
  }
}

// The three arrays of one problem, on a device.
class Workload {
 public:
  virtual ~Workload() = default;

  // Fills the arrays with their starting values.
  virtual void reset() = 0;
  // Runs a kernel `times` times, waits for it, and returns the last sum, if it has one.
  virtual double run(Kernel kernel, Code code, std::size_t times) = 0;
  virtual Triple<Spread> inspect() = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual std::string description() const = 0;
  // The bytes that the arrays may take and stay in the fastest cache that outlasts a kernel.
  virtual std::size_t cache_bytes() const = 0;
  // Throws if the problem does not fit. The workload must not outlive the device.
  virtual std::unique_ptr<Workload> allocate(const Problem& problem) = 0;
};

struct CpuSettings {
  std::size_t threads = 0;  // 0 for every processor that this process may use
  layout::Stores stores = layout::Stores::kAutomatic;
  std::optional<InstructionSet> instruction_set;  // else the widest
};

// Both throw std::runtime_error, with the reason, if the device cannot be used.
std::unique_ptr<Device> open_cpu(const CpuSettings& settings);
std::unique_ptr<Device> open_cuda(int index);

// The names of the CUDA devices, by index. Throws, with the reason, if there is none.
std::vector<std::string> cuda_device_names();

// Throws an error that names both sizes if the problem needs more than `available` bytes.
void require_memory(const Problem& problem, std::size_t available, const std::string& memory);

}  // namespace harrow::stream
