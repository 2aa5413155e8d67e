#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <random>

#include "regex/cuda/runtime/backend.hpp"

namespace harrow::regex::cuda {

class Fibers;

/// One thread's view of its block. See kernels/block.hpp.
class SimulatedBlock {
 public:
  SimulatedBlock(LaunchShape shape, std::uint32_t index, std::uint32_t thread, std::uint8_t* shared,
                 Fibers* fibers)
      : shape_(shape), index_(index), thread_(thread), shared_(shared), fibers_(fibers) {}

  std::uint32_t thread() const { return thread_; }
  std::uint32_t size() const { return shape_.block; }
  std::uint32_t index() const { return index_; }
  std::uint32_t count() const { return shape_.grid; }
  std::uint8_t* shared() const { return shared_; }
  void barrier() const;
  std::uint32_t ballot(bool flag) const;
  std::uint32_t shuffle(std::uint32_t value, std::uint32_t lane) const;
  static void start_copy(void* to, const void* from);
  static void end_copies() {}

 private:
  LaunchShape shape_;
  std::uint32_t index_;
  std::uint32_t thread_;
  std::uint8_t* shared_;
  Fibers* fibers_;
};

using SimulatedKernel = std::function<void(SimulatedBlock&)>;

enum class Waiting : std::uint8_t { kNever, kPossible };

/// Runs the blocks in a random order, and their threads in a new one between any two barriers, so
/// that a missing barrier gives a wrong result. Shared memory starts as garbage.
void simulate(const SimulatedKernel& kernel, Waiting waiting, LaunchShape shape,
              std::minstd_rand& random);

}  // namespace harrow::regex::cuda
