// Ranks four layouts for an n-body step, and checks that they all give the same result.
#include "nbody.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/ranking.hpp"

int main() try {
  using namespace harrow::layout;
  std::vector<double> energies;
  const auto step = [&](auto particles) {
    nbody::accelerate(particles);
    nbody::advance(particles);
    energies.push_back(transform_reduce(particles, 0.0, [](auto p) {
      const nbody::Vector3 v = p.velocity;
      return p.mass * (v.x * v.x + v.y * v.y + v.z * v.z) / 2;
    }));
  };
  rank_layouts<AoS, SoA, SingleBlockSoA, AoSoA<16>>(nbody::random_particles(2050), step,
                                                    {.rounds = 5});

  const auto [least, greatest] = std::ranges::minmax(energies);
  std::printf("The kinetic energy is %.5f to %.5f.\n", least, greatest);
  return least > 0 && greatest - least < 1e-4 * least ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
