// One n-body step, written once and run on three layouts.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <random>

#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/array.hpp"
#include "harrow/layout/copy.hpp"

namespace layout = harrow::layout;

namespace {

struct Vector3 {
  float x, y, z;
};
HARROW_RECORD(Vector3, x, y, z);

struct Particle {
  Vector3 position, velocity;
  float mass;
};
HARROW_RECORD(Particle, position, velocity, mass);

constexpr std::size_t kParticles = 2048;
constexpr float kTimeStep = 1e-4F;
constexpr float kSoftening = 0.01F;

template <class Layout>
void step(layout::View<Particle, Layout> particles) {
  for (const Particle source : particles) {
    layout::for_each(particles, [source](auto p) {
      const float dx = source.position.x - p.position.x;
      const float dy = source.position.y - p.position.y;
      const float dz = source.position.z - p.position.z;
      const float square = dx * dx + dy * dy + dz * dz + kSoftening;
      const float pull = kTimeStep * source.mass / (square * std::sqrt(square));
      p.velocity.x += dx * pull;
      p.velocity.y += dy * pull;
      p.velocity.z += dz * pull;
    });
  }
  layout::for_each(particles, [](auto p) {
    p.position.x += kTimeStep * p.velocity.x;
    p.position.y += kTimeStep * p.velocity.y;
    p.position.z += kTimeStep * p.velocity.z;
  });
}

// Returns the kinetic energy after one step.
template <class Layout>
double simulate(const char* name, layout::View<const Particle, layout::AoS> start) {
  auto particles = layout::allocate<Particle, Layout>(start.size());
  layout::copy(start, particles);

  const auto begin = std::chrono::steady_clock::now();
  step(particles.view());
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - begin;

  const double energy = layout::transform_reduce(particles, 0.0, [](auto p) {
    const Vector3 v = p.velocity;
    return p.mass * (v.x * v.x + v.y * v.y + v.z * v.z) / 2;
  });
  std::printf("%-10s %6.2f ms   kinetic energy %.5f\n", name, time.count(), energy);
  return energy;
}

}  // namespace

int main() try {
  auto start = layout::allocate<Particle, layout::AoS>(kParticles);
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (auto particle : start) {
    particle = {{normal(random), normal(random), normal(random)}, {0, 0, 0}, 1};
  }

  const double expected = simulate<layout::AoS>("AoS", start);
  const auto agrees = [&](double energy) { return std::abs(energy - expected) < 1e-4 * expected; };
  const bool columns_agree = agrees(simulate<layout::SoA>("SoA", start));
  const bool tiles_agree = agrees(simulate<layout::AoSoA<16>>("AoSoA<16>", start));
  return columns_agree && tiles_agree ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
