#include "regex/simd/probe_scan.hpp"

#include "regex/simd/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regex/simd/probe_scan.cpp"
#include <hwy/foreach_target.h>

#include "regex/simd/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace harrow::regex::HWY_NAMESPACE {
namespace {

template <class Test>
HWY_INLINE std::size_t scan_blocks(const std::uint8_t* text, std::size_t size, BlockHits* hits,
                                   Test test) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < size; at += 64) {
    prefetch_near(text, at + kScanAhead);
    const std::uint64_t bits = test_block(text + at, test);
    hits[count] = {bits, at};
    count += bits != 0 ? 1 : 0;
  }
  return count;
}

std::size_t scan_for_one(const LiteralPlan& plan, const std::uint8_t* text, std::size_t size,
                         BlockHits* hits) {
  struct VectorProbe {
    std::size_t offset;
    Bytes mask;
    Bytes value;
  } probes[3];
  for (std::size_t i = 0; i < 3; ++i) {
    const Probe& probe = plan.probes[i];
    probes[i] = {probe.offset, splat(probe.test.mask), splat(probe.test.value)};
  }
  return scan_blocks(text, size, hits, [&](const std::uint8_t* at) HWY_ATTR {
    Bytes differences = splat(0);
    for (const auto& [offset, mask, value] : probes) {
      differences = hn::Or(differences, hn::Xor(hn::And(load_bytes(at + offset), mask), value));
    }
    return hn::Eq(differences, splat(0));
  });
}

std::size_t scan_for_many(const LiteralPlan& plan, const std::uint8_t* text, std::size_t size,
                          BlockHits* hits) {
  struct VectorProbe {
    std::size_t offset;
    Lookup low;
    Lookup high;
  } probes[3];
  for (std::size_t i = 0; i < 3; ++i) {
    const Probe& probe = plan.probes[i];
    probes[i] = {probe.offset, Lookup(probe.low_buckets), Lookup(probe.high_buckets)};
  }
  return scan_blocks(text, size, hits, [&](const std::uint8_t* at) HWY_ATTR {
    Bytes buckets = splat(0xFF);
    for (const auto& [offset, low, high] : probes) {
      const Bytes bytes = load_bytes(at + offset);
      buckets = hn::And(buckets, low(hn::And(bytes, splat(15))));
      buckets = hn::And(buckets, high(hn::ShiftRight<4>(bytes)));
    }
    return hn::Not(hn::Eq(buckets, splat(0)));
  });
}

}  // namespace
}  // namespace harrow::regex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace harrow::regex {

HWY_EXPORT(scan_for_one);
HWY_EXPORT(scan_for_many);

std::size_t scan_probes(const LiteralPlan& plan, const std::uint8_t* text, std::size_t size,
                        BlockHits* hits) {
  if (plan.needle_count == 1) return HWY_DYNAMIC_DISPATCH(scan_for_one)(plan, text, size, hits);
  return HWY_DYNAMIC_DISPATCH(scan_for_many)(plan, text, size, hits);
}

}  // namespace harrow::regex
#endif
