// A block reads a group of rows as one text, 16 bytes a thread, whatever their lengths. It compares
// four bytes of each needle at every position, and only lists the hits. Afterwards the threads
// share those out to check the rest and find the row, so that a hit does not hold up its whole
// warp.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/engines/literal/window_needles.hpp"

namespace harrow::regex::cuda {

// What the scan leaves in a row's count.
inline constexpr std::uint32_t kMatches = 1;
inline constexpr std::uint32_t kMayMatch = 2;

struct ScanLiterals {
  static constexpr const char* kName = "scan_literals";
  /// So many loads are in flight for each thread.
  static constexpr std::uint32_t kQuadsAtOnce = 2;
  static constexpr std::uint32_t kMostListed = 1023;
  static constexpr std::int64_t kWindowBytes = 20;

  Rows rows;
  std::uint32_t* counts;
  const WindowNeedle* needles;
  std::uint32_t needle_count;
  bool may_answer;
  std::uint32_t rows_per_group;
  std::uint32_t blocks_per_group;

  /// The group's offsets, then the list of quads with a hit and its length.
  static constexpr std::uint32_t shared_bytes(std::uint32_t rows) {
    return (rows + 1) * sizeof(std::uint64_t) + (kMostListed + 1) * sizeof(std::uint32_t);
  }

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    const std::size_t first_row = std::size_t{block.index() / blocks_per_group} * rows_per_group;
    const auto count =
        static_cast<std::uint32_t>(std::min<std::size_t>(rows_per_group, rows.count - first_row));
    auto* offsets = reinterpret_cast<std::uint64_t*>(block.shared());
    auto* listed = reinterpret_cast<std::uint32_t*>(offsets + rows_per_group + 1);
    std::uint32_t* listed_count = listed + kMostListed;
    if (block.thread() == 0) *listed_count = 0;
    const std::int64_t begin = rows.aligned(rows.offset(first_row));
    const auto quads =
        static_cast<std::uint32_t>((rows.offset(first_row + count) - begin + 15) / 16);
    const std::uint32_t stride = block.size() * blocks_per_group;
    const std::uint32_t first_quad =
        block.index() % blocks_per_group * block.size() + block.thread();
    block.barrier();
    scan(begin, first_quad, quads, stride, [&](std::uint32_t quad) {
      if (const std::uint32_t place = atomic_add(listed_count, 1); place < kMostListed)
        listed[place] = quad;
    });
    block.barrier();
    const std::uint32_t hits = *listed_count;
    if (hits == 0) return;
    for (std::uint32_t i = block.thread(); i <= count; i += block.size())
      offsets[i] = rows.offset(first_row + i);
    block.barrier();
    // Where hits are too many to list, every quad is worth a second look.
    const bool are_listed = hits <= kMostListed;
    for (std::uint32_t i = are_listed ? block.thread() : first_quad;
         i < (are_listed ? hits : quads); i += are_listed ? block.size() : stride) {
      examine(begin + std::int64_t{16} * (are_listed ? listed[i] : i), {offsets, count, first_row});
    }
  }

  struct Group {
    const std::uint64_t* offsets;
    std::uint32_t count;
    std::size_t first_row;
  };

  /// Sixteen positions, and the bytes that the last of them reach into.
  struct Window {
    Quad quad;
    std::uint32_t next;

    /// Zero for a hit.
    HARROW_INLINE std::uint32_t difference(std::uint32_t position, std::uint32_t mask,
                                           std::uint32_t value) const {
      const std::uint32_t high = position < 12 ? quad.words[position / 4 + 1] : next;
      return (funnel(quad.words[position / 4], high, 8 * position) & mask) ^ value;
    }
  };

  HARROW_INLINE static Window load_inner(const std::uint8_t* at) {
    return {load_aligned<Quad>(at), load_aligned<std::uint32_t>(at + 16)};
  }
  HARROW_INLINE Window load(std::int64_t at) const {
    if (at >= rows.begin && at + kWindowBytes <= rows.end) return load_inner(rows.bytes + at);
    return {rows.quad_at_edge(at), rows.word_at_edge(at + 16)};
  }

