// The backtracker on a device, with a thread for each row, stretch or match. A thread's scratch has
// a fixed size, and an item that outgrows it is deferred to a launch with more.
#pragma once

#include "regex/cuda/kernels/matches.hpp"
#include "regex/engines/backtrack/subroutines.hpp"
#include "regex/engines/counters/counter_plan.hpp"

namespace harrow::regex::cuda {

enum class ScratchClass : std::uint8_t { kLocal, kShared, kGlobal };

constexpr const char* name_of(ScratchClass size) {
  return size == ScratchClass::kLocal    ? "local"
         : size == ScratchClass::kShared ? "shared"
                                         : "global";
}

struct ScratchWord {
  std::uint32_t value;
};
HARROW_RECORD(ScratchWord, value);

/// How one thread's words are divided: first the areas in order, then the frames.
struct ScratchShape {
  static constexpr std::uint32_t kAreas = 5;

  std::uint32_t area_starts[kAreas + 1];
  std::uint32_t frames;
};

constexpr std::uint64_t memo_words(const MemoShape& memo, std::uint64_t positions) {
  return (positions * memo.marks + 31) / 32 + positions * memo.outcomes;
}

/// The slots are fixed. Of the rest, the frames get half.
constexpr ScratchShape divide_scratch(std::uint32_t words, const Machine& machine) {
  const MemoShape& memo = machine.memo;
  const std::uint32_t slots = 2 * machine.slot_count;
  const std::uint32_t for_memo = memo.marks == 0 ? 0 : (words - slots) / 2;
  const std::uint32_t captures = memo.outcomes == 0 ? 0 : for_memo / 8;
  const std::uint32_t marks = std::uint64_t{for_memo - captures} * memo.marks /
                              std::max<std::uint64_t>(1, memo_words(memo, 32));
  return {.area_starts = {0, slots, slots + marks, slots + for_memo - captures, slots + for_memo,
                          slots + for_memo},
          .frames = (words - slots - for_memo) / 2};
}

/// The counts take what the backtracker leaves.
constexpr ScratchShape divide_scratch(std::uint32_t words, const CounterMachine& machine) {
  const std::uint32_t spare = words - 2 * machine.backtracker.slot_count;
  const bool backtracks = machine.look_count > 0 || machine.verifier != kNoVerifier;
  const std::uint32_t counts = machine.main.size == 0 ? 0 : backtracks ? spare / 2 : spare;
  ScratchShape shape = divide_scratch(words - counts, machine.backtracker);
  shape.area_starts[ScratchShape::kAreas] += counts;
  return shape;
}

/// The scratch of several threads is interleaved, so that those at the same depth touch adjacent
/// words.
class FixedScratch {
 public:
  static constexpr std::size_t kSpareMarkWords = 0;

  HARROW_INLINE FixedScratch(const ScratchShape& shape, std::uint32_t* memory, std::size_t thread,
                             std::size_t threads)
      : shape_(shape),
        thread_(thread),
        threads_(threads),
        words_(layout::view_of<ScratchWord, layout::SoA>(
            shape.area_starts[ScratchShape::kAreas] * threads, memory)),
        frames_(
            layout::view_of<Frame, layout::SoA>(shape.frames * threads, memory + words_.size(),
                                                memory + words_.size() + shape.frames * threads)) {}

  HARROW_INLINE bool reserve_frames(std::size_t count) const { return count <= shape_.frames; }
  HARROW_INLINE bool reserve(Area area, std::size_t count) const {
    return start(area) + count <= shape_.area_starts[static_cast<int>(area) + 1];
  }
  HARROW_INLINE auto frame(std::size_t index) const { return frames_[index * threads_ + thread_]; }
  HARROW_INLINE std::uint32_t& word(Area area, std::size_t index) const {
    return words_[(start(area) + index) * threads_ + thread_].value;
  }
  HARROW_INLINE static void pause() {}

 private:
  HARROW_INLINE std::size_t start(Area area) const {
    return shape_.area_starts[static_cast<int>(area)];
  }

