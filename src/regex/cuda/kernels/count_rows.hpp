// The counters on a device, with a thread for each row or stretch. Their scratch is always global,
// and a row that outgrows it is deferred to a launch with more.
#pragma once

#include "regex/cuda/kernels/backtrack.hpp"
#include "regex/engines/counters/counted_search.hpp"

namespace harrow::regex::cuda {

struct CountRows : Search {
  static constexpr const char* kName = "count_rows";

  CounterMachine machine;
  const std::uint32_t* groups;  // by column, from 1 on
  ScratchShape shape;
  std::uint32_t* global_scratch;
  std::uint32_t threads;  // that take rows

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    const std::size_t thread = std::size_t{block.index()} * block.size() + block.thread();
    if (thread >= threads) return;
    FixedScratch scratch(shape, global_scratch, thread, threads);
    CountedSearch<PlainText, FixedScratch> searcher(machine, scratch);
    for (std::size_t i = thread; i < items.count; i += threads) {
      if (search_item(*this, searcher, groups, items[i]) != MatchError::kNone)
        deferred.push(items[i]);
    }
  }
};

}  // namespace harrow::regex::cuda
