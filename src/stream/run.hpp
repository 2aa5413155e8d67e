#pragma once

#include <cstddef>
#include <iosfwd>
#include <vector>

#include "stream/device.hpp"

namespace harrow::stream {

struct Options {
  Problem problem;
  std::size_t repetitions = 100;
  std::vector<Kernel> kernels;
  std::vector<Layout> compared_layouts;  // empty for a plain run
  bool csv = false;
  bool mibibytes = false;
};

// Measures and prints. Returns the exit status: 1 if validation failed, which `errors` then says.
int run(Device& device, const Options& options, std::ostream& out, std::ostream& errors);

void list_devices(std::ostream& out);

}  // namespace harrow::stream
