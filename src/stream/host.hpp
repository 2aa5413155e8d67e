// What the operating system says about this machine.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace harrow::stream {

std::string processor_name();
std::size_t usable_processors();
std::size_t first_cache_bytes();

// The memory that this process can take without swapping or passing its control group's limit.
// `root` is where /proc and /sys are.
std::size_t available_memory(const std::filesystem::path& root = "/");

// Untouched pages, huge where the system allows it, so that each lands near the thread that first
// writes it and address translation does not limit the bandwidth.
struct PageAllocator {
  static void* allocate(std::size_t bytes);
  static void deallocate(void* memory, std::size_t bytes);
};

}  // namespace harrow::stream
