#include "regex/meta/row_tally.hpp"

#include "regex/meta/matcher_list.hpp"

namespace harrow::regex {

static_assert(RowTally::kMatcherCount == kMatchers.size());

RowTally& RowTally::of_process() {
  static constinit RowTally tally;
  return tally;
}

RowsByMatcher RowTally::counts() const {
  RowsByMatcher counts;
  for (std::size_t i = 0; i < kMatchers.size(); ++i)
    counts.emplace_back(kMatchers[i].name, rows_[i]);
  return counts;
}

}  // namespace harrow::regex

std::string harrow::tuning::describe(const RowsByMatcher& counts) {
  std::uint64_t total = 0;
  for (const auto& [name, rows] : counts) total += rows;
  std::string text = "rows answered:\n";
  for (auto [name, rows] : counts) {
    if (rows == 0 && name != regex::kMatchers.back().name) continue;
    const std::uint64_t tenths = total == 0 ? 0 : (1000 * rows + total / 2) / total;
    name.resize(13, ' ');
    text += "  " + name + std::to_string(rows) + " (" + std::to_string(tenths / 10) + "." +
            std::to_string(tenths % 10) + "%)\n";
  }
  return text;
}
