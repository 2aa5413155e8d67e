#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "target.hpp"

namespace harrow::fuzz {

/// Bytes that a reader can open by a path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) {
    require(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes),
            "a file in memory can be written");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_ = memfd_create("input", 0);
};

}  // namespace harrow::fuzz
