// Where an operation's time goes. Each stage is an NVTX range in a build with CUDA, and adds to a
// total while stages are recorded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace harrow {

struct StageNode;

/// Marks a stage from its construction to its destruction, inside this thread's current stage.
class Stage {
 public:
  /// `bytes` and `rows` are what the stage reads.
  explicit Stage(const char* name, std::uint64_t bytes = 0, std::uint64_t rows = 0);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  /// For amounts that are known only later.
  void add(std::uint64_t bytes, std::uint64_t rows) {
    bytes_ += bytes;
    rows_ += rows;
  }

 private:
  StageNode* node_ = nullptr;  // null unless recorded
  std::int64_t start_nanoseconds_ = 0;
  std::uint64_t bytes_;
  std::uint64_t rows_;
};

struct StageTotal {
  std::vector<std::string> path;  // from the outermost stage to this one
  std::uint64_t calls = 0;
  /// Inner stages included, and summed over threads: so inner stages can add up to more.
  double seconds = 0;
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
};

/// Recording is for the whole process. While it is on, each GPU stage waits for its kernels.
void start_recording_stages();
/// The stages that ended since the start, each after the one that contains it.
std::vector<StageTotal> stop_recording_stages();

}  // namespace harrow
