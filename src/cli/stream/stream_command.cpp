#include "cli/stream/stream_command.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <climits>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

#include "stream/run.hpp"

namespace harrow::cli {
namespace {

using stream::InstructionSet;
using stream::Kernel;

// As typed. They are parsed here, because CLI11 reads 010 as octal and lets -1 wrap round.
struct Arguments {
  std::string elements = std::to_string(stream::Problem{}.elements);
  std::string repetitions = std::to_string(stream::Options{}.repetitions);
  std::string only = "All";
  std::string layout;
  std::string device = "cpu";
  std::string threads = "0";
  std::string stores = "auto";
  std::string simd = "auto";
  bool single = false;
  bool csv = false;
  bool mibibytes = false;
  bool compare = false;
  bool list = false;
};

std::size_t parse_count(std::string_view option, std::string_view text, std::size_t least,
                        std::size_t most) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc{} || end != text.end() || count < least || count > most) {
    throw std::invalid_argument(
        fmt::format("{} takes a whole number from {} to {}, not '{}'", option, least, most, text));
  }
  return count;
}

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

template <class T>
T parse_choice(std::string_view option, std::string_view text, const Choices<T>& choices) {
  const auto same_letter = [](unsigned char left, unsigned char right) {
    return std::tolower(left) == std::tolower(right);
  };
  std::string names;
  for (const auto& [name, value] : choices) {
    if (std::equal(name.begin(), name.end(), text.begin(), text.end(), same_letter)) return value;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  throw std::invalid_argument(fmt::format("{} takes one of {}, not '{}'", option, names, text));
}

std::vector<Kernel> parse_kernels(std::string_view text) {
  Choices<std::vector<Kernel>> choices = {
      {"All", {}},
      {"Classic", {Kernel::kCopy, Kernel::kMul, Kernel::kAdd, Kernel::kTriad, Kernel::kDot}}};
  for (const stream::KernelInfo& each : stream::kKernels) {
    choices[0].second.push_back(each.kernel);
    choices.emplace_back(each.name, std::vector{each.kernel});
  }
  return parse_choice("--only", text, choices);
}

stream::Options parse_options(const Arguments& arguments) {
  stream::Options options;
  options.problem.elements = parse_count("--arraysize", arguments.elements, 1, SIZE_MAX);
  if (arguments.single) options.problem.precision = stream::Precision::kFloat;
  options.repetitions = parse_count("--numtimes", arguments.repetitions, 2, 10'000'000);
  options.kernels = parse_kernels(arguments.only);
  options.csv = arguments.csv;
  options.mibibytes = arguments.mibibytes;

  std::vector layouts(stream::kLayouts.begin(), stream::kLayouts.end());
  if (!arguments.layout.empty()) {
    Choices<stream::Layout> choices;
    for (const stream::Layout layout : layouts) choices.emplace_back(name(layout), layout);
    options.problem.layout = parse_choice("--layout", arguments.layout, choices);
    layouts = {options.problem.layout};
  }
  if (arguments.compare) options.compared_layouts = layouts;
  return options;
}

std::unique_ptr<stream::Device> open_device(const Arguments& arguments) {
  const stream::CpuSettings settings = {
      parse_count("--threads", arguments.threads, 0, 4096),
      parse_choice<layout::Stores>("--stores", arguments.stores,
                                   {{"auto", layout::Stores::kAutomatic},
                                    {"cached", layout::Stores::kCached},
                                    {"streaming", layout::Stores::kStreaming}}),
      parse_choice<std::optional<InstructionSet>>("--simd", arguments.simd,
                                                  {{"auto", std::nullopt},
                                                   {"baseline", InstructionSet::kBaseline},
                                                   {"avx2", InstructionSet::kAvx2},
                                                   {"avx512", InstructionSet::kAvx512}})};
  const std::string_view device = arguments.device;
  if (device == "cpu" || device == "auto") return stream::open_cpu(settings);
  if (device == "cuda") return stream::open_cuda(0);
  if (device.starts_with("cuda:")) {
    return stream::open_cuda(parse_count("--device cuda:N", device.substr(5), 0, INT_MAX));
  }
  throw std::invalid_argument(fmt::format("--device takes cpu, cuda or cuda:N, not '{}'", device));
}

}  // namespace

void add_stream_command(CLI::App& app, int& exit_status) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = app.add_subcommand("stream", "Measure memory bandwidth, as BabelStream does");
  const auto option = [&](const char* names, const char* type, std::string& value,
                          const char* help) {
    command->add_option(names, value, help)
        ->type_name(type)
        ->default_str(value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  };
  option("-s,--arraysize", "N", arguments->elements, "Elements in each of the three arrays");
  option("-n,--numtimes", "N", arguments->repetitions, "Repetitions; the first is not timed");
  command->add_flag("--float", arguments->single, "Use float in place of double");
  option("-o,--only", "NAME", arguments->only,
         "Copy, Mul, Add, Triad, Dot, Nstream, Read, Classic (the first five) or All");
  option("--layout", "NAME", arguments->layout, "aos, soa (the default) or aosoa");
  command->add_flag("--compare", arguments->compare,
                    "Time views against hand-written code, in cache and in memory, on every "
                    "layout unless --layout names one");
  command->add_flag("--csv", arguments->csv, "Print CSV");
  command->add_flag("--mibibytes", arguments->mibibytes, "Count in MiB (2^20), not MB (10^6)");
  command->add_flag("--list", arguments->list, "List the devices");
  option("--device", "NAME", arguments->device, "cpu, cuda or cuda:N");
  option("--threads", "N", arguments->threads, "CPU threads; 0 for all");
  option("--stores", "KIND", arguments->stores, "CPU stores: auto, cached or streaming");
  option("--simd", "NAME", arguments->simd, "CPU instructions: auto, baseline, avx2 or avx512");

  command->callback([arguments, &exit_status] {
    if (arguments->list) return stream::list_devices(std::cout);
    const stream::Options options = parse_options(*arguments);
    exit_status = stream::run(*open_device(*arguments), options, std::cout, std::cerr);
  });
}

}  // namespace harrow::cli