  const ScratchShape& shape_;
  std::size_t thread_;
  std::size_t threads_;
  layout::View<ScratchWord, layout::SoA> words_;
  layout::View<Frame, layout::SoA> frames_;
};

/// `groups` goes by column, from 1 on. `shift` is where the searched text begins in the row.
template <class Searcher>
HARROW_INLINE void record_groups(const Matches& matches, const Searcher& searcher,
                                 const std::uint32_t* groups, std::uint32_t slot,
                                 std::uint32_t shift = 0) {
  for (std::uint32_t column = 1; column < matches.columns; ++column) {
    const Span span = searcher.group(groups[column - 1]);
    matches.span(column, slot) =
        span.end == kUnset ? span : Span{span.start + shift, span.end + shift};
  }
}

/// The item is a row, or a stretch of one.
template <class Searcher>
HARROW_INLINE MatchError search_item(const Search& search, Searcher& searcher,
                                     const std::uint32_t* groups, std::uint32_t item) {
  const Stretches& stretches = search.stretches;
  const bool is_row = stretches.list == nullptr;
  const Stretch stretch = is_row ? Stretch{item, 0, {0, INT32_MAX}} : stretches.list[item];
  const std::uint32_t row = stretch.row;
  const Span starts = stretch.starts;
  const bool is_counted = stretches.matches_before != nullptr;
  std::uint32_t most = search.wanted(row);
  std::uint32_t count = 0;
  if (is_counted) {
    count = stretches.matches_before[item] - stretches.matches_before[stretch.first_of_row];
    most = std::min(most, count + stretches.match_counts[item]);
  }
  if (count >= most || starts.start >= starts.end) return MatchError::kNone;
  const PlainText whole = search.rows.text(row);
  const std::uint32_t shift = starts.start - std::min(starts.start, stretches.margin);
  const PlainText text{whole.bytes + shift,
                       std::min(whole.size, starts.end + stretches.margin) - shift};
  const MatchError error = searcher.search(text, [&](std::uint32_t start, std::uint32_t end) {
    if (start + shift < starts.start) return true;
    if (start + shift >= starts.end) return false;
    if (search.wants_spans() && (is_row || is_counted)) {
      const std::uint32_t slot = search.matches.first_slot(row) + count;
      search.record(row, slot, {start + shift, end + shift});
      record_groups(search.matches, searcher, groups, slot, shift);
    }
    return ++count < most;
  });
  if (error != MatchError::kNone || is_counted) return error;
  if (is_row) {
    search.settle(row, count);
  } else {
    stretches.match_counts[item] = count;
  }
  return error;
}

struct Backtrack : Search {
  static constexpr const char* kName = "backtrack";
  static constexpr std::uint32_t kLocalWords = 160;

  Machine machine;
  const std::uint32_t* groups;  // by column, from 1 on
  /// Whether the items are the slots of known matches, rather than rows or stretches.
  bool retraces;
  bool has_subroutines;
  ScratchClass scratch_class;
  ScratchShape shape;
  std::uint32_t* global_scratch;
  std::uint32_t threads;  // that take items
  std::uint32_t* first_row_out_of_steps;

  using Searcher = Backtracker<PlainText, FixedScratch>;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    const std::size_t thread = std::size_t{block.index()} * block.size() + block.thread();
    if (thread >= threads) return;
    std::uint32_t local[kLocalWords];
    FixedScratch scratch =
        scratch_class == ScratchClass::kLocal ? FixedScratch(shape, local, 0, 1)
        : scratch_class == ScratchClass::kShared
            ? FixedScratch(shape, reinterpret_cast<std::uint32_t*>(block.shared()), block.thread(),
                           block.size())
            : FixedScratch(shape, global_scratch, thread, threads);
    Searcher searcher(machine, scratch);
    for (std::size_t i = thread; i < items.count; i += threads) {
      const std::uint32_t item = items[i];
      // Once a row has failed, only one before it can change the error.
      if (!retraces && item > *static_cast<volatile std::uint32_t*>(first_row_out_of_steps))
        continue;
      const MatchError error =
          retraces ? retrace(searcher, item) : search_item(*this, searcher, groups, item);
      if (error == MatchError::kOutOfScratch) deferred.push(item);
      if (error == MatchError::kOutOfSteps) atomic_min(first_row_out_of_steps, item);
    }
  }

  HARROW_INLINE MatchError retrace(Searcher& searcher, std::uint32_t slot) const {
    const MatchError error =
        searcher.retrace(rows.text(matches.row(slot)), matches.whole(slot), has_subroutines);
    record_groups(matches, searcher, groups, slot);
    return error;
  }
};

}  // namespace harrow::regex::cuda
