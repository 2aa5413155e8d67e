// Copies between any two layouts, without a special case for each pair.
//
// The source is only ever read through its view. A small copy writes the target the same way. A
// large one must keep the target out of the cache, as memcpy does, which takes whole cache lines:
// so a few records at a time are rearranged into a buffer in the first-level cache, in the target's
// form, and its lines are streamed out. Two facts about the target suffice for that: whether its
// memory is a row of tiles, or columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <system_error>
#include <thread>
#include <type_traits>
#include <vector>

#include "harrow/layout/stores.hpp"
#include "harrow/layout/walk.hpp"

namespace harrow::layout {

struct CopyOptions {
  std::size_t threads = 0;  // 0: as many as the size is worth
  Stores stores = Stores::kAutomatic;
};

namespace detail {

template <std::size_t kLeaf, class View>
HARROW_HOST_INLINE void* column_at(const View& view, std::size_t element, std::size_t slot) {
  return leaf_address<typename View::Mapping, kLeaf, LeafType<typename View::Fields, kLeaf>>(
      view.blocks().items, Place<>{slot, 0, element, view.shape().capacity()});
}

template <class View>
inline constexpr bool kHasColumns = kViewTraits<View>.adjacent && kViewTraits<View>.lanes == 1;

template <class From, class To>
HARROW_LOOP void copy_records(From from, std::size_t from_slot, To to, std::size_t to_slot,
                              std::size_t count) {
  walk_pairs(from, from_slot, to, to_slot, count, [](auto&& source, auto&& target) {
    detail::assign<typename To::value_type>(target, source);
  });
}

inline constexpr std::size_t kSmallestBatch = 16;

// The fewest records that are whole groups of lanes and whole lines of the target.
template <class M, class Fields>
constexpr std::size_t batch_for(std::size_t lanes) {
  std::size_t batch = kSmallestBatch;
  while (batch % lanes != 0 || batch % kTraitsOf<M>.lanes != 0) batch += kSmallestBatch;
  if constexpr (kTraitsOf<M>.tiled) {
    while (M::block_bytes(0, batch) % kCacheLine != 0) batch *= 2;
  } else {
    for (const LeafInfo& leaf : Fields::kSchema.leaves.items) {
      while (batch * leaf.size % kCacheLine != 0) batch *= 2;
    }
  }
  return batch;
}

template <class From, class Record, class Layout, class Shape, class Access>
class Copier {
  using To = View<Record, Layout, Shape, Access>;
  using M = typename To::Mapping;
  using Fields = typename To::Fields;
  static constexpr Traits kTarget = kViewTraits<To>;
  static constexpr std::size_t kLanes = common_lanes(kViewTraits<From>.lanes, kTarget.lanes);

  using Buffer = View<Record, std::conditional_t<kTarget.tiled, Layout, SingleBlockSoA>>;
  static constexpr std::size_t kBatch = batch_for<M, Fields>(kLanes);
  static constexpr std::size_t kBufferBytes = Buffer::Mapping::block_bytes(0, kBatch);
  static constexpr bool kStreams = kCanStream && (kTarget.tiled || kHasColumns<To>) &&
                                   kViewTraits<From>.independent && kBufferBytes <= 64 * 1024;
  static constexpr bool kPlainAccess =
      std::is_same_v<Access, DirectAccess> && std::is_same_v<typename From::AccessPolicy, Access>;

 public:
  // Threads' shares of the target meet at multiples of this.
  static constexpr std::size_t kGranule = kBatch;

  Copier(From from, To to, Stores stores)
      : from_(from), to_(to), streaming_(should_stream(stores, to.size() * sizeof(Record))) {}

  void copy(std::size_t from_slot, std::size_t to_slot, std::size_t count) const {
    if constexpr (kPlainAccess && kHasColumns<From> && kHasColumns<To>) {
      if (count >= kBatch) return copy_columns(from_slot, to_slot, count);
    } else if constexpr (kPlainAccess && kTarget.tiled &&
                         std::is_same_v<typename From::Mapping, M>) {
      if (from_slot % kLanes == to_slot % kLanes) {
        return copy_in_groups<kLanes>(from_slot, to_slot, count, &Copier::copy_tiles);
      }
    } else if constexpr (kPlainAccess && kStreams) {
      if (streaming_ && from_slot % kLanes == to_slot % kLanes) {
        return copy_in_groups<kBatch>(from_slot, to_slot, count, &Copier::stream);
      }
    }
    copy_records(from_, from_slot, to_, to_slot, count);
  }

