// Whether runs are repeats of one experiment, so that their mean means something.
#include <algorithm>
#include <set>

#include "harrow/profile/views.hpp"
#include "profile/analysis/node_models.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

/// When, where and by whom a run was started, and results that programs store with their settings.
constexpr std::string_view kIncidental[] = {"*date",
                                            "*day",
                                            "*time",
                                            "*timestamp",
                                            "user",
                                            "uid",
                                            "*host",
                                            "hostname",
                                            "hostlist",
                                            "*jobid",
                                            "*job_id",
                                            "*pid",
                                            "working_directory",
                                            "libraries",
                                            "figure_of_merit",
                                            "*fom",
                                            "seed",
                                            "trial",
                                            "run",
                                            "repeat",
                                            "repetition"};

bool is_incidental(const std::string& key) {
  const std::string name = lower_case(key);
  return std::ranges::any_of(kIncidental,
                             [&](auto pattern) { return matches_wildcards(pattern, name); });
}

/// Those that have several values. One that only some runs have does not count.
std::vector<std::string> varying_keys(const Ensemble& runs) {
  std::unordered_map<std::string_view, std::string_view> first_values;
  std::set<std::string_view> seen;
  std::vector<std::string> keys;
  for (const auto& run : runs.runs()) {
    for (const auto& [key, value] : run->metadata) {
      if (first_values.try_emplace(key, value).first->second == value) continue;
      if (seen.insert(key).second && !is_incidental(key)) keys.push_back(key);
    }
  }
  return keys;
}

/// A run that has under half of its nodes in common with the first, and the first with it.
const Run* stranger_among(const Ensemble& runs) {
  const UnitedTree united(runs.runs());
  const NodeId first_size = runs.runs()[0]->tree.size();  // its nodes are the first to be united
  for (const auto& run : runs.runs()) {
    const auto shared = std::ranges::count_if(
        united.ids_of(*run), [&](NodeId id) { return id != CallTree::kRoot && id < first_size; });
    if (2 * shared < std::min(first_size, run->tree.size()) - 1) return run.get();
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> Ensemble::differences() const {
  constexpr std::size_t kMostKeys = 6;
  if (runs_.size() < 2) return std::nullopt;
  if (const Run* stranger = stranger_among(*this))
    return printable(concat(runs_[0]->file, " and ", stranger->file, " have few nodes in common"));
  std::vector<std::string> keys = varying_keys(*this);
  if (keys.empty()) return std::nullopt;
  if (keys.size() > kMostKeys) {
    keys[kMostKeys - 1] = concat("and ", keys.size() - kMostKeys + 1, " more");
    keys.resize(kMostKeys);
  }
  return printable("they differ in " + join(keys, ", "));
}

std::vector<std::string> view_warnings(const Ensemble& runs, const View& view) {
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& text) {
    if (std::ranges::count(warnings, text) == 0) warnings.push_back(text);
  };
  std::vector<std::string> keys = view.group_keys;
  if (view.scaling) {
    for (const Group& group : runs.group_by(keys)) {
      const std::size_t sizes = NodeModeller(group.runs, *view.scaling).sizes().size();
      if (sizes < LawFitter::kAdvisedSizes)
        warn(concat("with only ", sizes, " sizes the models are unsure: run ",
                    LawFitter::kAdvisedSizes, " or more"));
    }
    keys.push_back(view.scaling->parameter);
  }
  for (const Ensemble& side : {runs, view.other.value_or(Ensemble({}))}) {
    for (const Group& group : side.group_by(keys)) {
      if (const auto why = group.runs.differences())
        warn(concat("unlike runs are averaged: ", *why,
                    "; grouping or choosing them by metadata tells them apart"));
    }
  }
  return warnings;
}

}  // namespace harrow::profile
