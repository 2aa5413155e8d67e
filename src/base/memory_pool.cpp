#include "base/memory_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <new>
#include <type_traits>
#include <utility>

#include "base/mutex.hpp"
#include "base/platform.hpp"

namespace harrow {
namespace {

constexpr std::align_val_t kAlignment{64};
constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kMostBytesKept = std::size_t{512} << 20;
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kSmallestPooled = SIZE_MAX;  // so that the sanitizer sees every block's edges
#else
constexpr std::size_t kSmallestPooled = std::size_t{64} << 10;
#endif

/// A list of free blocks for each power of two, linked through the blocks themselves.
class FreeBlocks {
 public:
  static FreeBlocks& instance() {
    // Results may be released while the process exits, or when nothing more can be allocated.
    static_assert(std::is_trivially_destructible_v<FreeBlocks>);
    static constinit FreeBlocks pool;
    return pool;
  }

  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    Link*& head = heads_[std::countr_zero(bytes)];
    if (head == nullptr) return nullptr;
    kept_bytes_ -= bytes;
    return std::exchange(head, head->next);
  }

  bool has(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    return bytes <= kMostBytesKept && heads_[std::countr_zero(bytes)] != nullptr;
  }

  bool keep(Block block) {
    const std::scoped_lock lock(mutex_);
    if (kept_bytes_ + block.bytes > kMostBytesKept) return false;
    kept_bytes_ += block.bytes;
    Link*& head = heads_[std::countr_zero(block.bytes)];
    head = new (block.data) Link{head};
    return true;
  }

 private:
  struct Link {
    Link* next;
  };

  Mutex mutex_;
  std::array<Link*, 64> heads_{};
  std::size_t kept_bytes_ = 0;
};

void* map_pages(std::size_t bytes) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  if (bytes > kHugePage) platform::prefer_huge_pages(data, bytes);
  return data;
}

}  // namespace

std::size_t block_size_for(std::size_t bytes) {
  if (bytes < kSmallestPooled) return bytes;
  // Pages beyond those written cost nothing, so rounding up is cheap while a block could be kept.
  return bytes <= kMostBytesKept ? std::bit_ceil(bytes) : (bytes / kHugePage + 1) * kHugePage;
}

Block allocate_block(std::size_t bytes) {
  if (bytes > SIZE_MAX / 4) throw std::bad_alloc();
  if (bytes < kSmallestPooled) return {::operator new(bytes, kAlignment), bytes};
  bytes = block_size_for(bytes);
  void* data = bytes <= kMostBytesKept ? FreeBlocks::instance().take(bytes) : nullptr;
  if (data == nullptr) data = map_pages(bytes);
  if (data == nullptr) {
    release_kept_blocks();
    data = map_pages(bytes);
  }
  if (data == nullptr) throw std::bad_alloc();
  return {data, bytes};
}

Block grow_block(Block block, std::size_t used, std::size_t bytes) {
  if (block.allocator != nullptr) {
    const Block larger{block.allocator->allocate(bytes), bytes, block.allocator};
    if (larger.data == nullptr) throw std::bad_alloc();
    if (used > 0) std::memcpy(larger.data, block.data, used);
    free_block(block);
    return larger;
  }
  // Moving the pages spares the copy, and holding a large result twice. A kept block is better
  // still, as all its pages are there.
  if (used > std::max(kSmallestPooled, kHugePage) && bytes <= SIZE_MAX / 4) {
    const std::size_t size = block_size_for(bytes);
    if (!FreeBlocks::instance().has(size)) {
      if (void* data = platform::remap_pages(block.data, block.bytes, size)) return {data, size};
    }
  }
  const Block larger = allocate_block(bytes);
  if (used > 0) std::memcpy(larger.data, block.data, used);
  free_block(block);
  return larger;
}

void free_block(Block block) noexcept {
  if (block.data == nullptr) return;
  if (block.allocator != nullptr) {
    block.allocator->free(block.data, block.bytes);
  } else if (block.bytes < kSmallestPooled) {
    ::operator delete(block.data, kAlignment);
  } else if (!FreeBlocks::instance().keep(block)) {
    munmap(block.data, block.bytes);
  }
}

void release_kept_blocks() noexcept {
  for (std::size_t bytes = 1; bytes <= kMostBytesKept; bytes *= 2) {
    while (void* data = FreeBlocks::instance().take(bytes)) munmap(data, bytes);
  }
}

}  // namespace harrow