 private:
  using Part = void (Copier::*)(std::size_t, std::size_t, std::size_t) const;

  // Gives `middle` the whole groups of a run, and copies the records around them.
  template <std::size_t kGroup>
  void copy_in_groups(std::size_t from_slot, std::size_t to_slot, std::size_t count,
                      Part middle) const {
    const std::size_t head = std::min(count, round_up(to_slot, kGroup) - to_slot);
    const std::size_t tail = count - (count - head) % kGroup;
    copy_records(from_, from_slot, to_, to_slot, head);
    if (head < tail) (this->*middle)(from_slot + head, to_slot + head, tail - head);
    copy_records(from_, from_slot + tail, to_, to_slot + tail, count - tail);
  }

  void copy_columns(std::size_t from_slot, std::size_t to_slot, std::size_t count) const {
    for_each_column<Fields>([&](auto leaf, std::size_t element) {
      constexpr std::size_t kLeaf = decltype(leaf)::value;
      std::memmove(column_at<kLeaf>(to_, element, to_slot),
                   column_at<kLeaf>(from_, element, from_slot), count * Leaf<Fields, kLeaf>::kSize);
    });
  }

  void copy_tiles(std::size_t from_slot, std::size_t to_slot, std::size_t count) const {
    std::memmove(to_.block(0) + M::block_bytes(0, to_slot),
                 from_.block(0) + M::block_bytes(0, from_slot), M::block_bytes(0, count));
  }

  void stream(std::size_t from_slot, std::size_t to_slot, std::size_t count) const {
    bool aligned = true;
    if constexpr (kTarget.tiled) {
      aligned = starts_line(to_.block(0));
    } else {
      for_each_column<Fields>([&](auto leaf, std::size_t element) {
        aligned = aligned && starts_line(column_at<decltype(leaf)::value>(to_, element, 0));
      });
    }
    if (!aligned) return copy_records(from_, from_slot, to_, to_slot, count);
#if defined(__x86_64__) && !defined(__CUDACC__)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
      return stream_avx512(from_slot, to_slot, count);
    }
    if (__builtin_cpu_supports("avx2")) return stream_avx2(from_slot, to_slot, count);
#endif
    stream_batches<16>(from_slot, to_slot, count);
  }

#if defined(__x86_64__) && !defined(__CUDACC__)
  [[gnu::flatten, gnu::target("avx512bw,avx512vl")]] void stream_avx512(std::size_t from_slot,
                                                                        std::size_t to_slot,
                                                                        std::size_t count) const {
    stream_batches<64>(from_slot, to_slot, count);
  }
  [[gnu::flatten, gnu::target("avx2")]] void stream_avx2(std::size_t from_slot, std::size_t to_slot,
                                                         std::size_t count) const {
    stream_batches<32>(from_slot, to_slot, count);
  }
#endif

  template <std::size_t kVectorBytes>
  HARROW_LOOP void stream_batches(std::size_t from_slot, std::size_t to_slot,
                                  std::size_t count) const {
    // A line is streamed a batch after it was filled: a wide load right after narrow stores stalls.
    alignas(kCacheLine) alignas(Record) std::byte memory[2][kBufferBytes] = {};
    const From from = from_;
    const To to = to_;
    const std::size_t batches = count / kBatch;
    for (std::size_t batch = 0; batch <= batches; ++batch) {
      if (batch < batches)
        fill(Buffer({{memory[batch % 2]}}, kBatch), from, from_slot + batch * kBatch);
      if (batch > 0) {
        flush<kVectorBytes>(Buffer({{memory[(batch - 1) % 2]}}, kBatch), to,
                            to_slot + (batch - 1) * kBatch);
      }
    }
    finish_streaming();
  }

  HARROW_HOST_INLINE static void fill(Buffer buffer, const From& from, std::size_t slot) {
    constexpr std::size_t kStep = kLanes > 1 ? kLanes : kSmallestBatch;
    for (std::size_t group = 0; group < kBatch / kStep; ++group) {
      prefetch<kStep>(from, slot + group * kStep);
      count_lanes<true, kStep>([&](std::size_t lane) {
        auto&& target = buffer.template at_slot<kStep>(group, lane);
        if constexpr (kLanes > 1) {
          detail::assign<Record>(target, from.template at_slot<kStep>(slot / kStep + group, lane));
        } else {  // the source's slot need not begin a group
          detail::assign<Record>(target, from.template at_slot<1>(slot + group * kStep + lane, 0));
        }
      });
    }
  }

