// A backtracker's match is the first of its paths that succeeds. The streams tell, for each choice,
// the positions at which it leads to success, so that path can be followed directly: take the first
// arm that does, the longest run that does, and so on. No lane ever fails or looks at the text.
#include "regex/engines/bitstreams/guided_walk.hpp"

#include "regex/simd/bit_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/bitstreams/guided_walk.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

struct Guide {
  const std::uint64_t* before_byte;
  const std::uint64_t* at_end;

  HWY_INLINE bool allows(std::uint32_t at, std::uint32_t end) const {
    return has_bit(at == end ? at_end : before_byte, at - (at == end ? 1 : 0));
  }
};

class Walker {
 public:
  Walker(const Guidance& guidance, Lane* scratch, MatchTable& table)
      : guidance_(guidance), scratch_(scratch), table_(table) {}

  void walk(const Steps& steps, Lanes lanes) const {
    std::uint32_t ahead = 0;  // steps of a fixed width are added up, not run
    for (const Step& step : steps) {
      switch (step.kind) {
        case Step::Kind::kAssertion:
        case Step::Kind::kPeek:
        case Step::Kind::kLookaround:
        case Step::Kind::kAtomic: break;  // the bit streams refuse the last
        case Step::Kind::kLiteral: ahead += step.bytes.size(); break;
        case Step::Kind::kSave: save_positions(lanes, step.slot, ahead, table_); break;
        case Step::Kind::kRun:
          if (step.min == step.max && !is_multibyte(step)) {
            ahead += step.min;
          } else {
            run(step, lanes, std::exchange(ahead, 0));
          }
          break;
        case Step::Kind::kBranch:
        case Step::Kind::kLoop:
          advance(lanes, std::exchange(ahead, 0));
          step.kind == Step::Kind::kLoop ? loop(step, lanes) : branch(step, lanes);
      }
    }
    advance(lanes, ahead);
  }

 private:
  static void advance(Lanes lanes, std::uint32_t bytes) {
    if (bytes == 0) return;
    for (Lane& lane : lanes) lane.at += bytes;
  }

  bool is_multibyte(const Step& step) const {
    return guidance_.variant.multibyte[guidance_.plan.register_of(step.set) - kFirstClass];
  }

  Guide guide_of(ChoiceId choice) const {
    const Positions positions = guidance_.program.guides[choice];
    return {guidance_.streams[positions.before_byte], guidance_.streams[positions.at_end]};
  }

  HWY_INLINE std::uint32_t skip_characters(std::uint32_t at, std::uint32_t count,
                                           std::uint32_t end) const {
    return nth_bit(guidance_.streams[kCharFirst], at, count, end);
  }

  void run(const Step& step, Lanes lanes, std::uint32_t ahead) const {
    const bool multibyte = is_multibyte(step);
    if (!step.possessive && step.greed == Greed::kLazy) {
      const std::uint64_t* exits = guide_of(step.exit).before_byte;
      for (Lane& lane : lanes) {
        const std::uint32_t least = multibyte ? skip_characters(lane.at + ahead, step.min, lane.end)
                                              : lane.at + ahead + step.min;
        lane.at = next_bit<true>(exits, least, lane.end);
      }
      return;
    }
    const std::uint64_t* members = guidance_.streams[guidance_.plan.register_of(step.set)];
    const std::uint32_t most = step.max;
    if (most == kUnbounded) {
      for (Lane& lane : lanes) lane.at = next_bit<false>(members, lane.at + ahead, lane.end);
    } else {
      const std::uint32_t most_bytes = multibyte ? 4 * std::min(most, kUnbounded / 4) : most;
      for (Lane& lane : lanes) {
        const std::uint32_t at = lane.at + ahead;
        lane.at = next_bit<false>(members, at, at + std::min(most_bytes, lane.end - at));
        if (multibyte && lane.at - at > most) lane.at = skip_characters(at, most, lane.at);
      }
    }
    if (step.possessive) return;
    const Guide exits = guide_of(step.exit);
    for (Lane& lane : lanes) {
      if (!exits.allows(lane.at, lane.end)) lane.at = previous_bit(exits.before_byte, lane.at - 1);
    }
  }

  HWY_INLINE std::size_t choose(const Arm& arm, Lanes lanes) const {
    const Guide guide = guide_of(arm.entry);
    return partition_lanes(lanes, scratch_, [guide](const Lane& lane) HWY_ATTR {
      return guide.allows(lane.at, lane.end);
    });
  }

  void branch(const Step& step, Lanes lanes) const {
    for (const Arm& arm : step.arms) {
      const std::size_t taken = &arm == &step.arms.back() ? lanes.size() : choose(arm, lanes);
      if (taken > 0) walk(arm.steps, lanes.first(taken));
      lanes = lanes.subspan(taken);
      if (lanes.empty()) return;
    }
  }

  void loop(const Step& step, Lanes lanes) const {
    while (true) {
      const std::size_t taken = choose(step.arms[0], lanes);
      lanes = step.greed == Greed::kGreedy ? lanes.first(taken) : lanes.subspan(taken);
      if (lanes.empty()) return;
      walk(step.arms[step.body_index()].steps, lanes);
    }
  }

  const Guidance& guidance_;
  Lane* scratch_;
  MatchTable& table_;
};

void walk_matches_kernel(const Guidance& guidance, Lanes lanes, Lane* scratch, MatchTable& table) {
  Walker(guidance, scratch, table).walk(guidance.plan.steps().steps, lanes);
  save_positions(lanes, 1, 0, table);
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(walk_matches_kernel);

void walk_matches(const Guidance& guidance, Lanes lanes, Lane* scratch, MatchTable& table) {
  HWY_DYNAMIC_DISPATCH(walk_matches_kernel)(guidance, lanes, scratch, table);
}

}  // namespace harrow::regex
#endif
