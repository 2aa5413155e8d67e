// One thread's search of a row, or of a piece of one, for the ends of matches.
#pragma once

#include "regex/cuda/kernels/dfa.hpp"
#include "regex/matches/span.hpp"

namespace harrow::regex::cuda {

/// All that the search of a row carries from one position to the next.
struct Progress {
  // Positions that end it.
  static constexpr std::uint32_t kFinished = UINT32_MAX;
  static constexpr std::uint32_t kGaveUp = UINT32_MAX - 1;

  std::uint32_t at;
  std::uint32_t state;
  std::uint32_t matched_at;  // where the best match so far showed, or kUnset

  HARROW_INLINE bool is_over() const { return at >= kGaveUp; }
  HARROW_INLINE bool operator==(const Progress& other) const {
    return at == other.at && state == other.state && matched_at == other.matched_at;
  }
};

/// The simplest of what `DfaRun::advance` gives its matches to. Without ends it is for presence.
template <bool kEnds>
struct Counter {
  static constexpr bool kWantsEnds = kEnds;

  std::uint32_t& count;

  HARROW_INLINE static bool is_full() { return false; }
  HARROW_INLINE void add(std::uint32_t /*end*/) { ++count; }
  /// `flags` are those of eight steps from a position, with one bit for each end.
  HARROW_INLINE void add_each(std::uint32_t /*at*/, std::uint32_t flags) {
    count += count_bits(flags);
  }
};

class DfaRun : DfaReader {
 public:
  /// A search can read far past its match. A row that is read more often than this goes to the
  /// backtracker, which remembers what failed and so stays linear.
  static constexpr std::int64_t kMostReadings = 16;

  using DfaReader::DfaReader;

  HARROW_INLINE Progress begin() const { return {0, dfa_.first_state, kUnset}; }
  HARROW_INLINE std::int64_t budget() const {
    return kMostReadings * (std::int64_t{text_.size} + 1);
  }

  /// Goes on until it reaches `limit`, where the row's edge counts as one more position.
  ///
  /// Both inner loops are flat, so a warp's threads stay together however their matches fall, and
  /// they take their rows' edges together too.
  template <class Sink>
  HARROW_INLINE Progress advance(Progress progress, std::uint32_t limit, std::int64_t& budget,
                                 Sink sink) const {
    const std::uint32_t plain_end = std::min(limit, closing_);
    const std::uint32_t& at = progress.at;
    while (at < limit) {
      while (at < plain_end) {
        const std::uint32_t flags = step_window(progress, std::min(plain_end - at, 8U), sink);
        react(progress, flags, budget, sink);
      }
      while (at < limit && at >= plain_end) {
        const std::uint32_t flags = step(progress, read_after(at), sink);
        react(progress, flags, budget, sink);
      }
    }
    return progress;
  }

 private:
  /// Steps only note what they meet, since a dead state stays dead. They return their last flags.
  template <class Sink>
  HARROW_INLINE std::uint32_t step(Progress& progress, Read read, Sink& sink) const {
    const std::uint32_t next = entry(progress.state, read.column);
    progress.state = state_of(next);
    if constexpr (Sink::kWantsEnds) {
      if ((next & DenseDfa::kMatched) != 0) progress.matched_at = progress.at;
      if ((next & DenseDfa::kRestarted) != 0) {
        progress.matched_at = kUnset;
        if (!sink.is_full()) sink.add(progress.at);
      }
    }
    progress.at += read.length;
    return next;
  }

  template <class Sink>
  HARROW_INLINE std::uint32_t step_window(Progress& progress, std::uint32_t length,
                                          Sink& sink) const {
    const Columns columns = read_window(text_.window(progress.at) & ~padding(length), length);
    if (columns.length == 0) return step_characters(progress, progress.at + length, sink);
    const std::uint32_t flags = step_eight<Direction::kForward>(progress.state, columns);
    if constexpr (Sink::kWantsEnds) {
      const std::uint32_t matches = flags & DenseDfa::kMatched * kEachStep;
      const std::uint32_t restarts = flags & DenseDfa::kRestarted * kEachStep;
      // Of the two, the greater has the later step.
      if (matches > restarts)
        progress.matched_at = progress.at + highest_bit(matches) / DenseDfa::kFlagBits;
      if (matches < restarts) progress.matched_at = kUnset;
      sink.add_each(progress.at, restarts);
    }
    progress.at += columns.length;
    return flags >> 7 * DenseDfa::kFlagBits;
  }

  template <class Sink>
  HARROW_INLINE std::uint32_t step_characters(Progress& progress, std::uint32_t end,
                                              Sink& sink) const {
    std::uint32_t flags = 0;
    HARROW_KEEP_LOOP
    while (progress.at < end) flags = step(progress, read_after(progress.at), sink);
    return flags;
  }

  template <class Sink>
  HARROW_INLINE void react(Progress& progress, std::uint32_t flags, std::int64_t& budget,
                           Sink& sink) const {
    if ((flags & DenseDfa::kDead) == 0 && !sink.is_full()) return;
    const Progress dead = progress;
    progress = {Progress::kFinished, 0, 0};
    if constexpr (Sink::kWantsEnds) {
      if (sink.is_full() || dead.matched_at == kUnset) return;
      std::uint32_t end = dead.matched_at;
      // Only a wrong guess at a piece's start could go back past the row's.
      HARROW_KEEP_LOOP
      for (std::uint32_t left = age(dead.state); left > 0 && end > 0; --left)
        end -= character_before(text_, end).length;
      sink.add(end);
      if (sink.is_full()) return;
      // Steps go on to their window's end, which is not the pattern's doing.
      if (dead.at - end > 8) budget -= dead.at - end - 8;
      progress = budget < 0 ? Progress{Progress::kGaveUp, 0, 0}
                            : Progress{end, state_of(sequel(dead.state)), kUnset};
    } else if ((flags & DenseDfa::kMatched) != 0) {
      sink.add(dead.at);
    }
  }
};

}  // namespace harrow::regex::cuda