  // The processor's own prefetching falls behind while many columns are being written.
  template <std::size_t kCount>
  HARROW_HOST_INLINE static void prefetch(const From& from, std::size_t slot) {
    if constexpr (kViewTraits<From>.tiled) {
      constexpr std::size_t kAhead = 2048;
      constexpr std::size_t kBytes = From::Mapping::block_bytes(0, kCount);
      const std::size_t first = From::Mapping::block_bytes(0, slot) + kAhead;
      if (first + kBytes > from.block_bytes(0)) return;
      for (std::size_t i = 0; i < kBytes; i += kCacheLine)
        __builtin_prefetch(from.block(0) + first + i);
    }
  }

  template <std::size_t kVectorBytes>
  HARROW_HOST_INLINE static void flush(Buffer buffer, const To& to, std::size_t slot) {
    if constexpr (kTarget.tiled) {
      stream_lines<kVectorBytes>(to.block(0) + M::block_bytes(0, slot), buffer.block(0),
                                 kBufferBytes);
    } else {
      for_each_column<Fields>([&](auto leaf, std::size_t element) {
        constexpr std::size_t kLeaf = decltype(leaf)::value;
        stream_lines<kVectorBytes>(column_at<kLeaf>(to, element, slot),
                                   column_at<kLeaf>(buffer, element, 0),
                                   kBatch * Leaf<Fields, kLeaf>::kSize);
      });
    }
  }

  From from_;
  To to_;
  bool streaming_;
};

// Calls work(part) for each part, on a thread of its own if one can be started.
template <class Work>
void in_parallel(std::size_t parts, const Work& work) {
  std::vector<std::thread> helpers;
  helpers.reserve(parts - 1);
  for (std::size_t part = 1; part < parts; ++part) {
    try {
      helpers.emplace_back([&work, part] { work(part); });
    } catch (const std::system_error&) {
      work(part);
    }
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
}

template <class From, class Record, class Layout, class Shape, class Access>
void copy_views(From from, View<Record, Layout, Shape, Access> to, CopyOptions options) {
  static_assert(!std::is_const_v<Record>, "the target of copy() is read-only");
  static_assert(std::is_same_v<typename From::value_type, Record>,
                "copy() needs the same record type on both sides");
  static_assert(!FieldsOf<Record>::kHasStrings,
                "a stored string cannot change: copy these records with Vector::append");
  require_same_extents(from, to);
  const Copier<From, Record, Layout, Shape, Access> copier(from, to, options.stores);

  // Starting a thread takes about as long as copying a tenth of this.
  constexpr std::size_t kBytesPerThread = std::size_t{4} << 20;
  const std::size_t size = to.size();
  const std::size_t worthwhile = size * sizeof(Record) / kBytesPerThread;
  std::size_t parts = options.threads;
  if (parts == 0 && worthwhile > 1) {
    parts = std::min<std::size_t>(worthwhile, std::thread::hardware_concurrency());
  }
  constexpr std::size_t kGranule = decltype(copier)::kGranule;
  const std::size_t granules = (size + kGranule - 1) / kGranule;
  parts = kViewTraits<decltype(to)>.independent ? std::min(parts, granules) : 1;
  parts = std::max<std::size_t>(parts, 1);

  in_parallel(parts, [&](std::size_t part) {
    const std::size_t first = granules * part / parts * kGranule;
    const std::size_t last = std::min(granules * (part + 1) / parts * kGranule, size);
    for_each_run(from, to, first, last,
                 [&](std::size_t from_slot, std::size_t to_slot, std::size_t count) {
                   copier.copy(from_slot, to_slot, count);
                 });
  });
}

}  // namespace detail

// Copies each record of the source to the same index of the target, in host memory. The layouts
// and orders may differ; the extents may not, and the memory must not overlap.
template <class Source, class Target>
void copy(const Source& source, Target&& target, CopyOptions options = {}) {
  detail::copy_views(source.view().as_const(), target.view(), options);
}

}  // namespace harrow::layout
