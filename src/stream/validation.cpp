#include "stream/validation.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>

namespace harrow::stream {
namespace {

// A sum's error grows with its longest chain of additions. Every device keeps the chains in the
// element type to kSumRoundings, and then adds one double for at least kElementsPerPartial.
constexpr double kSumRoundings = 2048;
constexpr double kElementsPerPartial = 16384;

}  // namespace

Validator::Validator(const Problem& problem)
    : problem_(problem), expected_{rounded(kStartA), rounded(kStartB), rounded(kStartC)} {}

double Validator::rounded(double value) const {
  return problem_.precision == Precision::kFloat ? static_cast<float>(value) : value;
}

// A device may fuse a multiplication and an addition, so each store may add one rounding error.
// The values shrink with every repetition; once subnormal, they have no relative precision.
bool Validator::is_close(double actual, double expected, double roundings, double count) const {
  const bool single = problem_.precision == Precision::kFloat;
  const double relative = (roundings + stores_) * (single ? FLT_EPSILON : DBL_EPSILON) +
                          count / kElementsPerPartial * DBL_EPSILON;
  const double absolute = count * (single ? FLT_MIN : DBL_MIN);
  return std::abs(actual - expected) <= relative * std::abs(expected) + absolute;
}

void Validator::follow(Kernel kernel, double sum) {
  auto& [a, b, c] = expected_;
  const double scalar = rounded(kScalar);
  switch (kernel) {
    case Kernel::kCopy: c = a; break;
    case Kernel::kMul: b = rounded(scalar * c); break;
    case Kernel::kAdd: c = rounded(a + b); break;
    case Kernel::kTriad: a = rounded(b + scalar * c); break;
    case Kernel::kNstream: a = rounded(a + rounded(b + scalar * c)); break;
    case Kernel::kDot:
    case Kernel::kRead: {
      const auto count = static_cast<double>(problem_.elements);
      const double expected = count * (kernel == Kernel::kDot ? a * b : a);
      auto& failure = wrong_sums_[static_cast<std::size_t>(kernel)];
      if (!failure && !is_close(sum, expected, kSumRoundings, count)) {
        failure = fmt::format("{} gave {}, expected {}", info(kernel).name, sum, expected);
      }
      return;
    }
  }
  ++stores_;
}

std::vector<std::string> Validator::failures(const Triple<Spread>& arrays) const {
  std::vector<std::string> messages;
  const auto check = [&](char array, const Spread& spread, double expected) {
    if (!is_close(spread.least, expected, 4, 1) || !is_close(spread.greatest, expected, 4, 1)) {
      messages.push_back(fmt::format("{}[] holds {} to {}, expected {}", array, spread.least,
                                     spread.greatest, expected));
    }
  };
  check('a', arrays.a, expected_.a);
  check('b', arrays.b, expected_.b);
  check('c', arrays.c, expected_.c);
  for (const auto& failure : wrong_sums_) {
    if (failure) messages.push_back(*failure);
  }
  return messages;
}

}  // namespace harrow::stream
