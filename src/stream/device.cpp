#include "stream/device.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace harrow::stream {

void require_memory(const Problem& problem, std::size_t available, const std::string& memory) {
  const double needed = 3.0 * problem.elements * size_of(problem.precision);
  if (needed > available) {
    throw std::runtime_error(
        fmt::format("three arrays of {} elements need {:.1f} GB, but only {:.1f} GB of {} is "
                    "available: choose a smaller --arraysize",
                    problem.elements, needed / 1e9, available / 1e9, memory));
  }
}

}  // namespace harrow::stream
