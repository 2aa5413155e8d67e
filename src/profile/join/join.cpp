// The join asks two questions apart. Which names in the profile are this kernel? That is settled
// over the whole profile, so that a name which fits better elsewhere never stands in for one that a
// region lacks. And which nodes of those names lie in the region that the NVTX stack spells?
#include "profile/join/join.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "profile/join/likeness.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

using Kind = Likeness::Kind;

constexpr std::size_t kCandidatesListed = 3;
/// Keeps the search for the nearest candidates from growing with the profile.
constexpr std::size_t kCandidatesWeighed = 512;

/// Adds a match for each distinct kernel and stack. Names are pooled, so their addresses tell.
void group_launches(Run& run) {
  std::map<std::vector<const char*>, std::size_t> match_of_key;
  std::vector<const char*> key;
  for (std::uint32_t i = 0; i < run.report->launches.size(); ++i) {
    const Launch& launch = run.report->launches[i];
    key = {launch.mangled.data(), launch.demangled.data()};
    for (const std::string_view range : launch.nvtx) key.push_back(range.data());
    const auto [entry, is_new] = match_of_key.try_emplace(key, run.matches.size());
    if (is_new) run.matches.emplace_back();
    run.matches[entry->second].launches.push_back(i);
  }
}

std::string explain(Kind kind) {
  switch (kind) {
    case Kind::kSame: return "the names are the same in normal form";
    case Kind::kSimplified: return "the names agree but for what the CSV export leaves out";
    case Kind::kGarbled: return "the profile's name is this symbol as old demanglers garble it";
    default: return "the profile's name is garbled, but its beginning and its lambdas agree";
  }
}

class Joiner {
 public:
  explicit Joiner(Run& run) : run_(run) {
    for (NodeId id = 1; id < run.tree.size(); ++id) index_node(id);
    kernels_of_region_.resize(regions_.size());
    for (NodeId id = 1; id < run.tree.size(); ++id) {
      if (run.tree[id].kind == NodeKind::kKernel) index_kernel(id);
    }
  }

  void match_all() {
    std::vector<const Kernel*> kernels;
    kernels.reserve(run_.matches.size());
    for (const Match& match : run_.matches) kernels.push_back(&identify(launch_of(match)));
    for (std::size_t i = 0; i < kernels.size(); ++i) place(run_.matches[i], *kernels[i]);
  }

 private:
  struct Name {
    KernelName parsed;
    std::vector<NodeId> nodes;
    Likeness best_claim;  ///< of any launch's kernel
  };

  struct Fit {
    std::uint32_t name;
    Likeness likeness;
  };

  struct Kernel {
    LaunchName name;
    std::vector<Fit> fits;
  };

  const Launch& launch_of(const Match& match) const {
    return run_.report->launches[match.launches[0]];
  }

  /// Regions are the call tree without the API calls, as NVTX sees it.
  void index_node(NodeId id) {
    const Node& node = run_.tree[id];
    NodeId region = region_of_node_[node.parent];
    if (node.kind == NodeKind::kRegion) region = regions_.child(region, node.name, node.kind);
    if (region == node_of_region_.size()) node_of_region_.push_back(id);
    region_of_node_.push_back(region);
  }

  void index_kernel(NodeId id) {
    const std::string_view text = run_.tree[id].name;
    const auto [entry, is_new] = name_of_text_.try_emplace(text, names_.size());
    if (is_new) {
      // Caliper keeps a symbol that its C++ library could not demangle.
      const std::string demangled = demangle(text);
      names_.push_back({parse_kernel_name(demangled.empty() ? text : demangled, Dialect::kGnu)});
      const KernelName& parsed = names_.back().parsed;
      names_of_family_[family_of(parsed)].push_back(entry->second);
      names_of_function_[parsed.function].push_back(entry->second);
      names_of_normal_form_[parsed.text()].push_back(entry->second);
    }
    names_[entry->second].nodes.push_back(id);
    kernels_of_region_[region_of_node_[id]].push_back(id);
    nodes_of_place_[{region_of_node_[id], entry->second}].push_back(id);
  }

