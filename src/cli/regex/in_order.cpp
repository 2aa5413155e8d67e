#include "cli/regex/in_order.hpp"

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace harrow::cli {
namespace {

/// This many last steps may be left waiting before a thread has to wait with its own.
constexpr std::size_t kMostLeft = 6;

LastStep rethrow_later() {
  return [error = std::current_exception()] { std::rethrow_exception(error); };
}

class OrderedWork {
 public:
  OrderedWork(const std::function<Work()>& next, std::stop_source& stop)
      : next_(next), stop_(stop) {}

  void work() {
    std::size_t turn = 0;
    while (const Work taken = take(turn)) {
      LastStep last_step;
      try {
        last_step = taken();
      } catch (...) {
        last_step = rethrow_later();
      }
      finish(turn, std::move(last_step));
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  Work take(std::size_t& turn) {
    const std::scoped_lock lock(taking_);
    if (has_ended_ || stop_.stop_requested()) return {};
    turn = taken_++;
    has_ended_ = true;
    try {
      Work taken = next_();
      has_ended_ = !taken;
      return taken;
    } catch (...) {
      return [last_step = rethrow_later()] { return last_step; };
    }
  }

  void finish(std::size_t turn, LastStep last_step) {
    std::unique_lock lock(finishing_);
    turn_passed_.wait(lock, [&] { return turn <= finished_ + kMostLeft; });
    left_.emplace(turn, std::move(last_step));
    // While a step is being taken, its turn is not among those left, so no other can start.
    while (auto due = left_.extract(finished_)) {
      lock.unlock();
      take_last_step(std::exchange(due.mapped(), nullptr));
      lock.lock();
      ++finished_;
      turn_passed_.notify_all();
    }
  }

  void take_last_step(const LastStep& last_step) {
    try {
      if (!error_) last_step();
    } catch (...) {
      error_ = std::current_exception();
      stop_.request_stop();
    }
  }

  const std::function<Work()>& next_;
  std::stop_source& stop_;

  std::mutex taking_;
  std::size_t taken_ = 0;
  bool has_ended_ = false;

  std::mutex finishing_;
  std::condition_variable turn_passed_;
  std::map<std::size_t, LastStep> left_;
  std::size_t finished_ = 0;
  std::exception_ptr error_;
};

}  // namespace

void run_in_order(std::size_t threads, const std::function<Work()>& next, std::stop_source& stop) {
  OrderedWork batches(next, stop);
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back([&] { batches.work(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer only take longer
  }
  batches.work();
  helpers.clear();
  batches.rethrow();
}

}  // namespace harrow::cli
