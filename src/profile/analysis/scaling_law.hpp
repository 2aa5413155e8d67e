// How a value grows with the size of a run.
#pragma once

#include <optional>
#include <string>

#include "profile/analysis/statistics.hpp"

namespace harrow::profile {

/// c0 + c1 * p^a * log2(p)^b
struct Law {
  double c0 = 0;
  double c1 = 0;
  int twelfths = 0;  ///< of a
  int logs = 0;      ///< b
  /// The root mean square of the relative errors with which it predicts each size from the others.
  double error = 0;
  std::size_t sizes = 0;

  double power() const { return twelfths / 12.0; }
  /// It is never negative.
  double at(double size) const;
  std::string text() const;
};

/// Fits laws to values of the same runs.
class LawFitter {
 public:
  /// With fewer, no law can be told from another once one size is left out.
  static constexpr std::size_t kLeastSizes = 4;
  /// With fewer, the choice is often wrong.
  static constexpr std::size_t kAdvisedSizes = 5;

  /// The sizes are positive.
  explicit LawFitter(const std::vector<double>& size_of_run);

  /// Distinct, and in order.
  const std::vector<double>& sizes() const { return sizes_; }
  /// Nothing if the observations have too few sizes.
  std::optional<Law> fit(std::span<const Observation> observations) const;

 private:
  struct Term {
    int twelfths;
    int logs;
    std::vector<double> of_size;
  };

  std::vector<double> sizes_;
  std::vector<std::size_t> place_of_run_;
  std::vector<Term> terms_;
};

}  // namespace harrow::profile
