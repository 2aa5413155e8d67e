// Completes the matches whose ends the DFA found, with a thread for each. The backward DFA finds a
// match's start, and the step program its groups. Where that fails, the backtracker retraces it.
#pragma once

#include "regex/cuda/kernels/dfa.hpp"
#include "regex/cuda/kernels/first_path.hpp"

namespace harrow::regex::cuda {

struct FinishMatches {
  static constexpr const char* kName = "finish_matches";

  Rows rows;
  Matches matches;
  bool is_anchored;  // and then there is no backward table
  Dfa backward;
  StepProgram program;
  Queue deferred;
  std::uint32_t tile_bytes;

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    std::uint8_t* shared = block.shared() + tile_bytes;
    const FlatStep* steps = program.stage(block, shared);
    if (program.fits_in_shared) shared += program.bytes;
    const TableDfa::Entry* entries =
        backward.fits_in_shared ? copy_to_shared(block, shared, backward.entries, backward.bytes)
                                : backward.entries;
    block.barrier();
    const std::size_t stride = std::size_t{block.count()} * block.size();
    for (std::size_t first = std::size_t{block.index()} * block.size(); first < matches.slots;
         first += stride) {
      const std::size_t last = std::min<std::size_t>(first + block.size(), matches.slots) - 1;
      Tile tile(block.shared());
      tile.stage(block, rows, text_before(first), text_after(last), tile_bytes);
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

  HARROW_INLINE void finish(const TableDfa::Entry* entries, const FlatStep* steps,
                            std::uint32_t slot, const TiledText& text) const {
    const std::uint32_t end = matches.span(0, slot).end;
    const std::uint32_t start =
        is_anchored ? 0
                    : DfaRun(backward, entries, text)
                          .find_start(matches.gap_start(matches.row(slot), slot), end);
    matches.span(0, slot).start = start;
    if (matches.columns == 1) return;
    if (steps == nullptr ||
        FirstPath(program, steps, Alone(), text, end).follow(start, matches, slot) != end) {
      deferred.push(slot);
    }
  }
};

}  // namespace harrow::regex::cuda
