#include "stream/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <stdexcept>

#include "stream/host.hpp"
#include "stream/measure.hpp"

namespace harrow::stream {
namespace {

struct Unit {
  const char* mega;
  const char* giga;
  double kilo;

  double megas(double bytes) const { return bytes / kilo / kilo; }
  double rate(Kernel kernel, const Problem& problem, double seconds) const {
    return megas(1.0 * info(kernel).arrays * problem.elements * size_of(problem.precision)) /
           seconds;
  }
};

Unit unit_of(const Options& options) {
  return options.mibibytes ? Unit{"MiB", "GiB", 1024} : Unit{"MB", "GB", 1000};
}

void print_setting(const Device& device, const Options& options, std::ostream& out) {
  const Unit unit = unit_of(options);
  const Problem& problem = options.problem;
  const double size = unit.megas(1.0 * problem.elements * size_of(problem.precision));
  out << "Implementation: Harrow layout views";
  if (options.compared_layouts.empty()) out << ", " << name(problem.layout);
  out << fmt::format("\nDevice: {}\nRunning kernels {} times\nPrecision: {}\n",
                     device.description(), options.repetitions,
                     problem.precision == Precision::kDouble ? "double" : "float");
  for (const int arrays : {1, 3}) {
    out << fmt::format("{} size: {:.1f} {} (={:.1f} {})\n", arrays == 1 ? "Array" : "Total",
                       arrays * size, unit.mega, arrays * size / unit.kilo, unit.giga);
  }
}

void print_rows(const std::vector<Timing>& rows, const Options& options, std::ostream& out) {
  const Unit unit = unit_of(options);
  const Problem& problem = options.problem;
  if (options.csv) {
    out << "function,num_times,n_elements,sizeof,max_" << unit.mega
        << "_per_sec,min_runtime,max_runtime,avg_runtime\n";
  } else {
    out << fmt::format("{:12}{:12}{:12}{:12}Average\n", "Function", fmt::format("{}/s", unit.mega),
                       "Min (sec)", "Max");
  }
  for (const auto& [kernel, least, greatest, mean] : rows) {
    const double rate = unit.rate(kernel, problem, least);
    if (options.csv) {
      out << fmt::format("{},{},{},{},{:.7g},{:.7g},{:.7g},{:.7g}\n", info(kernel).name,
                         options.repetitions, problem.elements, size_of(problem.precision), rate,
                         least, greatest, mean);
    } else {
      out << fmt::format("{:12}{:<11.3f} {:<12.5f}{:<12.5f}{:.5f}\n", info(kernel).name, rate,
                         least, greatest, mean);
    }
  }
}

void print_rows(const std::vector<Contest>& rows, const Options& options, std::ostream& out) {
  const Unit unit = unit_of(options);
  if (options.csv) {
    out << fmt::format("function,layout,n_elements,view_{0}_per_sec,raw_{0}_per_sec\n", unit.mega);
  } else {
    out << fmt::format("{:10}{:8}{:>12}{:>14}{:>14}{:>10}\n", "Function", "Layout", "Elements",
                       fmt::format("View {}/s", unit.mega), fmt::format("Raw {}/s", unit.mega),
                       "View/raw");
  }
  double log_sum = 0;
  double lowest = INFINITY;
  for (const auto& [kernel, problem, round] : rows) {
    const double view = unit.rate(kernel, problem, round.view_seconds);
    const double raw = unit.rate(kernel, problem, round.raw_seconds);
    log_sum += std::log(view / raw);
    lowest = std::min(lowest, view / raw);
    if (options.csv) {
      out << fmt::format("{},{},{},{:.7g},{:.7g}\n", info(kernel).name, name(problem.layout),
                         problem.elements, view, raw);
    } else {
      out << fmt::format("{:10}{:8}{:>12}{:>14.0f}{:>14.0f}{:>10.3f}\n", info(kernel).name,
                         name(problem.layout), problem.elements, view, raw, view / raw);
    }
  }
  if (!options.csv) {
    out << fmt::format("View/raw: geometric mean {:.3f}, lowest {:.3f}\n",
                       std::exp(log_sum / rows.size()), lowest);
  }
}

}  // namespace

int run(Device& device, const Options& options, std::ostream& out, std::ostream& errors) {
  const auto report = [&](const auto& results) {
    if (!options.csv) print_setting(device, options, out);
    print_rows(results.rows, options, out);
    if (!out.flush()) throw std::runtime_error("cannot write the results");
    for (const std::string& failure : results.failures) {
      errors << "Validation failed: " << failure << '\n';
    }
    return results.failures.empty() ? 0 : 1;
  };
  const Problem& problem = options.problem;
  if (options.compared_layouts.empty()) {
    return report(
        measure(*device.allocate(problem), problem, options.kernels, options.repetitions));
  }
  return report(
      compare(device, problem, options.compared_layouts, options.kernels, options.repetitions));
}

void list_devices(std::ostream& out) {
  out << fmt::format("cpu: {} ({} usable, {})\n", processor_name(), usable_processors(),
                     name(supported_instruction_sets().back()));
  try {
    int index = 0;
    for (const std::string& device : cuda_device_names()) {
      out << fmt::format("cuda:{}: {}\n", index++, device);
    }
  } catch (const std::runtime_error& error) {
    out << error.what() << '\n';
  }
}

}  // namespace harrow::stream
