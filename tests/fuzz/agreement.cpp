// Every matcher, on one instruction set, and at times the simulated GPU, against the backtracker.
// An input names one operation, which keeps a run short; the mutator tries the others.
#include "agreement.hpp"

#include <functional>
#include <optional>

#include "../support/arrays.hpp"
#include "harrow/regex/pattern_set.hpp"

namespace harrow::fuzz {
namespace {

using Call = std::function<Array(Device)>;
using LaunchTable = std::vector<std::pair<std::string_view, std::uint64_t>>;

/// Tiny sizes bring the edges of tiles, pieces, chunks and scratch into short rows.
void use_launch_table(std::size_t choice) {
  static const LaunchTable kTables[] = {
      {},
      {{"long_row_bytes", 9}, {"piece_bytes", 1}, {"guess_bytes", 2}, {"stretch_bytes", 2}},
      {{"middling_row_bytes", 0}, {"piece_bytes", 3}, {"guess_bytes", 1}},
      {{"long_row_bytes", 20}, {"piece_bytes", 3}, {"guess_bytes", 0}, {"first_scratch_class", 1}},
      {{"tile_bytes", 128}, {"literal_group_bytes", 4}, {"waves", 1}},
      {{"tile_bytes", 0},
       {"table_bytes", 0},
       {"first_scratch_class", 2},
       {"global_scratch_words", 1}},
      {{"chunk_bytes", 300}}};
  tuning::reset_launch_parameters();
  // The simulator's time goes with the number of threads.
  for (const char* block :
       {"plain_block", "literal_block", "row_block", "long_row_block", "backtrack_block"}) {
    tuning::set_launch_parameter(block, choice % 2 == 0 ? 32 : 64);
  }
  for (const auto& [name, value] : kTables[choice / 2 % std::size(kTables)]) {
    tuning::set_launch_parameter(name, value);
  }
}

Array run(const Pattern& pattern, const Column& column, std::uint8_t operation, std::size_t most,
          Device device) {
  const int groups = static_cast<int>(pattern.group_names().size());
  const ExtractOptions chosen{most > 0 || groups == 0 ? std::vector<Group>{groups}
                                                      : std::vector<Group>{}};
  switch (operation % 12) {
    case 0: return pattern.spans(column, device);
    case 1: return pattern.contains(column, device);
    case 2: return pattern.match(column, device);
    case 3: return pattern.fullmatch(column, device);
    case 4: return pattern.count(column, device);
    case 5: return pattern.find(column, device);
    case 6: return pattern.findall(column, {.expand = most == 3}, device);
    case 7: return pattern.extract(column, chosen, device);
    case 8: return pattern.extract_all(column, chosen, device);
    case 9: return pattern.replace(column, "<\\g<" + std::to_string(groups) + ">>", {most}, device);
    case 10: return pattern.split(column, {most, most == 3}, device);
    default: return pattern.rsplit(column, {most}, device);
  }
}

Array run(const PatternSet& set, const Column& column, std::uint8_t operation, std::size_t most,
          Device device) {
  switch (operation % 5) {
    case 0: return set.which(column, device);
    case 1: return set.first(column, device);
    case 2: return set.extract(column, device);
    case 3: return set.spans(column, device);
    default: return set.replace(column, {"<\\g<0>>"}, {most}, device);
  }
}

/// Nothing past a limit: how many steps a row takes depends on the matchers before the last.
std::optional<std::string> answer(const Call& call, Device device) {
  try {
    return test::show(call(device));
  } catch (const LimitError&) {
    return {};
  }
}

void compare_engines(const AgreementCase& input, const Call& call) {
  static const std::vector<std::string> kTargets = tuning::simd_targets();
  tuning::use_simd_target("");
  tuning::prefer_matcher("backtracker");
  tuning::set_long_row_bytes(0);
  const auto wanted = answer(call, Device::kCpu);
  if (!wanted) return;
  if (input.engine % 7 == 0) tuning::set_long_row_bytes(1);  // in pieces, cut wherever allowed

  const std::string& target = kTargets[input.engine % kTargets.size()];
  tuning::use_simd_target(target);
  std::vector<std::string> matchers = tuning::matchers();
  matchers.emplace_back();
  const auto compare = [&](const std::string& matcher, Device device, const std::string& place) {
    tuning::prefer_matcher(matcher);
    if (const auto got = answer(call, device)) {
      require_equal(*got, *wanted, "matcher '" + matcher + "' on " + place);
    }
  };
  for (const std::string& matcher : matchers) {
    const bool is_the_reference = matcher == "backtracker" && target == kTargets[0];
    if (!is_the_reference) compare(matcher, Device::kCpu, target);
  }
  if (input.engine >= 224) {
    use_launch_table(input.engine - 224);
    compare(matchers[(input.layout >> 5) % matchers.size()], Device::kSimulated, "the simulator");
  }
}

/// The scan that selects a set's patterns runs for every matcher, so it needs a check of its own.
void compare_with_members(const PatternSet& set, const AgreementCase& input, const Column& column) {
  tuning::prefer_matcher("backtracker");
  std::vector<std::string> found(column.size());
  for (std::size_t i = 0; i < input.patterns.size(); ++i) {
    const Array hits = Pattern(input.patterns[i], input.flags, kLimits).contains(column);
    for (std::size_t row = 0; row < found.size(); ++row) {
      if (!hits.boolean(row)) continue;
      found[row].append(found[row].empty() ? "" : " ").append(std::to_string(i));
    }
  }
  const Array which = set.which(column);
  for (std::size_t row = 0; row < found.size(); ++row) {
    require_equal(test::show(which, row), "[" + found[row] + "]", "a set, beside its members,");
  }
}

}  // namespace

void fuzz_one(Input bytes) {
  const AgreementCase input(bytes);
  set_threads(1);
  // The kernels take up to 64 rows at a time.
  std::vector<std::string> rows = input.rows;
  for (std::size_t i = 0; (input.layout & 28) == 28 && rows.size() < 70; ++i) {
    rows.push_back(rows[i]);
  }
  const test::Rows storage(rows);
  const Column column(storage.offsets, storage.bytes, Encoding::kBinary);
  const std::size_t most = input.layout % 4;

  std::optional<Pattern> pattern;
  std::optional<PatternSet> set;
  is_accepted([&] {
    std::vector<SetMember> members;
    members.reserve(input.patterns.size());
    for (const std::string& text : input.patterns) members.push_back({text, input.flags});
    if (members.size() > 1) {
      set.emplace(members, kLimits);
    } else {
      pattern.emplace(input.patterns[0], input.flags, kLimits);
    }
  });
  if (pattern) {
    compare_engines(input,
                    [&](Device on) { return run(*pattern, column, input.operation, most, on); });
  } else if (set) {
    compare_engines(input, [&](Device on) { return run(*set, column, input.operation, most, on); });
    try {
      compare_with_members(*set, input, column);
    } catch (const LimitError&) {
      return;
    }
  }
}

}  // namespace harrow::fuzz
