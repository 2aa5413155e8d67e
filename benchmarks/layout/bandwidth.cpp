// Two ratios, on one thread and in memory: copy() between layouts to memcpy, and the views' Copy
// and Triad to a plain loop. Rivals run in turns, and the least time of each counts.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "harrow/layout/array.hpp"
#include "harrow/layout/copy.hpp"
#include "stream/cpu_kernels.hpp"
#include "stream/host.hpp"

namespace {

using namespace harrow::layout;
namespace stream = harrow::stream;

constexpr std::size_t kBytes = std::size_t{256} << 20;
constexpr int kRounds = 15;

struct Particle {
  float x, y, z, vx, vy, vz, mass;
};
HARROW_RECORD(Particle, x, y, z, vx, vy, vz, mass);

struct Event {
  double time;
  std::int64_t id;
  std::int32_t source;
  float energy;
  std::int16_t channel;
  std::uint8_t flags;
};
HARROW_RECORD(Event, time, id, source, energy, channel, flags);

std::vector<double> least_seconds(const std::vector<std::function<void()>>& rivals) {
  std::vector<double> least(rivals.size(), INFINITY);
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      rivals[i]();
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      least[i] = std::min(least[i], time.count());
    }
  }
  return least;
}

// Padding is not counted for copy(), although it reads or writes it on the AoS side.
template <class Record>
void measure_copy(const char* name) {
  const std::size_t count = kBytes / sizeof(Record);
  auto rows = allocate<Record, AoS>(count);
  auto more_rows = allocate<Record, AoS>(count);
  auto columns = allocate<Record, SoA>(count);
  const std::size_t bytes = count * kPackedBytes<FieldsOf<Record>>;
  const auto seconds = least_seconds({
      [&] { std::memcpy(more_rows.view().block(0), rows.view().block(0), bytes); },
      [&] { copy(rows, columns, {.threads = 1}); },
      [&] { copy(columns, more_rows, {.threads = 1}); },
  });
  std::printf("%-14s memcpy %5.1f GB/s   AoS to SoA %.2f   SoA to AoS %.2f\n", name,
              bytes / seconds[0] / 1e9, seconds[0] / seconds[1], seconds[0] / seconds[2]);
}

void measure_streaming(stream::Kernel kernel) {
  auto triples =
      allocate<stream::DoubleTriple, SoA>(kBytes / sizeof(double), stream::PageAllocator{});
  const stream::Arrays arrays = stream::arrays_of(triples.view());
  const auto version = [&](stream::Code code, Stores stores) {
    return stream::cpu_kernel(kernel, code, stream::Precision::kDouble, stream::Layout::kSoa,
                              stores, stream::supported_instruction_sets().back());
  };
  const auto seconds = least_seconds({
      [&] { version(stream::Code::kRaw, Stores::kCached)(arrays); },
      [&] { version(stream::Code::kView, Stores::kStreaming)(arrays); },
  });
  const double gigabytes = stream::info(kernel).arrays * kBytes / 1e9;
  std::printf("%-14s plain loop %5.1f GB/s   views %5.1f GB/s   ratio %.2f\n",
              std::string(stream::info(kernel).name).c_str(), gigabytes / seconds[0],
              gigabytes / seconds[1], seconds[0] / seconds[1]);
}

}  // namespace

int main() try {
  measure_streaming(stream::Kernel::kCopy);
  measure_streaming(stream::Kernel::kTriad);
  measure_copy<stream::DoubleTriple>("3 doubles");
  measure_copy<Particle>("7 floats");
  measure_copy<Event>("6 mixed fields");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