  /// Lists those of a thread's quads that have a hit. The few at the column's edges are listed
  /// unread, which keeps their checks out of the loop.
  template <class List>
  HARROW_INLINE void scan(std::int64_t begin, std::uint32_t quad, std::uint32_t quads,
                          std::uint32_t stride, List list) const {
    const auto inner = static_cast<std::uint32_t>(
        std::clamp<std::int64_t>((rows.end - begin - (kWindowBytes - 16)) / 16, 0, quads));
    if (quad == 0 && quads > 0 && begin < rows.begin) {
      list(quad);
      quad += stride;
    }
    const std::uint8_t* bytes = rows.bytes + begin;
    std::uint32_t rest = quad;
    for (; quad < inner; quad += kQuadsAtOnce * stride) {
      Window windows[kQuadsAtOnce];
      HARROW_UNROLL
      for (std::uint32_t i = 0; i < kQuadsAtOnce; ++i)
        windows[i] = load_inner(bytes + std::size_t{16} * std::min(quad + i * stride, inner - 1));
      for (std::uint32_t hits = with_hits(windows); hits != 0; hits &= hits - 1) {
        if (const std::uint32_t hit = quad + lowest_bit(hits) * stride; hit < inner) list(hit);
      }
    }
    for (; inner < quads && rest < quads; rest += stride) {
      if (rest >= inner) list(rest);
    }
  }

  /// A bit for each window.
  HARROW_INLINE std::uint32_t with_hits(const Window (&windows)[kQuadsAtOnce]) const {
    std::uint32_t hits = 0;
    HARROW_KEEP_LOOP
    for (std::uint32_t needle = 0; needle < needle_count; ++needle) {
      const std::uint32_t mask = needles[needle].mask;
      const std::uint32_t value = needles[needle].value;
      HARROW_UNROLL
      for (std::uint32_t window = 0; window < kQuadsAtOnce; ++window) {
        std::uint32_t least = UINT32_MAX;
        HARROW_UNROLL
        for (std::uint32_t i = 0; i < 16; ++i)
          least = std::min(least, windows[window].difference(i, mask, value));
        if (least == 0) hits |= 1U << window;
      }
    }
    return hits;
  }

  HARROW_INLINE void examine(std::int64_t at, const Group& group) const {
    const Window window = load(at);
    HARROW_KEEP_LOOP
    for (const WindowNeedle* each = needles; each != needles + needle_count; ++each) {
      std::uint32_t hits = 0;
      HARROW_UNROLL
      for (std::uint32_t i = 0; i < 16; ++i)
        hits |= window.difference(i, each->mask, each->value) == 0 ? 1U << i : 0;
      for (; hits != 0; hits &= hits - 1) verify(each->needle, at + lowest_bit(hits), group);
    }
  }

  HARROW_INLINE void verify(const Needle& needle, std::int64_t hit, const Group& group) const {
    const std::int64_t start = hit - needle.anchor;
    if (start < static_cast<std::int64_t>(group.offsets[0]) ||
        start + needle.length > static_cast<std::int64_t>(group.offsets[group.count])) {
      return;
    }
    HARROW_KEEP_LOOP
    for (std::uint32_t i = 0; i < needle.length; i += 8) {
      const std::uint64_t seen = eight_bytes(rows.bytes + start + i, needle.length - i);
      if ((seen & needle.masks[i / 8]) != needle.values[i / 8]) return;
    }
    const std::uint32_t row = last_not_above(group.offsets, 0U, group.count - 1, start);
    if (start + needle.length > static_cast<std::int64_t>(group.offsets[row + 1])) return;
    if (!rows.is_valid(group.first_row + row)) return;
    atomic_or(counts + group.first_row + row,
              may_answer && needle.proves_match ? kMatches : kMayMatch);
  }
};

/// Turns what the scan left into counts, and defers the rows that only may match.
struct QueueCandidates {
  static constexpr const char* kName = "queue_candidates";

  std::uint32_t* counts;
  Queue deferred;

  HARROW_INLINE void operator()(std::size_t row) const {
    if (counts[row] == kMayMatch) deferred.push(row);
    if (counts[row] >= kMayMatch) counts[row] &= kMatches;
  }
};

}  // namespace harrow::regex::cuda
