// The candidates are those of Extra-P's performance model normal form with one term, and a few
// falling powers for strong scaling. Each is a straight line in its term, fitted to the mean at
// each size by least squares on relative errors, as noise grows with the time. Its score is the
// error of leave-one-out cross-validation, which for a line follows from one fit and the leverages.
//
// Among 60 candidates some odd power always fits the noise best. So a law's score is raised by how
// unusual it is, and a constant stands unless a slope is significant.
#include "profile/analysis/scaling_law.hpp"

#include <algorithm>
#include <numeric>

#include "profile/text.hpp"

namespace harrow::profile {
namespace {

constexpr int kTwelfths[] = {-12, -8, -6, -4, 0,  3,  4,  6,  8,  9,  12, 15,
                             16,  18, 20, 21, 24, 27, 28, 30, 32, 33, 36};
constexpr int kMostLogs = 2;
constexpr double kSlopeRisk = 0.01;
constexpr double kRoundingError = 1e-9;

double term_at(int twelfths, int logs, double size) {
  return std::pow(size, twelfths / 12.0) * std::pow(std::log2(size), logs);
}

double handicap(int twelfths, int logs) {
  const int denominator = 12 / std::gcd(12, twelfths);
  const double of_power = denominator == 1 ? 1 : denominator == 2 ? 1.5 : denominator == 3 ? 2 : 3;
  return of_power * (logs == 2 ? 2 : 1) * (logs > 0 && twelfths != 0 ? 1.5 : 1);
}

struct Point {
  std::size_t place;  // among the sizes
  double value;
  double weight;
};

struct Line {
  double intercept;
  double slope;
  double error;
  double t;  // of the slope
};

/// Without a term, it is the constant.
Line fit_line(const std::vector<Point>& points, const std::vector<double>* term) {
  const auto x = [&](const Point& point) { return term == nullptr ? 0 : (*term)[point.place]; };
  double weights = 0;
  double mean_x = 0;
  double mean_y = 0;
  for (const Point& point : points) {
    weights += point.weight;
    mean_x += point.weight * x(point);
    mean_y += point.weight * point.value;
  }
  mean_x /= weights;
  mean_y /= weights;
  double xx = 0;
  double xy = 0;
  for (const Point& point : points) {
    xx += point.weight * (x(point) - mean_x) * (x(point) - mean_x);
    xy += point.weight * (x(point) - mean_x) * (point.value - mean_y);
  }
  const double inverse = term == nullptr ? 0 : 1 / xx;
  const double slope = xy * inverse;
  double squares = 0;
  double left_out = 0;
  for (const Point& point : points) {
    const double away = x(point) - mean_x;
    const double residual = point.value - mean_y - slope * away;
    const double square = point.weight * residual * residual;
    const double rest = 1 - point.weight * (1 / weights + away * away * inverse);
    squares += square;
    left_out += square / (rest * rest);
  }
  const auto count = static_cast<double>(points.size());
  return {mean_y - slope * mean_x, slope, std::sqrt(left_out / count),
          slope / std::sqrt(squares / (count - 2) * inverse)};
}

std::string significant(double value) {
  char digits[32];
  return {digits,
          std::to_chars(digits, std::end(digits), value, std::chars_format::general, 3).ptr};
}

}  // namespace

double Law::at(double size) const { return std::max(0.0, c0 + c1 * term_at(twelfths, logs, size)); }

std::string Law::text() const {
  std::string text = significant(c0);
  if (c1 == 0) return text;
  text += " + " + significant(c1);
  const int common = std::gcd(12, twelfths);
  if (twelfths != 0) text += " * p";
  if (common != 12) text += concat("^(", twelfths / common, "/", 12 / common, ")");
  if (common == 12 && twelfths != 0 && twelfths != 12) text += concat("^", twelfths / 12);
  if (logs > 0) text += logs == 1 ? " * log2(p)" : concat(" * log2(p)^", logs);
  return text;
}

LawFitter::LawFitter(const std::vector<double>& size_of_run) : sizes_(size_of_run) {
  std::ranges::sort(sizes_);
  sizes_.erase(std::ranges::unique(sizes_).begin(), sizes_.end());
  for (const double size : size_of_run)
    place_of_run_.push_back(std::ranges::lower_bound(sizes_, size) - sizes_.begin());
  for (const int twelfths : kTwelfths) {
    for (int logs = twelfths == 0 ? 1 : 0; logs <= (twelfths < 0 ? 0 : kMostLogs); ++logs) {
      Term& term = terms_.emplace_back(Term{twelfths, logs});
      for (const double size : sizes_) term.of_size.push_back(term_at(twelfths, logs, size));
    }
  }
}

std::optional<Law> LawFitter::fit(std::span<const Observation> observations) const {
  std::vector<Point> points(sizes_.size());
  for (const auto& [run, value] : observations) {
    Point& point = points[place_of_run_[run]];
    point = {place_of_run_[run], point.value + value, point.weight + 1};
  }
  std::erase_if(points,
                [](auto& point) { return point.weight == 0 || !std::isfinite(point.value); });
  if (points.size() < kLeastSizes) return std::nullopt;
  double greatest = 0;
  double least = HUGE_VAL;
  for (Point& point : points) {
    point.value /= point.weight;
    greatest = std::max(greatest, std::abs(point.value));
    if (point.value != 0) least = std::min(least, std::abs(point.value));
  }
  if (greatest == 0) return Law{.sizes = points.size()};
  // A zero, such as the time for messages on one rank, weighs as the least value that is not.
  for (Point& point : points) point.weight = std::pow(std::max(std::abs(point.value), least), -2);

  const Line constant = fit_line(points, nullptr);
  Law best{.c0 = constant.intercept, .error = constant.error, .sizes = points.size()};
  double best_score = constant.error + kRoundingError;
  for (const Term& term : terms_) {
    const Line line = fit_line(points, &term.of_size);
    const double score = (line.error + kRoundingError) * handicap(term.twelfths, term.logs);
    if (!(score < best_score && line.slope > 0)) continue;
    if (!(t_tail(line.t, static_cast<double>(points.size() - 2)) < kSlopeRisk)) continue;
    best = {line.intercept, line.slope, term.twelfths, term.logs, line.error, points.size()};
    best_score = score;
  }
  return best;
}

}  // namespace harrow::profile
