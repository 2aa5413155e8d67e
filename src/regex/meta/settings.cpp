#include "regex/meta/settings.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "base/platform.hpp"
#include "base/printable.hpp"
#include "base/thread_pool.hpp"
#include "harrow/regex/error.hpp"
#include "regex/meta/row_tally.hpp"

namespace harrow {
namespace {

using regex::environment;
using regex::kMatchers;

constexpr std::size_t kMostThreads = 4096;
constexpr std::size_t kNoPreference = kMatchers.size();

constexpr std::size_t kLongRowBytes = std::size_t{64} << 10;

std::atomic<std::size_t> thread_limit = 0;
std::atomic<std::size_t> long_row_limit = kLongRowBytes;

constexpr std::string_view kDeviceNames[] = {"auto", "cpu", "cuda", "simulated"};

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

std::atomic<Device>& default_device() {
  const std::string_view name = environment("HARROW_DEVICE");
  static std::atomic<Device> device = name.empty() ? Device::kAuto : parse_device(name);
  return device;
}

}  // namespace

Device parse_device(std::string_view name) {
  for (std::size_t i = 0; i < std::size(kDeviceNames); ++i) {
    if (kDeviceNames[i] == name) return static_cast<Device>(i);
  }
  throw Error("unknown device '" + printable(name) + "': expected auto, cpu or cuda");
}

std::string_view device_name(Device device) {
  return kDeviceNames[static_cast<std::size_t>(device)];
}

void set_threads(std::size_t count) {
  if (count > kMostThreads) throw LimitError("the number of threads is past the limit of 4,096");
  thread_limit = count;
}

std::size_t threads() {
  static const std::size_t cores = platform::available_cores();
  const std::size_t limit =
      ThreadLimit::current() > 0 ? ThreadLimit::current() : thread_limit.load();
  return limit > 0 ? limit : cores;
}

std::vector<std::string> tuning::matchers() {
  std::vector<std::string> names;
  names.reserve(kMatchers.size());
  for (const regex::MatcherEntry& entry : kMatchers) names.emplace_back(entry.name);
  return names;
}

void tuning::prefer_matcher(std::string_view name) { preference() = find_matcher(name); }

RowsByMatcher tuning::rows_by_matcher() { return regex::RowTally::of_process().counts(); }

void tuning::set_long_row_bytes(std::size_t bytes) {
  long_row_limit = bytes == 0 ? kLongRowBytes : std::min<std::size_t>(bytes, INT32_MAX);
}

std::size_t regex::long_row_bytes() { return long_row_limit.load(std::memory_order_relaxed); }

void tuning::prefer_device(Device device) { default_device() = device; }

std::string_view regex::environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Device regex::resolve_device(Device requested, Device holder) {
  if (requested == Device::kAuto && holder == Device::kCpu) requested = default_device();
  return requested == Device::kAuto ? holder : requested;
}

std::optional<regex::MatcherId> regex::preferred_matcher() {
  const std::size_t index = preference();
  if (index == kNoPreference) return std::nullopt;
  return static_cast<MatcherId>(index);
}

}  // namespace harrow
