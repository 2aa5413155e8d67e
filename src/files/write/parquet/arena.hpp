#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"

namespace harrow::files {

/// Copies that stay in place until the arena goes. Its blocks are the pool's: among the heap's
/// short-lived ones, they would slow every allocation.
class Arena {
 public:
  std::string_view copy(std::string_view bytes) {
    if (blocks_.empty() || blocks_.back().size() + bytes.size() > kBlockBytes) {
      blocks_.emplace_back().reserve(std::max(kBlockBytes, bytes.size()));
    }
    char* to = blocks_.back().extend(bytes.size());
    return {to, bytes.copy(to, bytes.size())};
  }

 private:
  static constexpr std::size_t kBlockBytes = (std::size_t{1} << 20) - kPadding;

  std::vector<Buffer<char>> blocks_;
};

}  // namespace harrow::files
