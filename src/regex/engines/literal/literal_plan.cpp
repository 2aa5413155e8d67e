#include "regex/engines/literal/literal_plan.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <string>

namespace harrow::regex {
namespace {

using Offsets = std::array<std::uint32_t, 3>;

/// Past its end, a literal accepts any byte.
ByteTest test_at(const Literal& literal, std::size_t at) {
  return at < literal.size() ? literal[at] : ByteTest{};
}

double frequency_at(const Literal& literal, std::size_t anchor, const Offsets& offsets) {
  double frequency = 1;
  for (const std::uint32_t offset : offsets) {
    if (anchor + offset < literal.size()) frequency *= literal[anchor + offset].frequency();
  }
  return frequency;
}

using Sample = std::span<const std::uint8_t>;

/// The share of the sample's positions that pass the probes.
double share_in(Sample sample, const Literal& literal, std::size_t anchor, const Offsets& offsets) {
  const std::size_t reach = std::ranges::max(offsets);
  if (sample.size() <= reach) return 0;
  const ByteTest a = test_at(literal, anchor + offsets[0]);
  const ByteTest b = test_at(literal, anchor + offsets[1]);
  const ByteTest c = test_at(literal, anchor + offsets[2]);
  const std::uint8_t* at[] = {&sample[offsets[0]], &sample[offsets[1]], &sample[offsets[2]]};
  std::uint32_t hits = 0;
  for (std::size_t i = 0; i < sample.size() - reach; ++i) {
    const std::uint8_t differences = ((at[0][i] & a.mask) ^ a.value) |
                                     ((at[1][i] & b.mask) ^ b.value) |
                                     ((at[2][i] & c.mask) ^ c.value);
    hits += differences == 0 ? 1 : 0;
  }
  return static_cast<double>(hits) / static_cast<double>(sample.size());
}

struct Anchor {
  std::uint32_t place = 0;
  double frequency = 0;
  double share_in_sample = 0;
};

Anchor best_anchor(const Literal& literal, const Offsets& offsets, Sample sample) {
  Anchor best{.frequency = 2};
  for (std::uint32_t i = 0; i < literal.size(); ++i) {
    Anchor anchor{i, frequency_at(literal, i, offsets)};
    if (anchor.frequency >= best.frequency + best.share_in_sample) continue;
    anchor.share_in_sample = share_in(sample, literal, i, offsets);
    if (anchor.frequency + anchor.share_in_sample < best.frequency + best.share_in_sample)
      best = anchor;
  }
  return best;
}

Needle make_needle(const Literal& literal, std::uint32_t anchor, bool proves_match) {
  Needle needle{.length = static_cast<std::uint32_t>(literal.size()),
                .anchor = anchor,
                .proves_match = proves_match};
  for (std::size_t i = 0; i < literal.size(); ++i) {
    needle.masks[i / 8] |= std::uint64_t{literal[i].mask} << (i % 8 * 8);
    needle.values[i / 8] |= std::uint64_t{literal[i].value} << (i % 8 * 8);
  }
  return needle;
}

void add_needle(LiteralPlan& plan, std::size_t bucket, const Literal& literal, std::uint32_t anchor,
                bool proves_match) {
  plan.buckets[bucket].push_back(make_needle(literal, anchor, proves_match));
  ++plan.needle_count;
  for (Probe& probe : plan.probes) {
    probe.test = test_at(literal, anchor + probe.offset);
    for (unsigned nibble = 0; nibble < 16; ++nibble) {
      if (probe.test.accepts((probe.test.value & 0xF0) | nibble)) {
        probe.low_buckets[nibble] |= 1U << bucket;
      }
      if (probe.test.accepts((probe.test.value & 0x0F) | nibble << 4)) {
        probe.high_buckets[nibble] |= 1U << bucket;
      }
    }
  }
}

/// The share of positions that pass the probes for one bucket, whose needles' nibbles mix.
double bucket_hit_rate(const LiteralPlan& plan, std::size_t bucket, std::size_t probe_count) {
  double rate = 1;
  for (const Probe& probe : std::span(plan.probes).first(probe_count)) {
    double share = 0;
    for (unsigned high = 0; high < 16; ++high) {
      if ((probe.high_buckets[high] >> bucket & 1) == 0) continue;
      for (unsigned low = 0; low < 16; ++low) {
        if ((probe.low_buckets[low] >> bucket & 1) == 0) continue;
        share += ByteTest{0xFF, static_cast<std::uint8_t>(high << 4 | low)}.frequency();
      }
    }
    rate *= std::min(share, 1.0);
  }
  return rate;
}

/// A single literal is probed at its rarest bytes, wherever they are.
LiteralPlan plan_one(const LiteralSet& set, Sample sample) {
  const Literal& literal = set.literals[0];
  std::vector<std::uint32_t> places(literal.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {},
                    [&](std::uint32_t i) { return std::pair(literal[i].frequency(), i); });
  if (!sample.empty() && places.size() > 3) {
    // Each probe in turn gives way to the byte that best tells the sample from the literal.
    for (std::size_t probe = 3; probe-- > 0;) {
      const auto share_with = [&](std::uint32_t place) {
        Offsets offsets{places[0], places[1], places[2]};
        offsets[probe] = place;
        return share_in(sample, literal, 0, offsets);
      };
      const auto best = std::ranges::min_element(places.begin() + 3, places.end(), {}, share_with);
      if (share_with(*best) < share_with(places[probe])) std::swap(*best, places[probe]);
    }
  }
  if (places.size() > 3) places.erase(places.begin() + 3, places.end());
  std::ranges::sort(places);
  LiteralPlan plan;
  for (std::size_t i = 0; i < places.size(); ++i) plan.probes[i].offset = places[i] - places[0];
  add_needle(plan, 0, literal, places[0], set.exact);
  plan.hit_rate = bucket_hit_rate(plan, 0, places.size());
  return plan;
}

std::optional<Probe> find_shared_probe(const LiteralPlan& plan) {
  constexpr double kMostFrequent = 0.004;
  const auto is_shared = [&](const Probe& probe) {
    return probe.test.frequency() <= kMostFrequent &&
           std::ranges::all_of(plan.buckets | std::views::join, [&](const Needle& needle) {
             const std::uint32_t place = needle.anchor + probe.offset;
             return place < needle.length && needle.test(place) == probe.test;
           });
  };
  const auto* shared = std::ranges::find_if(plan.probes, is_shared);
  return shared != plan.probes.end() ? std::optional(*shared) : std::nullopt;
}

/// Several literals share the distances between the probes, and each slides to its rarest place.
LiteralPlan plan_many(const LiteralSet& set, const Offsets& offsets, Sample sample) {
  LiteralPlan plan;
  for (std::size_t i = 0; i < offsets.size(); ++i) plan.probes[i].offset = offsets[i];
  // Neighbours in this order share a bucket, since like bytes mix into few false combinations.
  std::vector<std::pair<Literal, const Literal*>> by_probed_bytes;
  for (const Literal& literal : set.literals) {
    const Anchor anchor = best_anchor(literal, offsets, sample);
    plan.hit_rate += anchor.share_in_sample;
    const Literal probed(literal.begin() + anchor.place, literal.end());
    by_probed_bytes.emplace_back(probed, &literal);
  }
  std::ranges::sort(by_probed_bytes);
  const std::size_t buckets = LiteralPlan::kBuckets - (set.odd_characters.empty() ? 0 : 1);
  for (std::size_t i = 0; i < by_probed_bytes.size(); ++i) {
    const auto& [probed, literal] = by_probed_bytes[i];
    add_needle(plan, i * buckets / by_probed_bytes.size(), *literal,
               literal->size() - probed.size(), set.exact);
  }
  for (std::size_t i = 0; i < buckets; ++i) plan.hit_rate += bucket_hit_rate(plan, i, 3);

  for (const CharRange range : set.odd_characters.ranges()) {
    for (char32_t point = range.first; point <= range.last; ++point) {
      std::string bytes;
      append_utf8(bytes, point);
      Literal literal;
      for (const char byte : bytes) literal.push_back({0xFF, static_cast<std::uint8_t>(byte)});
      add_needle(plan, buckets, literal, 0, false);
      plan.buckets[buckets].back().is_odd_character = true;
    }
  }
  return plan;
}

LiteralPlan plan_probes(const LiteralSet& set, Sample sample) {
  if (set.literals.size() == 1 && set.odd_characters.empty()) return plan_one(set, sample);
  // In other scripts, only every second or third byte tells characters apart.
  constexpr Offsets kSpacings[] = {{0, 1, 3}, {0, 2, 4}, {0, 3, 6}};
  LiteralPlan best = plan_many(set, {0, 1, 2}, sample);
  for (const Offsets& offsets : kSpacings) {
    LiteralPlan other = plan_many(set, offsets, sample);
    if (other.hit_rate < best.hit_rate) best = std::move(other);
  }
  best.shared_probe = find_shared_probe(best);
  return best;
}

LiteralPlan plan_for(LiteralSet set, Sample sample) {
  LiteralPlan plan = plan_probes(set, sample);
  plan.literal_count = set.literals.size();
  plan.exact = set.exact;
  plan.set = std::move(set);
  return plan;
}

}  // namespace

Expected<LiteralPlan> build_literal_plan(const Node& root, const ClassTable& classes) {
  std::optional<LiteralSet> set = find_required_literals(root, classes);
  if (!set) return Refusal{"no short list of literals is in every match"};
  return plan_for(*std::move(set), {});
}

LiteralPlan fit_probes(const LiteralPlan& plan, Sample sample) {
  return plan_for(plan.set, sample);
}

}  // namespace harrow::regex
