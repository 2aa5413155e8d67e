#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "regex/engines/literal/literal_plan.hpp"

namespace harrow::regex {

/// The positions of a 64-byte block that pass the probes.
struct BlockHits {
  std::uint64_t bits;
  std::uint64_t position;
};

class Teddy {
 public:
  static constexpr std::size_t kGroupBytes = 256;

  /// The blocks of padded text that have hits, in order. The last may have hits past its end.
  std::span<const BlockHits> scan(const LiteralPlan& plan, std::span<const std::uint8_t> text);

 private:
  void judge_screen(bool did_well);

  Buffer<BlockHits> hits_;
  Buffer<std::uint32_t> groups_;
  std::size_t probe_left_out_ = 1;  // of the screen
  std::size_t screen_pause_ = 0;    // in calls
  std::size_t last_screen_pause_ = 0;
};

}  // namespace harrow::regex
