// Where a layout puts each value, and what the instrumenting layouts have counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "harrow/layout/mapping/instrumented.hpp"
#include "harrow/layout/names.hpp"
#include "harrow/layout/view.hpp"

namespace harrow::layout {

// Bits that hold one value of one record, or a part of it.
struct Piece {
  std::size_t record;  // its position in the row-major walk
  std::size_t leaf;
  std::size_t element;
  BitRange bits;
};

// The pieces of every value in a view. It reads no memory, so the view's blocks may be null.
template <class Records>
std::vector<Piece> pieces(const Records& records) {
  const auto view = records.view();
  using M = typename decltype(view)::Mapping;
  using Fields = typename decltype(view)::Fields;
  std::vector<Piece> result;
  for (std::size_t record = 0; record < view.size(); ++record) {
    const std::size_t slot = view.shape().slot(detail::index_at(view.extents(), record));
    detail::for_each_column<Fields>([&](auto leaf, std::size_t element) {
      constexpr std::size_t kLeaf = decltype(leaf)::value;
      leaf_footprint<M, kLeaf, LeafType<Fields, kLeaf>>(
          Place<>{slot, 0, element, view.shape().capacity()},
          [&](BitRange bits) { result.push_back({record, kLeaf, element, bits}); });
    });
  }
  return result;
}

struct AccessCount {
  std::string field;
  std::uint64_t reads;
  std::uint64_t writes;

  friend bool operator==(const AccessCount&, const AccessCount&) = default;
};

// For records under CountAccesses. The elements of an array are counted together.
template <class Records>
std::vector<AccessCount> access_counts(const Records& records) {
  const auto view = records.view();
  using M = typename decltype(view)::Mapping;
  static_assert(requires { M::Counters::kPerLeaf; }, "this needs a CountAccesses layout");
  const auto* counter = reinterpret_cast<const detail::Counter*>(view.block(M::kFirstCounterBlock));
  std::vector<AccessCount> counts;
  for (const std::string& name : leaf_names<typename decltype(view)::value_type>()) {
    const std::size_t first = 2 * counts.size();
    // A Vector that has never held a record has no memory.
    counts.push_back({name, counter ? counter[first] : 0, counter ? counter[first + 1] : 0});
  }
  return counts;
}

struct Heat {
  std::size_t cell_bytes;
  std::vector<std::vector<std::uint64_t>> blocks;  // accesses for each cell of each block
};

// For records under HeatMap.
template <class Records>
Heat heat(const Records& records) {
  const auto view = records.view();
  using M = typename decltype(view)::Mapping;
  static_assert(requires { M::Counters::kCellBytes; }, "this needs a HeatMap layout");
  Heat result{M::Counters::kCellBytes, {}};
  for (std::size_t block = M::kFirstCounterBlock; block != M::kBlocks; ++block) {
    const auto* first = reinterpret_cast<const detail::Counter*>(view.block(block));
    result.blocks.emplace_back(first, first + view.block_bytes(block) / sizeof(detail::Counter));
  }
  return result;
}

// Zeroes the counters of CountAccesses or HeatMap, for instance after filling the records.
template <class Records>
void reset_counters(Records&& records) {
  const auto view = records.view();
  using M = typename decltype(view)::Mapping;
  for (std::size_t block = M::kFirstCounterBlock; block != M::kBlocks; ++block) {
    if (view.block(block) != nullptr) std::memset(view.block(block), 0, view.block_bytes(block));
  }
}

}  // namespace harrow::layout
