// Draws the pictures of docs/layout.md into the folder named on the command line.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <stdexcept>
#include <string>

#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/array.hpp"
#include "harrow/layout/mapping/bit_packed.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "harrow/layout/svg.hpp"

using namespace harrow::layout;

namespace {

struct Particle {
  float x, y;
  std::uint16_t kind;
  double mass;
};
HARROW_RECORD(Particle, x, y, kind, mass);

// In AoS, over half of it is padding.
struct Reading {
  bool is_valid;
  double value;
  std::uint16_t sensor;
};
HARROW_RECORD(Reading, is_valid, value, sensor);

void save(const std::string& path, const std::string& svg) {
  if (!(std::ofstream(path) << svg << std::flush)) throw std::runtime_error("cannot write " + path);
}

template <class Layout>
std::string picture(const char* title) {
  return layout_svg<Particle, Layout>(8, {.title = title});
}

// Every particle moves in each of eight steps; two gain mass once.
std::string heat_picture() {
  auto particles = allocate<Particle, HeatMap<AoS, 2>>(8);
  for (int step = 0; step < 8; ++step) {
    for_each(particles, [](auto p) { p.x += p.y; });
    if (step % 4 == 0) particles[step].mass += 1;
  }
  return heat_map_svg(heat(particles), {.title = "HeatMap<AoS, 2>"});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: layout_pictures FOLDER");
  const std::string folder = argv[1];
  using Position = Select<&Particle::x, &Particle::y>;
  save(folder + "/aos.svg", picture<AoS>("AoS"));
  save(folder + "/min_padding.svg",
       layout_svg<Reading, MinPaddingAoS>(
           8, {.title = "MinPaddingAoS of {bool, double, uint16_t}: 16 bytes, not 24"}));
  save(folder + "/soa.svg", picture<SoA>("SoA"));
  save(folder + "/aosoa.svg", picture<AoSoA<4>>("AoSoA<4>"));
  save(folder + "/split.svg", picture<Split<Position, BitPackedFloats<5, 10>, PackedAoS>>(
                                  "Split<Position, BitPackedFloats<5, 10>, PackedAoS>"));
  save(folder + "/morton.svg",
       layout_svg<float, AoS, Morton>(Extents<4, 4>(), {.title = "4 x 4 floats in Morton order"}));
  save(folder + "/heat.svg", heat_picture());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
