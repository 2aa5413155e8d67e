// A pattern set, with a thread for each row. The thread scans its row for the set's atoms, and
// then tries the patterns that those select with the backtracker, or the counters.
#pragma once

#include <type_traits>

#include "regex/cuda/kernels/backtrack.hpp"
#include "regex/engines/counters/counted_search.hpp"
#include "regex/matches/leftmost.hpp"
#include "regex/sets/selector.hpp"

namespace harrow::regex::cuda {

struct SetLaunch : Search {
  Selector selector;
  const CounterMachine* machines;
  std::uint32_t member_count;
  const std::uint32_t* groups;  // by column, from 1 on
  bool is_leftmost;
  bool lists_hits;
  AfterEmpty after_empty;
  bool drops_empty_after_match;
  std::uint32_t most;
  std::uint32_t* scratch;
  std::uint32_t words;  // for each thread: a bit for each atom and each pattern, then the rest
  std::uint32_t threads;
  std::uint32_t* first_row_out_of_steps;
  // Where each member's matches are counted: zeroed lists, and each row's place in them.
  std::uint32_t* member_counts;
  const std::uint64_t* count_lists;

  static constexpr std::uint32_t bit_words(std::uint32_t atoms, std::uint32_t members) {
    return (atoms + 31) / 32 + (members + 31) / 32;
  }
};

/// The counters need many registers, so a set that has none gets a kernel without them.
template <bool kCounts>
struct MatchSet : SetLaunch {
  static constexpr const char* kName = kCounts ? "match_set_counting" : "match_set";

  using Searcher = std::conditional_t<kCounts, CountedSearch<PlainText, FixedScratch>,
                                      Backtracker<PlainText, FixedScratch>>;
  using Kept = std::conditional_t<kCounts, CountedSearchState, SearchState>;

  /// For each pattern of a leftmost search: its index, and what its search keeps.
  static constexpr std::uint32_t kEntryWords = kCounts ? 9 : 6;

  HARROW_INLINE const auto& machine_of(std::uint32_t member) const {
    if constexpr (kCounts) {
      return machines[member];
    } else {
      return machines[member].backtracker;
    }
  }
  HARROW_INLINE std::uint32_t slot_words(std::uint32_t member) const {
    return 2 * machines[member].backtracker.slot_count;
  }

  /// One thread's words, which are interleaved with the other threads'.
  struct Words {
    std::uint32_t* memory;
    std::size_t thread;
    std::size_t threads;

    HARROW_INLINE std::uint32_t& operator[](std::size_t i) const {
      return memory[i * threads + thread];
    }
    HARROW_INLINE Words from(std::size_t i) const {
      return {memory + i * threads, thread, threads};
    }
    HARROW_INLINE bool has(std::uint32_t bit) const {
      return ((*this)[bit / 32] >> (bit % 32) & 1) != 0;
    }
    HARROW_INLINE void set(std::uint32_t bit) const { (*this)[bit / 32] |= 1U << (bit % 32); }
  };

  template <class Block>
  HARROW_INLINE void operator()(Block& block) const {
    const std::size_t thread = std::size_t{block.index()} * block.size() + block.thread();
    for (std::size_t i = thread; thread < threads && i < items.count; i += threads) {
      const std::uint32_t row = items[i];
      if (wanted(row) == 0 || row > *static_cast<volatile std::uint32_t*>(first_row_out_of_steps))
        continue;
      std::uint32_t count = 0;
      const MatchError error = search_row({scratch, thread, threads}, row, count);
      if (error == MatchError::kNone) settle(row, count);
      if (error == MatchError::kOutOfScratch) deferred.push(row);
      if (error == MatchError::kOutOfSteps) atomic_min(first_row_out_of_steps, row);
    }
  }

  HARROW_INLINE void select(const PlainText& text, Words atoms, Words members) const {
    for (std::uint32_t i = 0; i < bit_words(selector.atom_count, member_count); ++i) atoms[i] = 0;
    for (std::uint32_t i = 0; i < selector.unconditional_count; ++i)
      members.set(selector.unconditional[i]);
    for (std::uint32_t at = 0, state = 0; at < text.size; ++at) {
      state = selector.next(state, text[at]);
      if (state < selector.first_hit) continue;
      for (const std::uint32_t atom : selector.atoms_at(state)) {
        if (atoms.has(atom)) continue;
        atoms.set(atom);
        for (const std::uint32_t member : selector.waiting_by_atom[atom]) members.set(member);
      }
    }
  }

  HARROW_INLINE void report(const Searcher& searcher, std::uint32_t member, Span span,
                            std::uint32_t row, std::uint32_t index) const {
    if (!wants_spans()) return;
    const std::uint32_t slot = matches.first_slot(row) + index;
    record(row, slot, span);
    matches.members[slot] = member;
    record_groups(matches, searcher, groups, slot);
  }

