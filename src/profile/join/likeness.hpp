// Whether a name in a profile is the kernel of a launch.
#pragma once

#include <compare>
#include <optional>

#include "harrow/profile/report.hpp"
#include "profile/join/kernel_name.hpp"

namespace harrow::profile {

/// The spellings that a profile may have for a launch's kernel.
struct LaunchName {
  explicit LaunchName(const Launch& launch);

  std::string_view symbol;
  KernelName right;                    ///< from the symbol where it demangles, else as reported
  std::optional<KernelName> reported;  ///< where that differs from `right`
  std::optional<KernelName> garbled;
  bool may_be_simplified = false;  ///< whether an export may have stripped casts and namespaces
};

struct Likeness {
  /// From the weakest up.
  enum class Kind : std::uint8_t { kNone, kBeginning, kGarbled, kSimplified, kSame };

  Kind kind = Kind::kNone;
  std::size_t shared_tokens = 0;  ///< for `kBeginning`

  auto operator<=>(const Likeness&) const = default;
};

Likeness likeness(const LaunchName& launch, const KernelName& candidate);

/// What all names that could be this kernel have in common: a key to look them up by.
std::string family_of(const KernelName& name);

std::size_t shared_beginning(const KernelName& left, const KernelName& right);

}  // namespace harrow::profile
