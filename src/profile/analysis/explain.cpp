// The join, in words.
#include <algorithm>

#include "profile/analysis/measures.hpp"
#include "profile/join/likeness.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

std::string line(std::string_view label, std::string_view text) {
  return concat("  ", label, std::string(10 - label.size(), ' '), printable(text), "\n");
}

std::string path_text(const std::vector<std::string_view>& path) {
  return path.empty() ? "(none)" : join(path, " / ");
}

std::string around(const Tokens& tokens, std::size_t at) {
  constexpr std::size_t kContext = 5;
  const std::size_t begin = at - std::min(at, kContext);
  const std::size_t end = std::min(tokens.size(), at + kContext);
  return join(Tokens(tokens.data() + begin, tokens.data() + end), " ");
}

std::string describe_node(const CallTree& tree, NodeId id, const KernelName& launch) {
  const std::string_view spelt = tree[id].name;
  const std::string demangled = demangle(spelt);
  const KernelName name = parse_kernel_name(demangled.empty() ? spelt : demangled, Dialect::kGnu);
  std::string text = line("path", path_text(tree.path(id))) + line("kernel", spelt);
  if (name.tokens == launch.tokens) return text;
  const std::size_t shared = shared_beginning(launch, name);
  return text + line("differs", "launch:  " + around(launch.tokens, shared)) +
         line("", "profile: " + around(name.tokens, shared));
}

template <class Predicate>
std::size_t count_launches(const Run& run, Predicate holds) {
  std::size_t count = 0;
  for (const Match& match : run.matches) count += holds(match) ? match.launches.size() : 0;
  return count;
}

}  // namespace

std::string Ensemble::why(std::size_t index) const {
  const auto has_report = [](const auto& run) { return run->report != nullptr; };
  const auto reports = std::ranges::count_if(runs_, has_report);
  if (reports != 1) fail("explaining a launch needs exactly one report, not ", reports);
  const Run& run = **std::ranges::find_if(runs_, has_report);
  const Report& report = *run.report;
  if (index >= report.launches.size()) {
    fail(report.file, ": there is no launch ", index, "; they are 0 to ",
         report.launches.size() - 1);
  }
  const Launch& launch = report.launches[index];
  const Match& match = *matches_by_launch(run)[index];
  const KernelName name = LaunchName(launch).right;

  std::string text = concat("Launch ", index, " of ", printable(report.file), "\n");
  text += line("NVTX", report.has_nvtx ? path_text(launch.nvtx) : "(not collected)");
  text += line("kernel", launch.demangled);
  if (!launch.mangled.empty()) text += line("symbol", launch.mangled);
  if (match.node) {
    return concat(text, match.is_exact ? "Matched: " : "Matched inexactly: ", match.reason, ".\n",
                  describe_node(run.tree, *match.node, name));
  }
  text += concat("Not matched: ", match.reason, ".\n");
  for (std::size_t i = 0; i < match.candidates.size(); ++i) {
    text += concat("Candidate ", i + 1, "\n", describe_node(run.tree, match.candidates[i], name));
  }
  return text;
}

std::vector<std::string> Ensemble::warnings() const {
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& file, const std::string& text) {
    warnings.push_back(printable(concat(file, ": ", text)));
  };
  for (const auto& run : runs_) {
    for (const std::string& warning : run->warnings) warn(run->file, warning);
    if (!run->report) continue;
    const Report& report = *run->report;
    for (const std::string& warning : report.warnings) warn(report.file, warning);
    const std::string all = counted(report.launches.size(), "launch", "launches");
    if (const auto count = count_launches(*run, [](auto& match) { return !match.node; })) {
      warn(report.file, concat(count, " of ", all, " found no match in ", run->file));
    }
    if (const auto count =
            count_launches(*run, [](auto& match) { return match.node && !match.is_exact; })) {
      warn(report.file, concat(count, " of ", all, " matched inexactly"));
    }
  }
  return warnings;
}

}  // namespace harrow::profile
