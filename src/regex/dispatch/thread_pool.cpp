#include "regex/dispatch/thread_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace harrow::regex {
namespace {

class Job {
 public:
  Job(std::size_t count, const std::function<void(std::size_t)>& task)
      : count_(count), task_(task) {}

  void work() noexcept {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        task_(index);
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(error_mutex_);
        if (index > failed_index_) continue;
        failed_index_ = index;
        error_ = std::current_exception();
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

  std::size_t helpers = 0;  // at work on it; guarded by the pool's mutex

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>& task_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex error_mutex_;
  std::size_t failed_index_ = SIZE_MAX;
  std::exception_ptr error_;
};

class Pool {
 public:
  /// Pools are never destroyed: their threads wait until the process ends. A forked child has none
  /// of those threads, so it starts afresh.
  static Pool& instance() {
    static Pool* pool = [] {
      pthread_atfork(nullptr, nullptr, [] { new (&instance()) Pool; });
      return new Pool;
    }();
    return *pool;
  }

  void run(Job& job, std::size_t helpers) {
    std::unique_lock lock(mutex_);
    start_threads(helpers);
    invitations_.insert(invitations_.end(), helpers, &job);
    lock.unlock();
    invited_.notify_all();
    job.work();
    lock.lock();
    std::erase(invitations_, &job);
    helper_left_.wait(lock, [&] { return job.helpers == 0; });
  }

 private:
  void start_threads(std::size_t wanted) {
    try {
      for (; thread_count_ < wanted; ++thread_count_) std::thread([this] { help(); }).detach();
    } catch (const std::system_error&) {
      return;  // the caller works too, so fewer threads only take longer
    }
  }

  void help() {
    std::unique_lock lock(mutex_);
    while (true) {
      invited_.wait(lock, [&] { return !invitations_.empty(); });
      Job& job = *invitations_.front();
      invitations_.pop_front();
      ++job.helpers;
      lock.unlock();
      job.work();
      lock.lock();
      --job.helpers;
      helper_left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable invited_;
  std::condition_variable helper_left_;
  std::deque<Job*> invitations_;
  std::size_t thread_count_ = 0;
};

}  // namespace

void run_tasks(std::size_t count, std::size_t threads,
               const std::function<void(std::size_t)>& task) {
  Job job(count, task);
  if (count > 1 && threads > 1) {
    Pool::instance().run(job, std::min(count, threads) - 1);
  } else {
    job.work();
  }
  job.rethrow();
}

}  // namespace harrow::regex
