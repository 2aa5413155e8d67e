#include "regex/cuda/launch/launch_table.hpp"

#include <charconv>
#include <mutex>

#include "base/mutex.hpp"
#include "base/printable.hpp"
#include "harrow/regex/error.hpp"
#include "regex/cuda/runtime/backend.hpp"
#include "regex/meta/settings.hpp"

namespace harrow {
namespace {

using regex::LaunchTable;

struct Parameter {
  std::string_view name;
  std::uint32_t LaunchTable::* member;
  std::uint32_t least;
  std::uint32_t most;
  std::uint32_t step = 1;
};

constexpr std::uint32_t kLargestBlock = regex::cuda::kLargestBlock;
constexpr std::uint32_t kGibibyte = 1U << 30;

constexpr Parameter kParameters[] = {
    {"plain_block", &LaunchTable::plain_block, 32, kLargestBlock, 32},
    {"waves", &LaunchTable::waves, 1, 4096},
    {"gather_quads", &LaunchTable::gather_quads, 1, 8},
    {"literal_block", &LaunchTable::literal_block, 32, kLargestBlock, 32},
    {"literal_group_bytes", &LaunchTable::literal_group_bytes, 1, kGibibyte},
    {"row_block", &LaunchTable::row_block, 32, kLargestBlock, 32},
    {"tile_bytes", &LaunchTable::tile_bytes, 0, 256 << 10, 128},
    {"table_bytes", &LaunchTable::table_bytes, 0, 256 << 10},
    {"staged_match_bytes", &LaunchTable::staged_match_bytes, 0, kGibibyte},
    {"middling_row_bytes", &LaunchTable::middling_row_bytes, 0, 2 * kGibibyte},
    {"long_row_bytes", &LaunchTable::long_row_bytes, 0, 2 * kGibibyte},
    {"long_row_block", &LaunchTable::long_row_block, 32, kLargestBlock, 32},
    {"piece_bytes", &LaunchTable::piece_bytes, 1, 64 << 10},
    {"guess_bytes", &LaunchTable::guess_bytes, 0, 64 << 10},
    {"stretch_bytes", &LaunchTable::stretch_bytes, 1, kGibibyte},
    {"backtrack_block", &LaunchTable::backtrack_block, 32, kLargestBlock, 32},
    {"first_scratch_class", &LaunchTable::first_scratch_class, 0, 2},
    {"shared_scratch_words", &LaunchTable::shared_scratch_words, 1, 2048},
    {"global_scratch_words", &LaunchTable::global_scratch_words, 1, kGibibyte},
    {"global_scratch_mebibytes", &LaunchTable::global_scratch_mebibytes, 1, 1 << 20},
    {"chunk_bytes", &LaunchTable::chunk_bytes, 1, kGibibyte},
    {"host_streams", &LaunchTable::host_streams, 1, 64},
};

void set(LaunchTable& table, std::string_view name, std::uint64_t value) {
  for (const Parameter& parameter : kParameters) {
    if (parameter.name != name) continue;
    if (value < parameter.least || value > parameter.most || value % parameter.step != 0) {
      throw Error("the launch parameter " + std::string(name) + " must be from " +
                  std::to_string(parameter.least) + " to " + std::to_string(parameter.most) +
                  (parameter.step > 1 ? ", in steps of " + std::to_string(parameter.step) : ""));
    }
    table.*parameter.member = value;
    return;
  }
  throw Error("unknown launch parameter '" + printable(name) + "': expected one of\n" +
              describe(table));
}

LaunchTable from_environment() {
  LaunchTable table;
  for (std::string_view rest = regex::environment("HARROW_LAUNCH"); !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    const std::size_t equals = entry.find('=');
    const std::string_view digits = entry.substr(equals + 1);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (equals == std::string_view::npos || error != std::errc() || end != digits.end()) {
      throw Error("HARROW_LAUNCH has '" + printable(entry) + "': expected name=number");
    }
    set(table, entry.substr(0, equals), value);
  }
  return table;
}

Mutex table_mutex;

LaunchTable& current_table() {
  static LaunchTable table = from_environment();
  return table;
}

}  // namespace

LaunchTable regex::launch_table() {
  const std::scoped_lock lock(table_mutex);
  return current_table();
}

std::string regex::describe(const LaunchTable& table) {
  constexpr std::size_t kPerLine = 4;
  std::string text;
  for (std::size_t i = 0; i < std::size(kParameters); ++i) {
    text += i % kPerLine != 0 ? " " : i == 0 ? "  " : "\n  ";
    text += std::string(kParameters[i].name) + "=" + std::to_string(table.*kParameters[i].member);
  }
  return text;
}

void tuning::set_launch_parameter(std::string_view name, std::uint64_t value) {
  const std::scoped_lock lock(table_mutex);
  set(current_table(), name, value);
}

void tuning::reset_launch_parameters() {
  const std::scoped_lock lock(table_mutex);
  current_table() = from_environment();
}

}  // namespace harrow
