// Memory for the blocks of a mapping.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <new>
#include <stdexcept>
#include <utility>

#include "harrow/layout/mapping.hpp"
#include "harrow/layout/shape.hpp"

namespace harrow::layout {

// An allocator hands out bytes, aligned at least as the record is, and throws when it cannot.
// std::allocator<std::byte> is one. If the host cannot write to its memory, it also has
// clear(pointer, bytes).
template <class Allocator>
concept ByteAllocator = requires(Allocator allocator, std::byte* memory, std::size_t bytes) {
  { allocator.allocate(bytes) } -> std::convertible_to<void*>;
  allocator.deallocate(memory, bytes);
};

template <std::size_t kAlignment = kCacheLine>
struct AlignedAllocator {
  static void* allocate(std::size_t bytes) {
    return ::operator new(bytes, std::align_val_t{kAlignment});
  }
  static void deallocate(void* memory, std::size_t) {
    ::operator delete(memory, std::align_val_t{kAlignment});
  }
};

namespace detail {

template <class Record>
using DefaultAllocator =
    AlignedAllocator<(alignof(Record) > kCacheLine ? alignof(Record) : kCacheLine)>;

// One allocation, freed by the allocator that made it.
template <ByteAllocator Allocator>
class Allocation {
 public:
  explicit Allocation(const Allocator& allocator, std::size_t bytes = 0)
      : allocator_(allocator), bytes_(bytes) {
    void* const memory = bytes == 0 ? nullptr : allocator_.allocate(bytes);
    data_ = static_cast<std::byte*>(memory);
  }
  Allocation(Allocation&& other) noexcept
      : allocator_(other.allocator_),
        bytes_(std::exchange(other.bytes_, 0)),
        data_(std::exchange(other.data_, nullptr)) {}
  Allocation& operator=(Allocation&& other) noexcept {
    // Rebuilt in place, because an allocator need not be assignable.
    if (this != &other) {
      this->~Allocation();
      ::new (this) Allocation(std::move(other));
    }
    return *this;
  }
  ~Allocation() {
    if (data_ != nullptr) allocator_.deallocate(data_, bytes_);
  }

  std::byte* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  const Allocator& allocator() const { return allocator_; }

  void clear() {
    if (bytes_ == 0) return;
    if constexpr (requires { allocator_.clear(data_, bytes_); }) {
      allocator_.clear(data_, bytes_);
    } else {
      std::memset(data_, 0, bytes_);
    }
  }

 private:
  Allocator allocator_;
  std::size_t bytes_;
  std::byte* data_ = nullptr;
};

template <class Fields>
inline constexpr std::size_t kMaxRecords = (kMaxBytes - 1) / kRecordBytes<Fields>;

// The extents' product may overflow, and with it the shape's capacity.
template <class Fields, class Shape>
void require_fit(const Shape& shape) {
  double records = 1;
  for (std::size_t axis = 0; axis < Shape::kRank; ++axis) records *= shape.extents()[axis];
  if (records >= static_cast<double>(kMaxBytes) || shape.capacity() > kMaxRecords<Fields>)
    throw std::length_error("that many records do not fit in the address space");
}

// Allocates all the blocks of a view at once, and points `blocks` at them.
template <class View, class Allocator>
Allocation<Allocator> allocate_blocks(const Allocator& allocator, std::size_t capacity,
                                      typename View::BlockTable& blocks) {
  using M = typename View::Mapping;
  require_fit<typename View::Fields>(Line(capacity));
  // 256 bytes suit both a cache line and a GPU's transactions.
  constexpr std::size_t kRecordAlignment = alignof(typename View::value_type);
  constexpr std::size_t kStep = kRecordAlignment > 256 ? kRecordAlignment : 256;
  Table<std::size_t, M::kBlocks> offsets{};
  std::size_t end = 0;
  for (std::size_t block = 0; block != M::kBlocks; ++block) {
    // Blocks whole pages apart would compete for the same cache sets.
    const std::size_t start = round_up(end, kStep);
    const bool collides = block > 0 && start > 0 && (start - offsets.items[block - 1]) % 4096 == 0;
    offsets.items[block] = collides ? start + kStep : start;
    end = offsets.items[block] + M::block_bytes(block, capacity);
  }
  Allocation<Allocator> memory(allocator, end);
  for (std::size_t block = 0; block != M::kBlocks; ++block) {
    blocks.items[block] = memory.data() + offsets.items[block];
  }
  return memory;
}

// The part of a container's interface that its view provides, read-only for a const container.
template <class ViewType>
class ViewOwner {
 public:
  using View = ViewType;
  using ConstView = decltype(View().as_const());
  using value_type = typename View::value_type;

  View view() { return view_; }
  ConstView view() const { return view_; }
  operator View() & { return view_; }
  operator ConstView() const& { return view_; }

  std::size_t size() const { return view_.size(); }
  bool empty() const { return view_.empty(); }
  std::size_t extent(std::size_t axis) const { return view_.extent(axis); }

  HARROW_HOST_INLINE decltype(auto) operator[](auto index) { return view_[index]; }
  HARROW_HOST_INLINE decltype(auto) operator[](auto index) const { return view()[index]; }
  HARROW_HOST_INLINE decltype(auto) operator()(auto... indices) { return view_(indices...); }
  HARROW_HOST_INLINE decltype(auto) operator()(auto... indices) const { return view()(indices...); }
  decltype(auto) at(auto... indices) { return view_.at(indices...); }
  decltype(auto) at(auto... indices) const { return view().at(indices...); }

  auto begin() { return view_.begin(); }
  auto begin() const { return view().begin(); }
  auto end() { return view_.end(); }
  auto end() const { return view().end(); }

 protected:
  View view_;
};

}  // namespace detail
}  // namespace harrow::layout
