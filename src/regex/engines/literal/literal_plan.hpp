#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/expected.hpp"
#include "regex/analysis/required_literals.hpp"

namespace harrow::regex {

/// A literal, ready to be compared eight bytes at a time.
struct Needle {
  std::array<std::uint64_t, kLongestLiteral / 8> masks{};
  std::array<std::uint64_t, kLongestLiteral / 8> values{};
  std::uint32_t length = 0;
  std::uint32_t anchor = 0;  // how far into the literal the first probe is
  bool proves_match = false;
  bool is_odd_character = false;  // which can be anywhere in a match

  constexpr ByteTest test(std::uint32_t at) const {
    return {static_cast<std::uint8_t>(masks[at / 8] >> (at % 8 * 8)),
            static_cast<std::uint8_t>(values[at / 8] >> (at % 8 * 8))};
  }
};

/// One of the bytes that the SIMD scan looks at for every position.
struct Probe {
  std::uint32_t offset = 0;
  ByteTest test;  // for a single needle
  // For several: the buckets that allow each low and each high nibble.
  alignas(16) std::array<std::uint8_t, 16> low_buckets{};
  alignas(16) std::array<std::uint8_t, 16> high_buckets{};
};

struct LiteralPlan {
  static constexpr std::size_t kBuckets = 8;

  std::array<Probe, 3> probes;
  std::array<std::vector<Needle>, kBuckets> buckets;
  std::size_t needle_count = 0;
  std::size_t literal_count = 0;  // needles other than odd characters
  /// A rare byte that all of several needles have under one probe, as `&` in `&[a-z]+;|&#\d+;`.
  std::optional<Probe> shared_probe;
  /// Whether a literal is a whole match, rather than a part of every match.
  bool exact = false;
  /// The expected share of positions that pass the probes.
  double hit_rate = 0;
  LiteralSet set;
};

Expected<LiteralPlan> build_literal_plan(const Node& root, const ClassTable& classes);

/// The same literals, with probes that pass less often in `sample` if there are such.
LiteralPlan fit_probes(const LiteralPlan& plan, std::span<const std::uint8_t> sample);

}  // namespace harrow::regex
