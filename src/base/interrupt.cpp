#include <chrono>

#include "harrow/regex/runtime.hpp"

namespace harrow {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kCheckInterval(50);

thread_local InterruptCheck* current_check = nullptr;
thread_local Clock::time_point last_check;

}  // namespace

InterruptCheck::InterruptCheck(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(current_check, this)) {
  last_check = Clock::now();
}

InterruptCheck::~InterruptCheck() { current_check = outer_; }

void InterruptCheck::poll() {
  if (current_check == nullptr || Clock::now() - last_check < kCheckInterval) return;
  current_check->check_();
  last_check = Clock::now();
}

}  // namespace harrow
