// At each choice a lane takes the first option that its guard admits. Options that a guard rules
// out cannot match, so a lane that reaches the end has the backtracker's answer. A lane that fails
// has no match, unless it is undecided: it passed an option that it did not rule out. It comes back
// only from within an arm in which it met no doubt, since that rules the arm out.
#include "regex/engines/steps/first_path.hpp"

#include <bit>
#include <cstring>

#include "regex/engines/steps/plain_look.hpp"
#include "regex/simd/bit_search.hpp"
#include "regex/simd/prefetcher.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/steps/first_path.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t kFailed = UINT32_MAX;

/// At least `kByteLanes` if there is none.
HWY_INLINE std::uint32_t first_lane(std::uint64_t lanes) {
  return static_cast<std::uint32_t>(std::countr_zero(lanes)) / kBitsPerLane;
}

class PrefixEnds {
 public:
  HWY_INLINE explicit PrefixEnds(const FirstSet& guard)
      : distance_((std::bit_width(guard.prefix_mask | 1) - 1) / 8),
        first_(splat(static_cast<std::uint8_t>(guard.prefix))),
        last_(splat(static_cast<std::uint8_t>(guard.prefix >> 8 * distance_))) {}

  HWY_INLINE std::uint64_t places_in(const std::uint8_t* at) const {
    return lanes_of(
        hn::And(hn::Eq(load_bytes(at), first_), hn::Eq(load_bytes(at + distance_), last_)));
  }

 private:
  std::size_t distance_;
  Bytes first_;
  Bytes last_;
};

class Scanner {
 public:
  HWY_INLINE Scanner(const columns::Batch& batch, const StopBytes& stops)
      : text_(batch.text),
        ahead_(batch.bytes()),
        table_(stops.table.entries),
        flip_(stops.is_inverted ? ~std::uint64_t{0} >> (64 - kBitsPerLane * kByteLanes) : 0) {}

  /// The first stop in `[at, limit)`, or `limit`.
  HWY_INLINE std::uint32_t next(std::uint32_t at, std::uint32_t limit) const {
    while (true) {
      prefetch(text_, at + ahead_);  // the same place in the next batch
      const std::uint64_t stops = stops_from(at);
      if (stops != 0 || at + kByteLanes >= limit) [[likely]] {
        return std::min<std::uint32_t>(at + first_lane(stops), limit);
      }
      at += kByteLanes;
    }
  }

  /// Likewise, but it also stops where the first and last bytes of a guard's prefix are.
  HWY_INLINE std::uint32_t next(const PrefixEnds& prefix, std::uint32_t at,
                                std::uint32_t limit) const {
    for (;; at += kByteLanes) {
      prefetch(text_, at + ahead_);
      const std::uint64_t stops = stops_from(at) | prefix.places_in(text_ + at);
      if (stops != 0 || at + kByteLanes >= limit) {
        return std::min<std::uint32_t>(at + first_lane(stops), limit);
      }
    }
  }

  /// The last stop in `[first, limit)`, or `kFailed`.
  HWY_INLINE std::uint32_t last(std::uint32_t first, std::uint32_t limit) const {
    while (limit > first) {
      const std::uint32_t count = std::min<std::uint32_t>(limit - first, kByteLanes);
      const std::uint64_t stops = stops_from(limit - count) << (64 - kBitsPerLane * count);
      if (stops != 0) return limit - 1 - std::countl_zero(stops) / kBitsPerLane;
      limit -= count;
    }
    return kFailed;
  }

 private:
  HWY_INLINE std::uint64_t stops_from(std::uint32_t at) const {
    return lanes_of(Nibbles(load_bytes(text_ + at)).are_in(table_)) ^ flip_;
  }

  const std::uint8_t* text_;
  std::size_t ahead_;
  Lookup table_;
  std::uint64_t flip_;
};

/// `move` returns a lane's new position, or `kFailed`. Returns the lanes that did not fail.
template <class Move>
HWY_INLINE Lanes move_lanes(Lanes lanes, Move move) {
  std::size_t next = 0;
  // Most steps fail no lane, and then only positions need to be written.
  for (; next < lanes.size(); ++next) {
    const std::uint32_t at = move(lanes[next].at, lanes[next]);
    if (at == kFailed) break;
    lanes[next].at = at;
  }
  std::size_t kept = next;
  while (++next < lanes.size()) {
    const std::uint32_t at = move(lanes[next].at, lanes[next]);
    lanes[kept] = lanes[next];
    lanes[kept].at = at;
    kept += at != kFailed ? 1 : 0;
  }
  return lanes.first(kept);
}

class Follower {
 public:
  explicit Follower(const FirstPathRun& run) : run_(run), text_(run.batch.text) {}

