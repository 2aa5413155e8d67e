#pragma once

#include <array>

#include "base/buffer.hpp"
#include "base/thread_pool.hpp"
#include "regex/engines/backtrack/backtracker.hpp"

namespace harrow::regex {

/// The scratch of the backtracker and the counters on the host.
class GrowingScratch {
 public:
  static constexpr std::size_t kSpareMarkWords = 16;

  /// `most_bytes` is for each array.
  explicit GrowingScratch(const Machine& machine, std::size_t most_bytes = kMostScratchBytes)
      : most_bytes_(most_bytes) {
    of(Area::kSlots).resize(2 * machine.slot_count);
  }

  bool reserve_frames(std::size_t count) { return count <= frames_.size() || grow(frames_, count); }
  bool reserve(Area area, std::size_t count) {
    return count <= of(area).size() || grow(of(area), count);
  }
  Frame& frame(std::size_t index) { return frames_[index]; }
  std::uint32_t& word(Area area, std::size_t index) { return of(area)[index]; }
  static void pause() { stop_if_interrupted(); }

 private:
  Buffer<std::uint32_t>& of(Area area) { return areas_[static_cast<std::size_t>(area)]; }

  template <class T>
  [[gnu::noinline]] bool grow(Buffer<T>& buffer, std::size_t count) const {
    if (count > most_bytes_ / sizeof(T)) return false;
    buffer.resize(count + 256);
    return true;
  }

  std::size_t most_bytes_;
  Buffer<Frame> frames_;
  std::array<Buffer<std::uint32_t>, 5> areas_;
};

}  // namespace harrow::regex
