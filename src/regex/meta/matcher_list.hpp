#pragma once

#include <array>

#include "regex/meta/adapters.hpp"

namespace harrow::regex {

/// In the order in which rows pass through them.
enum class MatcherId : std::uint8_t {
  kLiteralScan,
  kWords,
  kStepProgram,
  kBitStreams,
  kDfa,
  kCounters,
  kBacktracker
};

struct MatcherEntry {
  const char* name;
  std::optional<Refusal> (*refuse)(const Plan&, const Query&);
  std::unique_ptr<Matcher> (*start)(const Plan&, const Query&);
  /// The batch size that suits it when it comes first.
  std::size_t batch_bytes;
};

inline constexpr std::array<MatcherEntry, 7> kMatchers = {{
    {"literal", refuse_literal_scan, start_literal_scan, 96 << 10},
    {"words", refuse_words, start_words, 48 << 10},
    {"steps", refuse_step_program, start_step_program, 24 << 10},
    {"bitstreams", refuse_bit_streams, start_bit_streams, 24 << 10},
    {"dfa", refuse_dfa, start_lazy_dfa, 32 << 10},
    {"counters", refuse_counters, start_counters, 32 << 10},
    {"backtracker", nullptr, start_backtracker, 32 << 10},
}};

constexpr std::size_t index_of(MatcherId id) { return static_cast<std::size_t>(id); }

}  // namespace harrow::regex