  Lanes follow(const Steps& steps, Lanes lanes) const {
    for (const Step& step : steps) {
      if (lanes.empty()) break;
      switch (step.kind) {
        case Step::Kind::kLiteral: lanes = literal(step.bytes, lanes); break;
        case Step::Kind::kRun: lanes = class_run(step, lanes); break;
        case Step::Kind::kAssertion: lanes = assertion(step.assertion, lanes); break;
        case Step::Kind::kSave: save_positions(lanes, step.slot, 0, run_.table); break;
        case Step::Kind::kBranch: lanes = branch(step, lanes); break;
        case Step::Kind::kPeek:
        case Step::Kind::kLookaround: lanes = look(step, lanes); break;
        case Step::Kind::kAtomic: lanes = follow(step.arms[0].steps, lanes); break;
        case Step::Kind::kLoop: lanes = loop(step, lanes);
      }
    }
    return lanes;
  }

  /// Up to the first position that `guard` admits, over members of `set`, or anything if it is
  /// null.
  Lanes up_to(const FirstSet guard, const StopBytes& stops, const CharClass* set,
              Lanes lanes) const {
    const std::uint8_t* text = text_;
    const Scanner scanner(run_.batch, stops);
    const PrefixEnds prefix(guard);
    return doubt(move_lanes(lanes, [&](std::uint32_t at, const Lane& lane) HWY_ATTR {
      while (true) {
        at = guard.is_long() ? scanner.next(prefix, at, lane.end) : scanner.next(at, lane.end);
        if (guard.admits(text, at, lane.end)) return at;
        if (at == lane.end) return kFailed;
        const Character next = decode(text + at, text + lane.end);
        if (set != nullptr && !set->contains(next.point)) return kFailed;
        at += next.length;
        if (next.length > 1) run_.decoded_characters += 2;  // and a scan for each
      }
    }));
  }

 private:
  Lanes doubt(Lanes lanes) const {
    std::uint8_t* undecided = run_.undecided;
    for (const Lane& lane : lanes) undecided[lane.id] = 1;
    return lanes;
  }