  std::vector<Fit> find_fits(const LaunchName& launch) {
    if (const auto same = name_of_text_.find(launch.symbol); same != name_of_text_.end()) {
      return {{same->second, {Kind::kSame}}};
    }
    std::vector<Fit> fits;
    const auto try_names = [&](const std::vector<std::uint32_t>& names) {
      for (const std::uint32_t name : names) {
        const Likeness found = likeness(launch, names_[name].parsed);
        if (found.kind != Kind::kNone) fits.push_back({name, found});
      }
    };
    if (!launch.may_be_simplified) try_names(names_of_normal_form_[launch.right.text()]);
    if (fits.empty()) {
      try_names(launch.right.has_parameters ? names_of_family_[family_of(launch.right)]
                                            : names_of_function_[launch.right.function]);
    }
    // A simplified name fits a profile's name without namespaces no better than one with them.
    Likeness best;
    for (const Fit& fit : fits) best = std::max(best, fit.likeness);
    if (launch.may_be_simplified) best = std::min(best, Likeness{Kind::kSimplified});
    std::erase_if(fits, [&](const Fit& fit) { return fit.likeness < best; });
    return fits;
  }

  const Kernel& identify(const Launch& launch) {
    const std::pair key{launch.mangled.data(), launch.demangled.data()};
    if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
    Kernel kernel{LaunchName(launch)};
    kernel.fits = find_fits(kernel.name);
    for (const Fit& fit : kernel.fits) {
      names_[fit.name].best_claim = std::max(names_[fit.name].best_claim, fit.likeness);
    }
    return kernels_.emplace(key, std::move(kernel)).first->second;
  }

  std::optional<NodeId> find_region(const Launch& launch) const {
    NodeId region = CallTree::kRoot;
    for (const std::string_view range : launch.nvtx) {
      const auto child = regions_.find(region, range, NodeKind::kRegion);
      if (!child) return std::nullopt;
      region = *child;
    }
    return region;
  }

  /// The kernel's nodes in a region, or some of those anywhere.
  std::vector<std::pair<NodeId, Kind>> nodes_of(const Kernel& kernel,
                                                std::optional<NodeId> region) {
    std::vector<std::pair<NodeId, Kind>> nodes;
    for (const auto& [name, found] : kernel.fits) {
      if (found.kind == Kind::kBeginning && found < names_[name].best_claim) continue;
      for (const NodeId id : region ? nodes_of_place_[{*region, name}] : names_[name].nodes) {
        if (nodes.size() == kCandidatesWeighed) break;
        nodes.emplace_back(id, found.kind);
      }
    }
    // A kernel's record without a path is one that Caliper could not trace back to its launch.
    const auto is_untraced = [&](const auto& each) { return run_.tree[each.first].depth == 1; };
    if (!std::ranges::all_of(nodes, is_untraced)) std::erase_if(nodes, is_untraced);
    return nodes;
  }

  void place(Match& match, const Kernel& kernel) {
    const Launch& launch = launch_of(match);
    const std::optional<NodeId> region = find_region(launch);
    const bool has_nvtx = run_.report->has_nvtx;
    if (!region) {
      match.reason = "its region is not in the profile";
    } else if (names_.empty()) {
      match.node = run_.tree.child(node_of_region_[*region], launch.demangled, NodeKind::kKernel);
      match.is_exact = true;
      match.reason = "the profile names no kernels, so the report's is put below the region";
    } else if (const auto nodes = nodes_of(kernel, has_nvtx ? region : std::nullopt);
               nodes.empty()) {
      match.reason = has_nvtx ? "its region has no such kernel" : "the profile has no such kernel";
    } else if (nodes.size() > 1) {
      match.reason = has_nvtx ? "several kernels of its region fit equally well"
                              : "several nodes fit, and the report was collected without --nvtx";
      for (const auto& [id, kind] : nodes) match.candidates.push_back(id);
      match.candidates.resize(std::min(nodes.size(), 3 * kCandidatesListed));
    } else {
      match.node = nodes[0].first;
      match.is_exact = has_nvtx && nodes[0].second == Kind::kSame;
      match.reason = explain(nodes[0].second);
      if (!has_nvtx) match.reason += "; the report has no NVTX ranges, but only one node fits";
    }
    if (!match.node && match.candidates.empty()) find_nearest(match, kernel, region);
  }

