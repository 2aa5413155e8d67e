#include "stream/team.hpp"

#include <chrono>
#include <stdexcept>
#include <string>
#include <system_error>

namespace harrow::stream {
namespace {

// Waking a sleeping thread takes longer than a kernel in cache, so stay awake for a while first.
std::uint32_t wait_for_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  const auto bedtime = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  while (value == old && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
  value.wait(old);
  return value;
}

}  // namespace

Team::Team(std::size_t size) {
  helpers_.reserve(size - 1);
  try {
    for (std::size_t member = 1; member < size; ++member) {
      helpers_.emplace_back(&Team::serve, this, member);
    }
  } catch (const std::system_error& error) {
    stop();
    throw std::runtime_error("cannot start " + std::to_string(size) + " threads: " + error.what());
  }
}

Team::~Team() { stop(); }

void Team::run(const std::function<void(std::size_t)>& job) {
  job_ = &job;
  working_ = helpers_.size();
  ++round_;
  round_.notify_all();
  job(0);
  for (std::uint32_t left = working_; left != 0;) left = wait_for_change(working_, left);
}

void Team::serve(std::size_t member) {
  for (std::uint32_t round = 0;;) {
    round = wait_for_change(round_, round);
    if (job_ == nullptr) return;
    (*job_)(member);
    if (--working_ == 0) working_.notify_one();
  }
}

void Team::stop() {
  job_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

}  // namespace harrow::stream
