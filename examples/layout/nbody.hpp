// One n-body step with explicit vectors, written once for every layout.
#pragma once

#include <random>

#include "harrow/layout/array.hpp"
#include "harrow/layout/simd.hpp"

namespace nbody {

namespace layout = harrow::layout;

struct Vector3 {
  float x, y, z;
};
HARROW_RECORD(Vector3, x, y, z);

struct Particle {
  Vector3 position, velocity;
  float mass;
};
HARROW_RECORD(Particle, position, velocity, mass);

inline constexpr std::size_t kLanes = layout::kNativeLanes<float>;
inline constexpr float kTimeStep = 1e-4F;
inline constexpr float kSoftening = 0.01F;

inline auto random_particles(std::size_t count) {
  auto particles = layout::allocate<Particle, layout::AoS>(count);
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (auto particle : particles)
    particle = {{normal(random), normal(random), normal(random)}, {0, 0, 0}, 1};
  return particles;
}

// A vector of particles stays in registers while each other one pulls on it.
template <class Layout>
void accelerate(layout::View<Particle, Layout> particles) {
  layout::for_each_simd<kLanes>(particles, [particles](auto p) {
    const auto x = p.position.x.load();
    const auto y = p.position.y.load();
    const auto z = p.position.z.load();
    auto vx = p.velocity.x.load();
    auto vy = p.velocity.y.load();
    auto vz = p.velocity.z.load();
    for (std::size_t j = 0; j < particles.size(); ++j) {
      const auto source = particles[j];
      const auto dx = source.position.x - x;
      const auto dy = source.position.y - y;
      const auto dz = source.position.z - z;
      const auto square = kSoftening + dx * dx + dy * dy + dz * dz;
      const auto pull = kTimeStep * source.mass / (square * sqrt(square));
      vx += dx * pull;
      vy += dy * pull;
      vz += dz * pull;
    }
    p.velocity.x = vx;
    p.velocity.y = vy;
    p.velocity.z = vz;
  });
}

template <class Layout>
void advance(layout::View<Particle, Layout> particles) {
  layout::for_each_simd<kLanes>(particles, [](auto p) {
    p.position.x += kTimeStep * p.velocity.x;
    p.position.y += kTimeStep * p.velocity.y;
    p.position.z += kTimeStep * p.velocity.z;
  });
}

}  // namespace nbody
