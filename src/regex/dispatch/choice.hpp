#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regex/dispatch/matcher_list.hpp"
#include "regex/ops/operation.hpp"

namespace harrow::regex {

inline constexpr double kAnyShare = std::numeric_limits<double>::max();

struct Pick {
  MatcherId matcher;
  std::string_view reason;
  /// While the rows that it defers cost more than this share of the batch, it is not worth running.
  double most_deferred = kAnyShare;
};

/// What the dispatcher decided for one operation.
struct Choice {
  Device device;
  const Plan* plan;
  Query query;
  /// Each takes the rows that those before it leave. The last is the backtracker.
  std::vector<Pick> stages;
  std::vector<Pick> passed_over;
  /// Whether the first stage was asked for, and so stays even where it does badly.
  bool is_forced = false;
};

Choice choose(const Program& program, const Operation& operation, Device device,
              std::optional<MatcherId> preferred);

std::string describe(const Choice& choice);

}  // namespace harrow::regex
