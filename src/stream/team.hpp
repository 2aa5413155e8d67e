#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace harrow::stream {

// Threads that each do their own fixed share of every job, so that a share's memory stays near the
// thread that first touched it. The caller is member 0.
class Team {
 public:
  explicit Team(std::size_t size);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  std::size_t size() const { return helpers_.size() + 1; }

  // Calls job(member) on every member and waits for all. The job must not throw.
  void run(const std::function<void(std::size_t)>& job);

 private:
  void serve(std::size_t member);
  void stop();

  const std::function<void(std::size_t)>* job_ = nullptr;  // null tells the helpers to leave
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<std::uint32_t> working_ = 0;
  std::vector<std::thread> helpers_;
};

}  // namespace harrow::stream
