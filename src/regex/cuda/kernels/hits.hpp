// A set's hits, which the search lists member after member, with a thread for each row.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/sets/merge_hits.hpp"

namespace harrow::regex::cuda {

/// By start and then by member. Heapsort needs no scratch, and no row makes it quadratic.
struct SortHits {
  static constexpr const char* kName = "sort_hits";

  Matches matches;

  HARROW_INLINE void operator()(std::size_t row) const {
    const std::uint32_t first = matches.first_slot(row);
    const std::uint32_t count = matches.counts[row];
    for (std::uint32_t node = count / 2; node > 0; --node) sift_down(first, node - 1, count);
    for (std::uint32_t size = count; size > 1; --size) {
      swap(first, first + size - 1);
      sift_down(first, 0, size - 1);
    }
  }

  HARROW_INLINE std::uint64_t key(std::uint32_t slot) const {
    return std::uint64_t{matches.whole(slot).start} << 32 | matches.members[slot];
  }

  HARROW_INLINE void sift_down(std::uint32_t first, std::uint32_t node, std::uint32_t size) const {
    while (node < size / 2) {
      std::uint32_t child = 2 * node + 1;
      if (child + 1 < size && key(first + child + 1) > key(first + child)) ++child;
      if (key(first + node) >= key(first + child)) return;
      swap(first + node, first + child);
      node = child;
    }
  }

  HARROW_INLINE void swap(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t member = matches.members[a];
    matches.members[a] = matches.members[b];
    matches.members[b] = member;
    for (std::uint32_t column = 0; column < matches.columns; ++column) {
      const Span span = matches.span(column, a);
      matches.span(column, a) = Span(matches.span(column, b));
      matches.span(column, b) = span;
    }
  }
};

/// Leaves each row's stretches in its first slots, for `KeepMatches`.
struct MergeHits {
  static constexpr const char* kName = "merge_hits";

  HitMerger<Matches> merger;
  std::uint32_t* stretch_counts;

  HARROW_INLINE void operator()(std::size_t row) const {
    const std::uint32_t first = merger.table.first_slot(row);
    stretch_counts[row] = merger.merge(first, first + merger.table.counts[row], first);
  }
};

}  // namespace harrow::regex::cuda
