// Times the n-body example beside the same step in AVX2 intrinsics, written by hand for each
// layout.
#include <immintrin.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <vector>

#include "../../examples/layout/nbody.hpp"
#include "harrow/layout/copy.hpp"

namespace {

using namespace harrow::layout;
using nbody::Particle;

constexpr std::size_t kParticles = 1024;
enum Column : std::uint8_t { kX, kY, kZ, kVx, kVy, kVz, kMass, kColumns };

struct Structs {
  using Layout = AoS;
  float* first;

  explicit Structs(View<Particle, AoS> view) : first(&view[0].position.x) {}
  float& at(int column, std::size_t i) const { return first[i * kColumns + column]; }
  __m256 load(int column, std::size_t i) const {
    return _mm256_setr_ps(at(column, i), at(column, i + 1), at(column, i + 2), at(column, i + 3),
                          at(column, i + 4), at(column, i + 5), at(column, i + 6),
                          at(column, i + 7));
  }
  void store(int column, std::size_t i, __m256 values) const {
    for (int lane = 0; lane < 8; ++lane) at(column, i + lane) = values[lane];
  }
};

template <class Self>
struct WholeVectors {
  __m256 load(int column, std::size_t i) const { return _mm256_loadu_ps(&self().at(column, i)); }
  void store(int column, std::size_t i, __m256 values) const {
    _mm256_storeu_ps(&self().at(column, i), values);
  }

 private:
  friend Self;
  WholeVectors() = default;
  const Self& self() const { return static_cast<const Self&>(*this); }
};

struct Columns : WholeVectors<Columns> {
  using Layout = SoA;
  float* columns[kColumns];

  explicit Columns(View<Particle, SoA> view) {
    for (int i = 0; i < kColumns; ++i) columns[i] = reinterpret_cast<float*>(view.block(i));
  }
  float& at(int column, std::size_t i) const { return columns[column][i]; }
};

struct Tiles : WholeVectors<Tiles> {
  using Layout = AoSoA<8>;
  float (*tiles)[kColumns][8];

  explicit Tiles(View<Particle, Layout> view)
      : tiles(reinterpret_cast<decltype(tiles)>(view.block(0))) {}
  float& at(int column, std::size_t i) const { return tiles[i / 8][column][i % 8]; }
};

template <class Memory>
void accelerate_by_hand(Memory memory, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 8) {
    const __m256 x = memory.load(kX, i);
    const __m256 y = memory.load(kY, i);
    const __m256 z = memory.load(kZ, i);
    __m256 vx = memory.load(kVx, i);
    __m256 vy = memory.load(kVy, i);
    __m256 vz = memory.load(kVz, i);
    for (std::size_t j = 0; j < count; ++j) {
      const __m256 dx = _mm256_sub_ps(_mm256_set1_ps(memory.at(kX, j)), x);
      const __m256 dy = _mm256_sub_ps(_mm256_set1_ps(memory.at(kY, j)), y);
      const __m256 dz = _mm256_sub_ps(_mm256_set1_ps(memory.at(kZ, j)), z);
      const __m256 square = _mm256_fmadd_ps(
          dz, dz,
          _mm256_fmadd_ps(dy, dy, _mm256_fmadd_ps(dx, dx, _mm256_set1_ps(nbody::kSoftening))));
      const __m256 pull = _mm256_div_ps(_mm256_set1_ps(nbody::kTimeStep * memory.at(kMass, j)),
                                        _mm256_mul_ps(square, _mm256_sqrt_ps(square)));
      vx = _mm256_fmadd_ps(dx, pull, vx);
      vy = _mm256_fmadd_ps(dy, pull, vy);
      vz = _mm256_fmadd_ps(dz, pull, vz);
    }
    memory.store(kVx, i, vx);
    memory.store(kVy, i, vy);
    memory.store(kVz, i, vz);
  }
}

template <class Memory>
void advance_by_hand(Memory memory, std::size_t count) {
  const __m256 step = _mm256_set1_ps(nbody::kTimeStep);
  for (std::size_t i = 0; i < count; i += 8) {
    for (int axis = 0; axis < 3; ++axis)
      memory.store(kX + axis, i,
                   _mm256_fmadd_ps(step, memory.load(kVx + axis, i), memory.load(kX + axis, i)));
  }
}

[[gnu::noinline]] double seconds_for(int calls, auto work) {
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) {
    work();
    asm volatile("" ::: "memory");
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

void race(const char* layout, const char* part, int calls, auto through_views, auto by_hand) {
  double views = 1e9;
  double hand = 1e9;
  for (int round = 0; round < 200; ++round) {
    views = std::min(views, seconds_for(calls, through_views));
    hand = std::min(hand, seconds_for(calls, by_hand));
  }
  std::printf("%-9s %-11s views %8.2f us, by hand %8.2f us: %.2f\n", layout, part, 1e6 * views,
              1e6 * hand, hand / views);
}

// Returns whether both ways agree.
template <class Memory>
bool compare(const char* name) {
  const auto start = nbody::random_particles(kParticles);
  auto first = allocate<Particle, typename Memory::Layout>(kParticles);
  auto second = allocate<Particle, typename Memory::Layout>(kParticles);
  copy(start, first);
  copy(start, second);
  const Memory memory(second.view());
  race(
      name, "accelerate", 1, [&] { nbody::accelerate(first.view()); },
      [&] { accelerate_by_hand(memory, second.size()); });
  race(
      name, "advance", 100, [&] { nbody::advance(first.view()); },
      [&] { advance_by_hand(memory, second.size()); });
  for (std::size_t i = 0; i < kParticles; ++i) {
    const float expected = second[i].position.z;
    if (!(std::abs(first[i].position.z - expected) < 1e-2F * (1 + std::abs(expected))))
      return false;
  }
  return true;
}

}  // namespace

int main() try {
  if (compare<Structs>("AoS") && compare<Columns>("SoA") && compare<Tiles>("AoSoA<8>"))
    return EXIT_SUCCESS;
  std::fputs("the two ways differ in their results\n", stderr);
  return EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
