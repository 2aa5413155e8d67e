#include "stream/host.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <system_error>

#include "base/platform.hpp"

namespace harrow::stream {
namespace {

namespace fs = std::filesystem;

// What follows `key` on the first line that begins with it.
std::optional<std::string> text_after(const fs::path& file, const std::string& key) {
  std::ifstream input(file);
  for (std::string line; std::getline(input, line);) {
    if (line.starts_with(key)) {
      return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> number_after(const fs::path& file, const std::string& key = "") {
  const std::string text = text_after(file, key).value_or("");
  char* end = nullptr;
  const std::size_t number = std::strtoull(text.c_str(), &end, 10);
  return end == text.c_str() ? std::nullopt : std::optional(number);
}

// What is left under one control group's limit. The page cache gives way, so it does not count.
std::size_t room_in_group(const fs::path& folder, const char* limit_file, const char* used_key) {
  const std::size_t limit = number_after(folder / limit_file).value_or(SIZE_MAX);
  return limit - std::min(limit, number_after(folder / "memory.stat", used_key).value_or(0));
}

}  // namespace

std::string processor_name() { return text_after("/proc/cpuinfo", "model name").value_or("CPU"); }

std::size_t usable_processors() { return platform::available_cores(); }

std::size_t first_cache_bytes() {
  const std::size_t bytes = platform::first_cache_bytes();
  return bytes > 0 ? bytes : 32 << 10;
}

std::size_t available_memory(const fs::path& root) {
  const auto kibibytes = number_after(root / "proc/meminfo", "MemAvailable");
  // Without a figure, the allocation itself has to say no.
  std::size_t available = kibibytes ? *kibibytes * 1024 : std::size_t{1} << 50;

  const fs::path groups = root / "sys/fs/cgroup";
  available =
      std::min(available, room_in_group(groups / "memory", "memory.limit_in_bytes", "total_rss "));
  // In version 2, any group from the root down to this process's own may set the limit.
  fs::path group = groups;
  available = std::min(available, room_in_group(group, "memory.max", "anon "));
  for (const fs::path& part :
       fs::path(text_after(root / "proc/self/cgroup", "0::/").value_or(""))) {
    group /= part;
    available = std::min(available, room_in_group(group, "memory.max", "anon "));
  }
  return available;
}

void* PageAllocator::allocate(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(),
                            "the arrays do not fit in memory; choose a smaller --arraysize");
  }
  platform::prefer_huge_pages(memory, bytes);
  return memory;
}

void PageAllocator::deallocate(void* memory, std::size_t bytes) { munmap(memory, bytes); }

}  // namespace harrow::stream
