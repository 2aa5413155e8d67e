// Large blocks are kept for reuse, because fresh pages from the kernel cost more than matching
// the text that fills them.
#pragma once

#include <cstddef>

#include "harrow/regex/allocator.hpp"

namespace harrow {

struct Block {
  void* data = nullptr;
  std::size_t bytes = 0;
  const Allocator* allocator = nullptr;  // in place of the pool
};

/// The size of the block that a request for `bytes` gets.
std::size_t block_size_for(std::size_t bytes);
/// At least `bytes`, aligned to 64 and not initialised. Throws `std::bad_alloc`.
Block allocate_block(std::size_t bytes);
/// A block of at least `bytes` in its place, with its first `used` bytes. It stays as it is on
/// error.
Block grow_block(Block block, std::size_t used, std::size_t bytes);
void free_block(Block block) noexcept;
void release_kept_blocks() noexcept;

}  // namespace harrow
