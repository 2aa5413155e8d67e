// From the arguments of `harrow profile` to the runs and the view that they ask for.
#pragma once

#include "cli/profile/profile_command.hpp"
#include "harrow/profile/views.hpp"

namespace harrow::cli {

std::size_t whole_number(const char* option, const std::string& text);

profile::Ensemble load_runs(const ProfileInvocation& invocation);
profile::Ensemble choose_runs(const ProfileInvocation& invocation, profile::Ensemble runs);

/// For a comparison, `runs` becomes its baseline.
profile::View view_of(const ProfileInvocation& invocation, profile::Ensemble& runs);

/// None without --fail-if-slower.
std::vector<std::string> find_slowdowns(const ProfileInvocation& invocation,
                                        const profile::Ensemble& runs, const profile::View& view);

}  // namespace harrow::cli