  /// The most alike kernels of the region, and then the same kernel in the closest regions.
  void find_nearest(Match& match, const Kernel& kernel, std::optional<NodeId> region) {
    std::vector<std::pair<std::size_t, NodeId>> scored;
    const auto list_best = [&] {
      std::ranges::sort(scored, [](auto left, auto right) {
        return left.first != right.first ? left.first > right.first : left.second < right.second;
      });
      scored.resize(std::min(scored.size(), kCandidatesListed));
      for (const auto& [score, id] : scored) {
        if (std::ranges::count(match.candidates, id) == 0) match.candidates.push_back(id);
      }
      scored.clear();
    };
    const auto weigh = [&](NodeId id) {
      const KernelName& name = names_[name_of_text_[run_.tree[id].name]].parsed;
      scored.emplace_back(shared_beginning(kernel.name.right, name), id);
    };
    if (region) {
      for (const NodeId id : first_few(kernels_of_region_[*region])) weigh(id);
    }
    list_best();
    for (const auto& [id, kind] : nodes_of(kernel, std::nullopt)) {
      const std::vector<std::string_view> path = regions_.path(region_of_node_[id]);
      scored.emplace_back(std::ranges::mismatch(path, launch_of(match).nvtx).in1 - path.begin(),
                          id);
    }
    list_best();
    if (!match.candidates.empty()) return;
    for (const auto name : first_few(names_of_function_[kernel.name.right.function])) {
      weigh(names_[name].nodes[0]);
    }
    list_best();
  }

  static std::span<const std::uint32_t> first_few(const std::vector<std::uint32_t>& ids) {
    return {ids.data(), std::min(ids.size(), kCandidatesWeighed)};
  }

  using NameIndex = std::unordered_map<std::string, std::vector<std::uint32_t>>;

  Run& run_;
  CallTree regions_;
  std::vector<NodeId> region_of_node_{CallTree::kRoot};
  std::vector<NodeId> node_of_region_{CallTree::kRoot};
  std::vector<std::vector<NodeId>> kernels_of_region_;
  std::vector<Name> names_;
  std::unordered_map<std::string_view, std::uint32_t> name_of_text_;
  NameIndex names_of_normal_form_;
  NameIndex names_of_family_;
  NameIndex names_of_function_;
  std::map<std::pair<NodeId, std::uint32_t>, std::vector<NodeId>> nodes_of_place_;
  std::map<std::pair<const char*, const char*>, Kernel> kernels_;
};

}  // namespace

void match_launches(Run& run) {
  group_launches(run);
  Joiner(run).match_all();
}

void build_tree_from_launches(Run& run) {
  group_launches(run);
  for (Match& match : run.matches) {
    const Launch& launch = run.report->launches[match.launches[0]];
    if (launch.nvtx.size() >= CallTree::kMaxDepth) {
      fail(run.file, ": launch ", match.launches[0], ": its NVTX stack is past the limit of ",
           CallTree::kMaxDepth, " levels");
    }
    NodeId node = CallTree::kRoot;
    for (const auto range : launch.nvtx) node = run.tree.child(node, range, NodeKind::kRegion);
    match.node = run.tree.child(node, launch.demangled, NodeKind::kKernel);
    match.is_exact = true;
    match.reason = "there is no profile, so the tree is made of the report's ranges and kernels";
  }
}

}  // namespace harrow::profile
