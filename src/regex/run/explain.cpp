#include "regex/run/explain.hpp"

#include "regex/cuda/launch/launch_planner.hpp"
#include "regex/cuda/runtime/kernel_list.hpp"
#include "regex/meta/device_choice.hpp"

namespace harrow::regex {
namespace {

std::string describe(const Query& query) {
  if (query.asks_only_presence()) return "whether a row matches";
  if (!query.wants_spans()) return "how many matches a row has";
  std::string text = query.wants_all() ? "where every match is" : "where the first match is";
  if (!query.groups.empty())
    text += ", and " + std::to_string(query.groups.size()) + " of its groups";
  return text;
}

std::string describe(const std::vector<Pick>& picks) {
  std::string text;
  for (const Pick& pick : picks) {
    std::string name(kMatchers[index_of(pick.matcher)].name);
    name.resize(13, ' ');
    text += "  " + name + std::string(pick.reason) + "\n";
  }
  return text;
}

std::string describe(std::string name, LaunchShape shape, const std::string& more = "") {
  name.resize(16, ' ');
  return "  " + name + "grid " + std::to_string(shape.grid) + ", block " +
         std::to_string(shape.block) + ", shared " + std::to_string(shape.shared_bytes) + more +
         "\n";
}

std::string describe(const char* name, const TileLaunch& launch) {
  return describe(name, launch.shape, ", tile " + std::to_string(launch.tile.capacity));
}

std::string describe(const char* name, const ScratchLaunch& launch) {
  return describe(name, launch.shape,
                  ", " + std::to_string(launch.words) + " words of " +
                      cuda::name_of(launch.scratch_class) + " scratch at first");
}

std::string describe_launches(const Choice& choice, const cuda::DeviceProperties& device) {
  constexpr Workload kShortRows{1 << 23, 128, true};
  constexpr Workload kLongRows{1 << 13, 128 << 10, false};
  const Plan& plan = *choice.plan;
  const LaunchPlanner planner(launch_table(), device);
  const bool has_steps = !choice.query.groups.empty() && steps_find_groups(plan);
  const auto steps_bytes = [&] { return planner.shared_part(plan.flat_steps().bytes()); };
  const auto table_bytes = [&](DenseKind kind) {
    return planner.shared_part(plan.dense_dfa(kind)->bytes());
  };
  std::string text = "launches, for 1 GiB in rows of 128 bytes, or of 128 KiB for long rows:\n";
  for (const Pick& pick : choice.picks) {
    Workload rows = kShortRows;
    rows.is_consecutive = &pick == &choice.picks.front();
    if (pick.matcher == MatcherId::kLiteralScan) {
      text +=
          describe(cuda::ScanLiterals::kName, planner.literal_scan(rows, rows.mean_bytes).shape);
    } else if (pick.matcher == MatcherId::kStepProgram) {
      text += describe(cuda::StepRows::kName, planner.thread_per_row(rows, steps_bytes()));
      text += describe(cuda::StepLongRows::kName, planner.warp_per_row(kLongRows, steps_bytes()));
    } else if (pick.matcher == MatcherId::kDfa) {
      const DenseKind kind = table_for(plan, choice.query);
      text += describe(cuda::DfaRows::kName, planner.thread_per_row(rows, table_bytes(kind)));
      text += describe(cuda::DfaPieces::kName, planner.block_per_row(kLongRows, table_bytes(kind)));
      if (!choice.query.wants_spans() || kind != DenseKind::kEnds) continue;
      if (choice.query.groups.empty() && knows_starts(plan)) continue;
      const std::uint32_t shared = (has_steps ? steps_bytes() : 0) +
                                   (knows_starts(plan) ? 0 : table_bytes(DenseKind::kStarts));
      text += describe(cuda::FinishMatches::kName, planner.thread_per_match(kShortRows, shared));
    } else if (pick.matcher == MatcherId::kCounters) {
      text += describe(cuda::CountRows::kName,
                       *planner.counters(rows, plan.counter_machine(kInPlace), {}));
    } else if (const auto launch = planner.backtracker(rows, plan.machine(kInPlace), {})) {
      text += describe(cuda::Backtrack::kName, *launch);
    }
  }
  if (!plan.cuts_for_pieces()) {
    text += "  in the counters and the backtracker a long row has one thread, since " +
            std::string(plan.cuts_for_pieces().refusal().reason) + "\n";
  }
  return text + "launch parameters:\n" + describe(planner.table()) + "\n";
}

}  // namespace

std::string describe(const Choice& choice) {
  const cuda::Backend* backend =
      choice.device == Device::kCpu ? nullptr : &cuda::backend_for(choice.device);
  const std::string detail =
      backend != nullptr ? backend->properties().name
                         : std::to_string(threads()) + (threads() == 1 ? " thread" : " threads");
  std::string text = "question: " + describe(choice.query) +
                     "\ndevice: " + std::string(device_name(choice.device)) + ", " + detail +
                     "\nmatchers, in order:\n" + describe(choice.picks);
  if (!choice.passed_over.empty()) text += "not used:\n" + describe(choice.passed_over);
  if (backend != nullptr) return text + describe_launches(choice, backend->properties());
  const Expected<CutPlan>& cuts = choice.plan->cuts_for_pieces();
  return text + "long rows: " +
         (cuts ? "cut into pieces where no match can span\n"
               : "searched whole, since " + std::string(cuts.refusal().reason) + "\n");
}

}  // namespace harrow::regex