  HARROW_INLINE MatchError search_row(Words atoms, std::uint32_t row, std::uint32_t& count) const {
    const PlainText text = rows.text(row);
    const Words members = atoms.from(bit_words(selector.atom_count, 0));
    const Words rest = members.from(bit_words(0, member_count));
    const std::uint32_t rest_words = words - bit_words(selector.atom_count, member_count);
    const std::uint32_t enough = std::min(wanted(row), most);
    select(text, atoms, members);
    std::uint32_t matching = 0;
    for (std::uint32_t word = 0; word < bit_words(0, member_count); ++word) {
      for (std::uint32_t bits = members[word]; bits != 0 && count < enough; bits &= bits - 1) {
        const std::uint32_t member = 32 * word + lowest_bit(bits);
        if (!selector.passes(member, [&](std::uint32_t atom) { return atoms.has(atom); })) continue;
        const auto& machine = machine_of(member);
        const std::uint32_t taken = (matching + 1) * kEntryWords;
        if (taken + slot_words(member) > rest_words) return MatchError::kOutOfScratch;
        const ScratchShape shape = divide_scratch(rest_words - taken, machine);
        FixedScratch own(shape, rest.from(taken).memory, rest.thread, threads);
        Searcher searcher(machine, own);
        std::uint32_t own_count = 0;
        std::uint32_t last_end = kUnset;
        const MatchError error = searcher.search(text, [&](std::uint32_t start, std::uint32_t end) {
          if (member_counts != nullptr) {
            own_count += end != last_end || !drops_empty_after_match ? 1 : 0;
            last_end = end;
            return true;
          }
          if (is_leftmost) {
            rest[matching++ * kEntryWords] = member;
          } else if (start < end || !lists_hits) {
            report(searcher, member, {start, end}, row, count++);
          }
          return lists_hits && count < enough;
        });
        if (error != MatchError::kNone) return error;
        if (member_counts != nullptr) member_counts[count_lists[row] + member] = own_count;
      }
    }
    return matching == 0 ? MatchError::kNone
                         : search_together(rest, rest_words, matching, row, count);
  }

  /// The patterns that match share the scratch evenly, and take turns with one search.
  HARROW_INLINE MatchError search_together(Words entries, std::uint32_t word_count,
                                           std::uint32_t matching, std::uint32_t row,
                                           std::uint32_t& count) const {
    const PlainText text = rows.text(row);
    const std::uint32_t share = word_count / matching - kEntryWords;
    for (std::uint32_t i = 0; i < matching; ++i) {
      const auto& machine = machine_of(entries[i * kEntryWords]);
      if (share < slot_words(entries[i * kEntryWords])) return MatchError::kOutOfScratch;
      store(entries.from(i * kEntryWords + 1), Kept::of_new_row(machine, text.size));
    }
    MatchError error = MatchError::kNone;
    std::uint32_t dropped_end = kUnset;  // only an empty match can end where the last one did
    const auto attempt = [&](std::uint32_t i, std::uint32_t start, std::uint32_t least_end) {
      const Words entry = entries.from(i * kEntryWords);
      const auto& machine = machine_of(entry[0]);
      const Machine& backtracker = machines[entry[0]].backtracker;
      if (!backtracker.may_match(backtracker.start, text, start)) return kUnset;
      const ScratchShape shape = divide_scratch(share, machine);
      FixedScratch own(shape, entries.from(matching * kEntryWords + std::size_t{i} * share).memory,
                       entries.thread, threads);
      Searcher searcher(machine, own);
      searcher.resume_row(text, load(entry.from(1)));
      const std::uint32_t end = searcher.match_at(start, least_end);
      store(entry.from(1), searcher.search_state());
      error = searcher.error();
      if (end == kUnset || end == dropped_end) return end;
      report(searcher, entry[0], {start, end}, row, count++);
      if (drops_empty_after_match) dropped_end = end;
      return end;
    };
    const std::uint32_t enough = std::min(wanted(row), most);
    const auto attempt_each = [&](std::uint32_t start, std::uint32_t least_end) {
      std::uint32_t end = kUnset;
      for (std::uint32_t i = 0; i < matching && end == kUnset && error == MatchError::kNone; ++i)
        end = attempt(i, start, least_end);
      return end;
    };
    search_leftmost(text, after_empty, attempt_each, [&](std::uint32_t start) {
      return error == MatchError::kNone && count < enough ? start : std::uint32_t{kUnset};
    });
    return error;
  }

  HARROW_INLINE static void store(Words to, const SearchState& kept) {
    to[0] = kept.steps_left;
    to[1] = kept.steps_left >> 32;
    to[2] = kept.log.base;
    to[3] = kept.log.words;
    to[4] = kept.captures;
  }
  HARROW_INLINE static void store(Words to, const CountedSearchState& kept) {
    store(to, kept.backtracker);
    to[5] = kept.place.block;
    to[6] = kept.place.line;
    to[7] = static_cast<std::uint32_t>(kept.sets);
  }
  HARROW_INLINE static Kept load(Words from) {
    const SearchState backtracker{
        std::int64_t{from[1]} << 32 | from[0], {from[2], from[3]}, from[4]};
    if constexpr (kCounts) {
      return {backtracker, {from[5], from[6]}, static_cast<CountedSearchState::Sets>(from[7])};
    } else {
      return backtracker;
    }
  }
};

struct SizeCountLists {
  static constexpr const char* kName = "size_count_lists";

  Bits is_valid;
  std::uint32_t member_count;
  std::uint32_t* sizes;

  HARROW_INLINE void operator()(std::size_t row) const {
    sizes[row] = is_valid(row) ? member_count : 0;
  }
};

struct CountMemberGroups {
  static constexpr const char* kName = "count_member_groups";

  Matches matches;
  const CounterMachine* machines;
  std::uint32_t* counts;

  HARROW_INLINE void operator()(std::size_t row) const {
    counts[row] =
        matches.is_used(row) ? machines[matches.members[row]].backtracker.slot_count / 2 - 1 : 0;
  }
};

}  // namespace harrow::regex::cuda
