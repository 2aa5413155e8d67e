// Records and checks that the layout tests share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "harrow/layout/view.hpp"

namespace harrow::layout::test {

struct Point {
  float x, y;
  friend bool operator==(const Point&, const Point&) = default;
};
HARROW_RECORD(Point, x, y);

enum class Kind : std::int8_t { kNegative = -2, kNone = 0, kPositive = 3 };

// Padding, every size of scalar, a nested record, and arrays of scalars and of records.
struct Shape {
  bool visible;
  double area;
  Kind kind;
  Point corners[2];
  std::array<std::uint16_t, 3> colour;
  std::int32_t id;
  friend bool operator==(const Shape&, const Shape&) = default;
};
HARROW_RECORD(Shape, visible, area, kind, corners, colour, id);

// Distinct for each seed below 1000, and exact in 11-bit integers and half-precision floats.
inline Shape shape_for(std::size_t seed) {
  const auto n = static_cast<int>(seed % 1000);
  const auto f = static_cast<float>(n);
  const auto u = static_cast<std::uint16_t>(n);
  return {n % 2 == 0,
          f / 4,
          n % 3 == 0 ? Kind::kNegative : Kind::kPositive,
          {{f + 1, -f}, {f + 2, f / 2}},
          {u, static_cast<std::uint16_t>(u + 7), static_cast<std::uint16_t>(2000 - u)},
          500 - n};
}

struct Body {
  float mass;
  std::int32_t id;
  double energy;
  friend bool operator==(const Body&, const Body&) = default;
};
HARROW_RECORD(Body, mass, id, energy);

inline Body body_for(std::size_t seed) {
  return {static_cast<float>(seed) / 2, static_cast<std::int32_t>(seed) + 1, -1.0 * seed};
}

struct Person {
  std::int16_t age;
  String name;
  Point home;
  LargeString story;
  friend bool operator==(const Person&, const Person&) = default;
};
HARROW_RECORD(Person, age, name, home, story);

template <class Records>
void fill(Records&& records, auto make) {
  const auto view = records.view();
  for (std::size_t i = 0; i < view.size(); ++i) view.nth(i) = make(i);
}

// How many records, from the first on, are what `make` gives for their position.
template <class Records>
std::size_t count_correct(const Records& records, auto make) {
  const auto view = records.view();
  using Record = typename decltype(view)::value_type;
  std::size_t count = 0;
  while (count < view.size() && static_cast<Record>(view.nth(count)) == make(count)) ++count;
  return count;
}

}  // namespace harrow::layout::test
