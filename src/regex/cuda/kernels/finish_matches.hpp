// Completes the matches whose ends the DFA found, with a thread for each. The backward DFA finds a
// match's start, and the step program its groups. Where that fails, the backtracker retraces it.
#pragma once

#include "regex/cuda/kernels/dfa_backward.hpp"
#include "regex/cuda/kernels/first_path.hpp"

namespace harrow::regex::cuda {

struct FinishMatches {
  static constexpr const char* kName = "finish_matches";

  Rows rows;
  Matches matches;
  KnownStarts starts;
  bool has_subroutines;  // then a path must not be cut short at the match's end
  Dfa backward;          // if those are not known
  StepProgram program;
  Queue deferred;
  TileShape tile_shape;
  bool fits_in_shared;  // both the table and the program

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    if (!fits_in_shared) return finish_all(block, backward.entries, program.in_global_memory());
    std::uint8_t* shared = block.shared();
    const StepTables steps = program.copy_to(block, shared);
    const DenseDfa::Entry* entries =
        copy_to_shared(block, shared + program.bytes, backward.entries, backward.bytes);
    block.barrier();
    finish_all(block, entries, steps);
  }

  template <class Block>
  HARROW_INLINE void finish_all(Block& block, const DenseDfa::Entry* entries,
                                StepTables steps) const {
    const std::size_t stride = std::size_t{block.count()} * block.size();
    for (std::size_t first = std::size_t{block.index()} * block.size(); first < matches.slots;
         first += stride) {
      const std::size_t last = std::min<std::size_t>(first + block.size(), matches.slots) - 1;
      Tile tile(block.shared(), tile_shape);
      tile.start(block, rows, text_before(first), text_after(last));
      tile.await(block);
      const std::size_t slot = first + block.thread();
      if (slot <= last && matches.is_used(slot) && matches.span(0, slot).start == kUnset) {
        finish(entries, steps, slot, tile.text(rows, matches.row(slot)));
      }
    }
  }

  HARROW_INLINE std::int64_t text_before(std::uint32_t slot) const {
    return rows.offset(matches.row(slot)) + matches.gap_start(matches.row(slot), slot);
  }
  HARROW_INLINE std::int64_t text_after(std::uint32_t slot) const {
    if (matches.first == nullptr) return rows.offset(std::size_t{slot} + 1);
    return rows.offset(matches.row(slot)) + matches.span(0, slot).end;
  }

  HARROW_INLINE void finish(const DenseDfa::Entry* entries, StepTables steps, std::uint32_t slot,
                            const TiledText& text) const {
    const std::uint32_t end = matches.span(0, slot).end;
    std::uint32_t start = starts.of(end);
    if (start == kUnset) {
      start = BackwardRun(backward, entries, text)
                  .find_start(matches.gap_start(matches.row(slot), slot), end);
    }
    matches.span(0, slot).start = start;
    if (matches.columns == 1) return;
    if (program.steps == nullptr ||
        FirstPath(program, steps, Alone(), text, has_subroutines ? text.size : end)
                .follow(start, matches, slot) != end) {
      deferred.push(slot);
    }
  }
};

}  // namespace harrow::regex::cuda
