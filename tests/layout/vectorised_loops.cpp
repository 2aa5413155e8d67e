// The loops whose machine code test_compilation.py reads.
#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/mapping/split.hpp"

using namespace harrow::layout;

struct Particle {
  float x, y, vx, vy;
};
HARROW_RECORD(Particle, x, y, vx, vy);

template <class Layout>
struct Loops {
  using Particles = View<Particle, Layout>;

  static void damp(Particles particles, float factor) {
    for_each(particles, [=](auto p) {
      p.x *= factor;
      p.y *= factor;
      p.vx *= factor;
      p.vy *= factor;
    });
  }
  static void weigh(Particles weights, Particles particles) {
    for_each(weights, particles, [](auto w, auto p) {
      p.x *= w.x;
      p.y *= w.y;
      p.vx *= w.vx;
      p.vy *= w.vy;
    });
  }
  static float sum_squares(Particles particles) {
    return transform_reduce(
        particles, 0.0F, [](auto p) { return p.x * p.x + p.y * p.y + p.vx * p.vx + p.vy * p.vy; });
  }
};

template struct Loops<AoS>;
template struct Loops<SoA>;
template struct Loops<SingleBlockSoA>;
template struct Loops<AoSoA<4>>;
template struct Loops<AoSoA<8>>;
template struct Loops<AoSoA<32>>;
template struct Loops<Split<Select<&Particle::x, &Particle::y>, AoSoA<8>, SoA>>;