  Lanes literal(std::string_view bytes, Lanes lanes) const {
    for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(bytes.size(), 8))) {
      const std::uint32_t length = std::min<std::size_t>(bytes.size(), 8);
      const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * length);
      std::uint64_t expected = 0;
      std::memcpy(&expected, bytes.data(), length);
      lanes = move_lanes(lanes, [=, text = text_](std::uint32_t at, const Lane& lane) HWY_ATTR {
        const bool equal = (load_unaligned<std::uint64_t>(text + at) & mask) == expected;
        return (equal & (at + length <= lane.end)) ? at + length : kFailed;
      });
    }
    return lanes;
  }

  Lanes assertion(Assertion kind, Lanes lanes) const {
    const std::uint32_t* offsets = run_.batch.offsets;
    const bool holds_at_end = kind == Assertion::kTextEnd || kind == Assertion::kLastLineEnd ||
                              kind == Assertion::kLineEnd;
    return move_lanes(lanes, [&](std::uint32_t at, const Lane& lane) HWY_ATTR {
      if (kind == Assertion::kTextStart) return at == offsets[lane.row] ? at : kFailed;
      const bool passes = (holds_at_end && at == lane.end) ||
                          holds_at(kind, run_.syntax.semantics.newlines, run_.syntax.semantics.word,
                                   text_ + offsets[lane.row], text_ + at, text_ + lane.end);
      return passes ? at : kFailed;
    });
  }

  Lanes look(const Step& step, Lanes lanes) const {
    const bool is_peek = step.kind == Step::Kind::kPeek;
    const AsciiBits members = is_peek ? run_.syntax.classes[step.set].ascii() : AsciiBits{};
    const Look way = step.look;
    return move_lanes(lanes, [&](std::uint32_t at, const Lane& lane) HWY_ATTR {
      const std::uint32_t begin = run_.batch.offsets[lane.row];
      if (is_peek) {
        if (at == (way.is_behind ? begin : lane.end)) return way.is_negated ? at : kFailed;
        const std::uint8_t byte = text_[way.is_behind ? at - 1 : at];
        if (byte < 0x80) return has_bit(members.data(), byte) != way.is_negated ? at : kFailed;
      }
      return plain_look_holds(step, run_.syntax.classes, {text_ + begin, lane.end - begin},
                              at - begin)
                 ? at
                 : kFailed;
    });
  }

  /// Goes on character by character. `taken` counts them.
  std::uint32_t take_characters(const CharClass& set, std::uint32_t at, std::uint32_t end,
                                std::uint32_t most, std::uint32_t& taken) const {
    std::uint32_t count = 0;
    for (const std::uint32_t room = most - taken; at < end && count < room; ++count) {
      const std::uint8_t* bytes = text_ + at;
      const Character next = decode_bytes([bytes](std::uint32_t i) { return bytes[i]; }, end - at);
      if (!set.contains(next.point)) break;
      at += next.length;
    }
    taken += count;
    run_.decoded_characters += count;
    return at;
  }

  /// Calls `use` with a function from a position and its row's end to the end of the longest run
  /// there, or `kFailed` if that has fewer than `least` characters.
  template <class Use>
  HWY_INLINE Lanes with_longest(const Step& step, std::uint32_t least, std::uint32_t most,
                                Use use) const {
    const CharClass& set = run_.syntax.classes[step.set];
    // Where characters are counted, bytes stand for them only up to the first non-ASCII one.
    const bool skips_high = set.has_all_non_ascii() && least <= 1 && most == kUnbounded;
    const bool decodes = !skips_high && !set.set().is_ascii();
    const std::uint8_t* text = text_;
    const Scanner scanner(run_.batch, skips_high ? step.ascii_outside : step.outside_or_non_ascii);
    return use([&, least, most, decodes, text](std::uint32_t at, std::uint32_t end) HWY_ATTR {
      std::uint32_t stop = scanner.next(at, at + std::min(most, end - at));
      std::uint32_t taken = stop - at;
      if (decodes && text[stop] >= 0x80) [[unlikely]] {
        stop = take_characters(set, stop, end, most, taken);
      }
      return taken >= least ? stop : kFailed;
    });
  }

  Lanes longest(const Step& step, std::uint32_t least, std::uint32_t most, Lanes lanes) const {
    return with_longest(step, least, most, [&](auto run_end) HWY_ATTR {
      return move_lanes(lanes, [&](std::uint32_t at, const Lane& lane)
                                   HWY_ATTR { return run_end(at, lane.end); });
    });
  }

  Lanes up_to_last(const Step& step, std::uint32_t most, Lanes lanes) const {
    const std::uint8_t* text = text_;
    const FirstSet guard = step.follow;
    const Scanner candidates(run_.batch, step.follow_stops);
    std::uint8_t* undecided = run_.undecided;
    return with_longest(step, 0, most, [&](auto run_end) HWY_ATTR {
      return move_lanes(lanes, [&](std::uint32_t first, const Lane& lane) HWY_ATTR {
        std::uint32_t at = run_end(first, lane.end);
        while (at != kFailed && !(guard.admits(text, at, lane.end) &&
                                  is_boundary(text + first, text + at, text + lane.end))) {
          at = candidates.last(first, at);
        }
        undecided[lane.id] |= at != first && at != kFailed ? 1 : 0;
        return at;
      });
    });
  }

  Lanes up_to_within(const Step& step, std::uint32_t most, Lanes lanes) const {
    const CharClass& set = run_.syntax.classes[step.set];
    return doubt(move_lanes(lanes, [&](std::uint32_t at, const Lane& lane) HWY_ATTR {
      for (std::uint32_t taken = 0; !step.follow.admits(text_, at, lane.end);) {
        const std::uint32_t before = at;
        at = take_characters(set, at, lane.end, std::min(taken + 1, most), taken);
        if (at == before) return kFailed;
      }
      return at;
    }));
  }

  Lanes class_run(const Step& step, Lanes lanes) const {
    if (step.possessive) return longest(step, step.min, step.max, lanes);
    if (step.min > 0) lanes = longest(step, step.min, step.min, lanes);
    const std::uint32_t most = step.max == kUnbounded ? kUnbounded : step.max - step.min;
    if (step.greed == Greed::kGreedy) return up_to_last(step, most, lanes);
    if (most != kUnbounded) return up_to_within(step, most, lanes);
    return up_to(step.follow, step.outside_or_follow, &run_.syntax.classes[step.set], lanes);
  }

  HWY_INLINE std::size_t admit(const Arm& arm, Lanes lanes) const {
    const std::uint8_t* text = text_;
    return partition_lanes(lanes, run_.scratch,
                           [text, guard = arm.guard](const Lane& lane)
                               HWY_ATTR { return guard.admits(text, lane.at, lane.end); });
  }

  HWY_INLINE std::size_t choose(const Arm& arm, Lanes lanes) const {
    const std::size_t taken = admit(arm, lanes);
    const std::uint8_t* text = text_;
    std::uint8_t* undecided = run_.undecided;
    const FirstSet later = arm.later_arms;
    for (const Lane& lane : lanes.first(taken)) {
      undecided[lane.id] |= static_cast<std::uint8_t>(later.admits(text, lane.at, lane.end));
    }
    return taken;
  }

  /// Stacks the lanes that a later arm admits, and clears their doubt. Returns their number.
  std::size_t stack_entries(const Arm& arm, Lanes lanes) const {
    const std::uint8_t* text = text_;
    std::uint8_t* undecided = run_.undecided;
    const FirstSet later = arm.later_arms;
    ArmEntry* entries = run_.entries.extend(lanes.size());
    std::size_t count = 0;
    for (const Lane lane : lanes) {
      entries[count] = {lane, undecided[lane.id]};
      count += later.admits(text, lane.at, lane.end) ? 1 : 0;
    }
    for (const ArmEntry& entry : std::span(entries, count)) undecided[entry.lane.id] = 0;
    run_.entries.resize(run_.entries.size() - lanes.size() + count);
    return count;
  }

  struct Tried {
    Lanes passed;  // at the front of the lanes
    Lanes undone;  // at their back
  };

  Tried try_arm(const Step& branch, const Arm& arm, Lanes lanes) const {
    const std::size_t count = stack_entries(arm, lanes);
    Lanes passed = follow(arm.steps, lanes);
    if (count == 0) return {passed, {}};
    passed = move_lanes(passed,
                        [text = text_, guard = branch.follow](std::uint32_t at, const Lane& lane)
                            HWY_ATTR { return guard.admits(text, at, lane.end) ? at : kFailed; });
    constexpr std::uint8_t kPassed = 2;
    std::uint8_t* undecided = run_.undecided;
    for (const Lane& lane : passed) undecided[lane.id] |= kPassed;
    Lane* undone = run_.scratch;
    const std::size_t kept = run_.entries.size() - count;
    for (const ArmEntry entry : run_.entries.span().subspan(kept)) {
      const bool is_ruled_out = undecided[entry.lane.id] == 0;
      undecided[entry.lane.id] = is_ruled_out ? entry.undecided : 1;
      *undone = entry.lane;
      undone += is_ruled_out ? 1 : 0;
    }
    for (const Lane& lane : passed) undecided[lane.id] &= ~kPassed;
    run_.entries.resize(kept);
    const Tried tried{passed, lanes.last(undone - run_.scratch)};
    std::copy(run_.scratch, undone, tried.undone.data());
    for (const std::uint32_t group : arm.groups) {
      const std::uint32_t column = run_.table.column_of(group);
      if (column == MatchTable::kNoColumn) continue;
      const SpanView spans = run_.table.spans(column);
      for (const Lane& lane : tried.undone) spans[lane.id] = Span{kUnset, kUnset};
    }
    return tried;
  }

  /// Appends `survivors`, which lie at or after `to`.
  static Lane* gather(Lanes survivors, Lane* to) {
    std::memmove(to, survivors.data(), survivors.size_bytes());
    return to + survivors.size();
  }

  Lanes branch(const Step& step, Lanes lanes) const {
    Lane* const first = lanes.data();
    Lane* done = first;
    for (const Arm& arm : step.arms) {
      if (lanes.empty()) break;
      const bool is_last = &arm == &step.arms.back();
      if (arm.may_be_undone && !is_last) {
        const std::size_t taken = admit(arm, lanes);
        const Tried tried = try_arm(step, arm, lanes.first(taken));
        done = gather(tried.passed, done);
        lanes = lanes.subspan(taken - tried.undone.size());
      } else {
        const std::size_t taken = is_last ? lanes.size() : choose(arm, lanes);
        done = gather(follow(arm.steps, lanes.first(taken)), done);
        lanes = lanes.subspan(taken);
      }
    }
    return {first, done};
  }

  Lanes loop(const Step& step, Lanes lanes) const {
    Lane* const first = lanes.data();
    Lane* done = first;
    while (!lanes.empty()) {
      std::size_t leaving = choose(step.arms[0], lanes);
      if (step.greed == Greed::kGreedy) {
        std::ranges::rotate(lanes, lanes.begin() + leaving);
        leaving = lanes.size() - leaving;
      }
      done += leaving;
      lanes = follow(step.arms[step.body_index()].steps, lanes.subspan(leaving));
    }
    return {first, done};
  }

  const FirstPathRun& run_;
  const std::uint8_t* text_;
};

std::size_t follow_first_path_kernel(const FirstPathRun& run, Lanes lanes) {
  const Follower follower(run);
  if (!run.anchored) lanes = follower.up_to(run.plan.start, run.plan.start_stops, nullptr, lanes);
  save_positions(lanes, 0, 0, run.table);
  lanes = follower.follow(run.plan.steps, lanes);
  save_positions(lanes, 1, 0, run.table);
  return lanes.size();
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(follow_first_path_kernel);

std::size_t follow_first_path(const FirstPathRun& run, Lanes lanes) {
  return HWY_DYNAMIC_DISPATCH(follow_first_path_kernel)(run, lanes);
}

}  // namespace harrow::regex
#endif
