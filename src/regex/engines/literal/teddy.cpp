// Each load that waits for memory holds a place in the processor's queue, and one across two lines
// holds two. A test with three such loads a line reads at two thirds of the memory's speed. So the
// text is first screened for a single literal, or a byte that all share, with a cheaper test, whose
// first load is aligned, and only the groups of blocks that pass get the full one, from the cache.
#include "regex/engines/literal/teddy.hpp"

#include <algorithm>

#include "regex/simd/prefetcher.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/engines/literal/teddy.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/shufti-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

using Text = std::span<const std::uint8_t>;
constexpr std::size_t kGroupBytes = Teddy::kGroupBytes;

class ByteProbe {
 public:
  HWY_INLINE ByteProbe(std::size_t offset, ByteTest test)
      : offset_(offset), mask_(splat(test.mask)), value_(splat(test.value)) {}
  HWY_INLINE explicit ByteProbe(const Probe& probe) : ByteProbe(probe.offset, probe.test) {}

  /// Zero where the probe passes.
  HWY_INLINE Bytes differences(const std::uint8_t* at) const {
    return hn::Xor(hn::And(load_bytes(at + offset_), mask_), value_);
  }

 private:
  std::size_t offset_;
  Bytes mask_;
  Bytes value_;
};

class BucketProbe {
 public:
  HWY_INLINE explicit BucketProbe(const Probe& probe)
      : offset_(probe.offset), low_(probe.low_buckets), high_(probe.high_buckets) {}

  HWY_INLINE Bytes buckets(const std::uint8_t* at) const {
    const Bytes bytes = load_bytes(at + offset_);
    return hn::And(low_(hn::And(bytes, splat(15))), high_(hn::ShiftRight<4>(bytes)));
  }

 private:
  std::size_t offset_;
  Lookup low_;
  Lookup high_;
};

/// Lists the starts of the groups in which `differences` has a zero. The first and the last, which
/// are shorter, are listed unseen.
template <class Differences>
HWY_INLINE std::size_t list_groups(Text text, std::size_t aligned_offset, std::uint32_t* groups,
                                   Differences differences) {
  groups[0] = 0;
  std::size_t count = 1;
  std::size_t at = 64 - reinterpret_cast<std::uintptr_t>(text.data() + aligned_offset) % 64;
  for (; at + kGroupBytes <= text.size(); at += kGroupBytes) {
    Bytes least = splat(0xFF);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kGroupBytes; i += kByteLanes) {
      if (i % 64 == 0) prefetch_near(text.data(), at + i + kScanAhead);
      least = hn::Min(least, differences(text.data() + at + i));
    }
    groups[count] = at;
    count += lanes_of(hn::Eq(least, splat(0))) != 0 ? 1 : 0;
  }
  groups[count] = at;
  return count + 1;
}

std::size_t screen(const LiteralPlan& plan, std::size_t probe_left_out, Text text,
                   std::uint32_t* groups) {
  if (plan.needle_count == 1) {
    const Probe& aligned = plan.probes[(probe_left_out + 1) % 3];
    const ByteProbe a(aligned);
    const ByteProbe b(plan.probes[(probe_left_out + 2) % 3]);
    return list_groups(text, aligned.offset, groups, [&](const std::uint8_t* at) HWY_ATTR {
      return hn::Or(a.differences(at), b.differences(at));
    });
  }
  if (plan.shared_probe) {
    const ByteProbe shared(*plan.shared_probe);
    return list_groups(text, plan.shared_probe->offset, groups,
                       [&](const std::uint8_t* at) HWY_ATTR { return shared.differences(at); });
  }
  // The other needles are odd characters, so any byte above ASCII may begin one.
  const Needle& needle = plan.buckets[0][0];
  const auto probe = [&](std::size_t i) HWY_ATTR {
    const std::uint32_t place = needle.anchor + plan.probes[i].offset;
    return ByteProbe(plan.probes[i].offset,
                     place < needle.length ? needle.test(place) : ByteTest{});
  };
  const ByteProbe a(0, needle.test(needle.anchor));
  const ByteProbe b = probe(1);
  const ByteProbe c = probe(2);
  return list_groups(text, 0, groups, [&](const std::uint8_t* at) HWY_ATTR {
    return hn::IfThenZeroElse(is_high(load_bytes(at)),
                              hn::Or3(a.differences(at), b.differences(at), c.differences(at)));
  });
}

