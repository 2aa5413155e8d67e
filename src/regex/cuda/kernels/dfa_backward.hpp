// One thread's search for the start of a match whose end is known.
#pragma once

#include "regex/cuda/kernels/dfa.hpp"

namespace harrow::regex::cuda {

class BackwardRun : DfaReader {
 public:
  using DfaReader::DfaReader;

  /// The start is at `least` or later, although a lookbehind may read what is before that.
  HARROW_INLINE std::uint32_t find_start(std::uint32_t least, std::uint32_t end) const {
    Place place{end, begin_at(end), end};
    bool is_dead = false;
    while (!is_dead && place.at > least)
      is_dead = step_window(place, std::min(place.at - least, 8U));
    if (!is_dead && !step(place)) {
      const std::uint32_t waiting = sequel(place.state);
      place.state = state_of(waiting);
      for (is_dead = (waiting & DenseDfa::kDead) != 0; !is_dead;) is_dead = step(place);
    }
    return characters_on(place.matched_at, age(place.state));
  }

 private:
  struct Place {
    std::uint32_t at;
    std::uint32_t state;
    std::uint32_t matched_at;
  };

  HARROW_INLINE std::uint32_t characters_on(std::uint32_t at, std::uint32_t count) const {
    HARROW_KEEP_LOOP
    for (; count > 0 && at < text_.size; --count) at += character_at(text_, at).length;
    return at;
  }

  HARROW_INLINE std::uint32_t begin_at(std::uint32_t end) const {
    Place place{characters_on(end, dfa_.lead)};
    place.state = state_of(entry(dfa_.first_state, read_after(place.at).column));
    HARROW_KEEP_LOOP
    while (place.at > end) step(place);
    return state_of(sequel(place.state));
  }

  /// This and the next return whether the state is dead.
  HARROW_INLINE bool step(Place& place) const {
    const Read read = read_before(place.at);
    const std::uint32_t next = entry(place.state, read.column);
    if ((next & DenseDfa::kMatched) != 0) place.matched_at = place.at;
    place.at -= read.length;
    place.state = state_of(next);
    return (next & DenseDfa::kDead) != 0;
  }

  HARROW_INLINE bool step_window(Place& place, std::uint32_t length) const {
    std::uint64_t window = text_.window(place.at - length) & ~padding(length);
    HARROW_UNROLL
    for (std::uint32_t i = 0; i < 2; ++i) {
      const bool is_cut_off = length > 1 && is_continuation(window & 0xFF);
      window >>= is_cut_off ? 8 : 0;
      length -= is_cut_off ? 1 : 0;
    }
    const std::uint32_t begin = place.at - length;
    const Columns columns = read_window(window, length);
    if (columns.length < length || place.at > closing_) {
      HARROW_KEEP_LOOP
      while (place.at > begin) {
        if (step(place)) return true;
      }
      return false;
    }
    const std::uint32_t flags = step_eight<Direction::kBackward>(place.state, columns);
    if (const std::uint32_t matches = flags & DenseDfa::kMatched * kEachStep; matches != 0) {
      const std::uint32_t first = 7 - highest_bit(matches) / DenseDfa::kFlagBits;
      const auto lead = static_cast<std::uint8_t>(window >> 8 * first);
      place.matched_at = begin + first + (lead < 0x80 ? 1 : lead < 0xE0 ? 2 : 3);
    }
    place.at = begin;
    return (flags & DenseDfa::kDead * kEachStep) != 0;
  }
};

}  // namespace harrow::regex::cuda
