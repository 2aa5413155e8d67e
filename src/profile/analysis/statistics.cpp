#include "profile/analysis/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/bivariate_statistics.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

namespace harrow::profile {
namespace {

namespace math = boost::math;
namespace policies = math::policies;

/// Files may hold infinities, which are then to give NaN and no exception.
using Quiet = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>,
                               policies::evaluation_error<policies::ignore_error>,
                               policies::rounding_error<policies::ignore_error>,
                               policies::promote_double<false>>;
using StudentsT = math::students_t_distribution<double, Quiet>;

std::vector<double> sorted_values(const std::vector<Observation>& observations) {
  std::vector<double> values(observations.size());
  std::ranges::transform(observations, values.begin(), &Observation::value);
  std::ranges::sort(values);
  return values;
}

double interpolate(const std::vector<double>& sorted, double percent) {
  const double place = percent / 100 * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double rest = place - static_cast<double>(below);
  return rest == 0 ? sorted[below] : std::lerp(sorted[below], sorted[below + 1], rest);
}

/// Equal values share the mean of their ranks.
std::vector<double> ranks_of(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks(values.size());
  std::ranges::transform(values, ranks.begin(), [&](double value) {
    const auto [first, end] = std::ranges::equal_range(sorted, value);
    return static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) / 2;
  });
  return ranks;
}

}  // namespace

Statistics::Statistics(std::vector<Observation> in_order_of_runs)
    : observations(std::move(in_order_of_runs)), runs(observations.size()) {
  if (runs == 0) return;
  mean = median = min = max = observations[0].value;
  if (runs == 1) return;
  const std::vector<double> values = sorted_values(observations);
  min = values.front();
  max = values.back();
  median = interpolate(values, 50);
  if (min != max) mean = math::statistics::mean(values);
  variance = min == max ? 0 : math::statistics::sample_variance(values);
  deviation = std::sqrt(variance);
}

double Statistics::percentile(double percent) const {
  return runs == 0 ? NAN : interpolate(sorted_values(observations), percent);
}

// Welch's interval for the difference of the logarithms of the means, whose variances follow from
// the delta method. Bonferroni's correction shares the 5% among the nodes. It needs no
// independence, which the times of a node and its parent do not have.
std::vector<Interval> ratio_intervals(std::span<const Statistics> first,
                                      std::span<const Statistics> second) {
  constexpr double kRisk = 0.05;
  const auto is_usable = [](const Statistics& of) { return of.runs >= 2 && of.mean > 0; };
  const auto spread = [](const Statistics& of) {
    return of.variance / (static_cast<double>(of.runs) * of.mean * of.mean);
  };
  std::vector<std::size_t> tested;
  for (std::size_t node = 0; node < first.size(); ++node) {
    if (is_usable(first[node]) && is_usable(second[node])) tested.push_back(node);
  }
  std::vector<Interval> intervals(first.size());
  for (const std::size_t node : tested) {
    const double before = spread(first[node]);
    const double after = spread(second[node]);
    const double total = before + after;
    double factor = 1;
    if (total != 0) {
      const double share = before / total;
      const auto free_before = static_cast<double>(first[node].runs - 1);
      const auto free_after = static_cast<double>(second[node].runs - 1);
      // Few runs that happen to agree would borrow the other side's freedom, and raise false
      // alarms.
      const double degrees =
          std::min(1 / (share * share / free_before + (1 - share) * (1 - share) / free_after),
                   2 * std::min(free_before, free_after));
      const double tail = kRisk / 2 / static_cast<double>(tested.size());
      factor = std::exp(quantile(complement(StudentsT(degrees), tail)) * std::sqrt(total));
    }
    const double ratio = second[node].mean / first[node].mean;
    intervals[node] = {ratio / factor, ratio * factor};
  }
  return intervals;
}

Correlation correlate(const std::vector<double>& first, const std::vector<double>& second) {
  const auto varies = [](const std::vector<double>& values) {
    return std::ranges::count(values, values[0]) < std::ssize(values);
  };
  if (first.size() < 3 || !varies(first) || !varies(second)) return {};
  const double pearson = math::statistics::correlation_coefficient(first, second);
  const auto degrees = static_cast<double>(first.size() - 2);
  const double t = std::abs(pearson) * std::sqrt(degrees / (1 - pearson * pearson));
  return {pearson, math::statistics::correlation_coefficient(ranks_of(first), ranks_of(second)),
          2 * t_tail(t, degrees)};
}

double t_tail(double t, double degrees_of_freedom) {
  return cdf(complement(StudentsT(degrees_of_freedom), t));
}

}  // namespace harrow::profile