template <class Test>
HWY_INLINE std::size_t list_blocks(Text text, std::span<const std::uint32_t> groups,
                                   BlockHits* hits, Test test) {
  std::size_t count = 0;
  const auto add = [&](std::size_t at, std::uint64_t wanted = ~std::uint64_t{0}) HWY_ATTR {
    const std::uint64_t bits = test_block(text.data() + at, test) & wanted;
    hits[count] = {bits, at};
    count += bits != 0 ? 1 : 0;
  };
  if (groups.empty()) {
    for (std::size_t at = 0; at < text.size(); at += 64) {
      prefetch_near(text.data(), at + kScanAhead);
      add(at);
    }
    return count;
  }
  add(0, ~std::uint64_t{0} >> (-groups[1] % 64));  // up to the first aligned block
  for (const std::size_t group : groups.subspan(1)) {
    for (std::size_t at = group; at < std::min(text.size(), group + kGroupBytes); at += 64) add(at);
  }
  return count;
}

/// In the listed groups, or everywhere if there is no list.
std::size_t find_hits(const LiteralPlan& plan, Text text, std::span<const std::uint32_t> groups,
                      BlockHits* hits) {
  if (plan.needle_count == 1) {
    const ByteProbe a(plan.probes[0]);
    const ByteProbe b(plan.probes[1]);
    const ByteProbe c(plan.probes[2]);
    return list_blocks(text, groups, hits, [&](const std::uint8_t* at) HWY_ATTR {
      return hn::Eq(hn::Or3(a.differences(at), b.differences(at), c.differences(at)), splat(0));
    });
  }
  const BucketProbe a(plan.probes[0]);
  const BucketProbe b(plan.probes[1]);
  const BucketProbe c(plan.probes[2]);
  return list_blocks(text, groups, hits, [&](const std::uint8_t* at) HWY_ATTR {
    return hn::Not(hn::Eq(hn::And(hn::And(a.buckets(at), b.buckets(at)), c.buckets(at)), splat(0)));
  });
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {
namespace {

constexpr std::size_t kLeastScreenedBytes = 4096;
constexpr std::size_t kGroupsPerToleratedPass = 5;
constexpr std::size_t kLongestScreenPause = 64;

}  // namespace

HWY_EXPORT(screen);
HWY_EXPORT(find_hits);

std::span<const BlockHits> Teddy::scan(const LiteralPlan& plan,
                                       std::span<const std::uint8_t> text) {
  groups_.clear();
  if (screen_pause_ > 0) {
    --screen_pause_;
  } else if ((plan.literal_count == 1 || plan.shared_probe) && text.size() >= kLeastScreenedBytes) {
    std::uint32_t* groups = groups_.resize(text.size() / kGroupBytes + 2);
    groups_.resize(HWY_DYNAMIC_DISPATCH(screen)(plan, probe_left_out_, text, groups));
    judge_screen(groups_.size() * kGroupsPerToleratedPass <= text.size() / kGroupBytes);
  }
  BlockHits* hits = hits_.resize(text.size() / 64 + 2);
  return {hits, HWY_DYNAMIC_DISPATCH(find_hits)(plan, text, groups_.span(), hits)};
}

/// A screen that passes much is changed for another pair of probes, after a pause that grows.
void Teddy::judge_screen(bool did_well) {
  if (!did_well) probe_left_out_ = (probe_left_out_ + 1) % 3;
  screen_pause_ = did_well ? 0 : last_screen_pause_;
  last_screen_pause_ = did_well ? 0 : std::min(kLongestScreenPause, 2 * screen_pause_ + 1);
}

}  // namespace harrow::regex
#endif
