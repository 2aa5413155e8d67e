#include "regex/dispatch/settings.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "harrow/regex/error.hpp"
#include "regex/syntax/printable.hpp"

namespace harrow {
namespace {

using regex::kMatchers;
using regex::printable;

constexpr std::size_t kMostThreads = 4096;
constexpr std::size_t kNoPreference = kMatchers.size();

std::atomic<std::size_t> thread_limit = 0;
std::array<std::atomic<std::uint64_t>, kMatchers.size()> rows_answered;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::size_t available_cores() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::size_t find_matcher(std::string_view name) {
  std::string known;
  for (std::size_t i = 0; i < kMatchers.size(); ++i) {
    if (kMatchers[i].name == name) return i;
    known += (i > 0 ? ", " : "") + std::string(kMatchers[i].name);
  }
  if (name.empty()) return kNoPreference;
  throw Error("unknown matcher '" + printable(name) + "': expected one of " + known);
}

std::atomic<std::size_t>& preference() {
  static std::atomic<std::size_t> index = find_matcher(environment("HARROW_MATCHER"));
  return index;
}

}  // namespace

Device parse_device(std::string_view name) {
  if (name == "auto") return Device::kAuto;
  if (name == "cpu") return Device::kCpu;
  if (name == "cuda") return Device::kCuda;
  throw Error("unknown device '" + printable(name) + "': expected auto, cpu or cuda");
}

void set_threads(std::size_t count) {
  if (count > kMostThreads) throw LimitError("the number of threads is past the limit of 4,096");
  thread_limit = count;
}

std::size_t threads() {
  static const std::size_t cores = available_cores();
  const std::size_t limit = thread_limit;
  return limit > 0 ? limit : cores;
}

void release_memory() { columns::release_kept_blocks(); }

std::vector<std::string> tuning::matchers() {
  std::vector<std::string> names;
  names.reserve(kMatchers.size());
  for (const regex::MatcherEntry& entry : kMatchers) names.emplace_back(entry.name);
  return names;
}

void tuning::prefer_matcher(std::string_view name) { preference() = find_matcher(name); }

std::vector<std::pair<std::string, std::uint64_t>> tuning::rows_by_matcher() {
  std::vector<std::pair<std::string, std::uint64_t>> rows;
  rows.reserve(kMatchers.size());
  for (std::size_t i = 0; i < kMatchers.size(); ++i) {
    rows.emplace_back(kMatchers[i].name, rows_answered[i]);
  }
  return rows;
}

Device regex::resolve_device(Device requested) {
  static const std::string by_default(environment("HARROW_DEVICE"));
  if (requested == Device::kAuto && !by_default.empty()) requested = parse_device(by_default);
  if (requested == Device::kCuda) {
    throw Error("the device 'cuda' is not available: this build matches on the CPU only");
  }
  return Device::kCpu;
}

std::optional<regex::MatcherId> regex::preferred_matcher() {
  const std::size_t index = preference();
  if (index == kNoPreference) return std::nullopt;
  return static_cast<MatcherId>(index);
}

void regex::tally_rows(MatcherId matcher, std::uint64_t rows) {
  rows_answered[index_of(matcher)].fetch_add(rows, std::memory_order_relaxed);
}

}  // namespace harrow
