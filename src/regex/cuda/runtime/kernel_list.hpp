// Every kernel. Each backend instantiates them from this list, and a launch names one by its place.
#pragma once

#include <concepts>

#include "regex/cuda/kernels/backtrack.hpp"
#include "regex/cuda/kernels/count_rows.hpp"
#include "regex/cuda/kernels/dfa_pieces.hpp"
#include "regex/cuda/kernels/fields.hpp"
#include "regex/cuda/kernels/finish_matches.hpp"
#include "regex/cuda/kernels/hits.hpp"
#include "regex/cuda/kernels/import.hpp"
#include "regex/cuda/kernels/literal_scan.hpp"
#include "regex/cuda/kernels/match_set.hpp"
#include "regex/cuda/kernels/pieces.hpp"
#include "regex/cuda/kernels/positions.hpp"
#include "regex/cuda/kernels/step_rows.hpp"
#include "regex/cuda/kernels/stray_marks.hpp"
#include "regex/cuda/kernels/stretches.hpp"
#include "regex/cuda/kernels/text_table.hpp"

namespace harrow::regex::cuda {

/// Runs a kernel of independent threads for each index below `count`.
template <class Kernel>
struct ForEach {
  static constexpr const char* kName = Kernel::kName;

  Kernel kernel;
  std::size_t count;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    const std::size_t stride = std::size_t{block.count()} * block.size();
    for (std::size_t i = std::size_t{block.index()} * block.size() + block.thread(); i < count;
         i += stride) {
      kernel(i);
    }
  }
};

template <class Kernel>
inline constexpr bool kNeverWaits =
    std::same_as<Kernel, Backtrack> || std::same_as<Kernel, CountRows> ||
    std::derived_from<Kernel, SetLaunch>;
template <class Kernel>
inline constexpr bool kNeverWaits<ForEach<Kernel>> = true;

template <class... Kernels>
struct KernelList {
  template <class Kernel>
  static constexpr std::size_t index_of() {
    static_assert((std::same_as<Kernel, Kernels> || ...), "add the kernel to AllKernels");
    std::size_t index = 0;
    static_cast<void>(((std::same_as<Kernel, Kernels> || (++index, false)) || ...));
    return index;
  }
};

using AllKernels = KernelList<
    SurveyRows, ScanLiterals, DfaRows, DfaPieces, StepRows, StepLongRows, FinishMatches, CountRows,
    Backtrack, MatchSet<false>, MatchSet<true>, ForEach<CountMemberGroups>, ForEach<CutGroupLists>,
    ForEach<QueueCandidates>, ForEach<CountStretches>, ForEach<CutStretches>,
    ForEach<CloseStretches>, ForEach<SettleLongRows>, ForEach<QueueMatchingRows>,
    ForEach<LimitCounts>, ForEach<KeepMatches>, ForEach<CutGroups>, ForEach<CountRowPieces>,
    ForEach<CutRows>, ForEach<PickOffsets>, ForEach<CutPlaces>, ForEach<CutViews>,
    ForEach<CutDictionary>, ForEach<CutWholeRows>, ForEach<IndexPieces>, GatherPieces,
    ForEach<NarrowOffsets>, ForEach<CountCharacters>, ForEach<MeasureStarts>, ForEach<WriteSpans>,
    ForEach<PackBits<Bits>>, ForEach<PackBits<NonZero>>, ForEach<PackBits<Pieces>>,
    ForEach<PackBits<HasPlace>>, ForEach<PackBits<NotNegative>>, ForEach<CountValid>,
    ForEach<SortHits>, ForEach<MergeHits>, ForEach<MarkCounted>, ForEach<CountCounted>,
    ForEach<KeepCounted>, ForEach<FindStrayMarks>, ForEach<SortOutStrayRows>, ForEach<MarkColumns>,
    ForEach<SplitOffsets>, ForEach<CutFields>, ForEach<ConvertFields>, ForEach<CountValidFields>,
    ForEach<CopyAsBytes>, ForEach<SizeCountLists>>;

}  // namespace harrow::regex::cuda
