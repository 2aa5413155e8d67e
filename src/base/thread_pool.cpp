#include "base/thread_pool.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "base/stage_tree.hpp"
#include "harrow/regex/runtime.hpp"

namespace harrow {
namespace {

constexpr std::chrono::milliseconds kWaitBetweenPolls(20);

class Job;
thread_local Job* current_job = nullptr;
thread_local std::size_t current_thread_limit = 0;

/// Ends a task whose job was interrupted. The job reports the interruption in its place.
struct Abandoned : std::exception {};

class Job {
 public:
  Job(std::size_t count, const std::function<void(std::size_t)>& task)
      : count_(count), task_(task) {}

  void work() noexcept {
    const ThreadLimit limit(thread_limit_);
    Job* const outer_job = std::exchange(current_job, this);
    StageNode* const outer_stage = std::exchange(current_stage(), stage_);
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
    current_stage() = outer_stage;
    current_job = outer_job;
  }

  bool was_started_by(const Job& job) const { return outer_ == &job; }

  /// Only the outermost caller's thread has a check, so only it sets the interruption.
  bool poll_interruption() noexcept {
    if (outer_ != nullptr) return outer_->poll_interruption();
    try {
      if (!is_interrupted_) InterruptCheck::poll();
    } catch (...) {
      interruption_ = std::current_exception();
      is_interrupted_ = true;
    }
    return is_interrupted_;
  }

  void rethrow() const {
    if (interruption_) std::rethrow_exception(interruption_);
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
  std::exception_ptr interruption_;
  std::atomic<bool> is_interrupted_ = false;
  StageNode* stage_ = current_stage();
  Job* outer_ = current_job;
  std::size_t thread_limit_ = current_thread_limit;
};

class Workers {
 public:
  /// They are never destroyed: their threads wait until the process ends. A forked child has none
  /// of those threads, so it starts afresh.
  static Workers& instance() {
    static Workers* pool = [] {
      pthread_atfork(nullptr, nullptr, [] { new (&instance()) Workers; });
      return new Workers;
    }();
    return *pool;
  }

  void run(Job& job, std::size_t helpers) {
    std::unique_lock lock(mutex_);
    start_threads(helpers);
    invitations_.insert(invitations_.end(), helpers, &job);
    lock.unlock();
    invited_.notify_all();
    changed_.notify_all();
    job.work();
    lock.lock();
    std::erase(invitations_, &job);
    // A task that is still running may share its own work out, and then this thread takes some.
    const auto inner_job = [&] {
      return std::ranges::find_if(invitations_,
                                  [&](const Job* other) { return other->was_started_by(job); });
    };
    while (job.helpers > 0) {
      if (const auto invitation = inner_job(); invitation != invitations_.end()) {
        accept(invitation, lock);
      } else {
        changed_.wait_for(lock, kWaitBetweenPolls);
        lock.unlock();
        job.poll_interruption();
        lock.lock();
      }
    }
  }

 private:
  void start_threads(std::size_t wanted) {
    try {
      for (; thread_count_ < wanted; ++thread_count_) start_thread();
    } catch (const std::exception&) {
      return;  // the caller works too, so fewer threads only take longer
    }
  }

  /// In a loaded library, a thread's first use of a thread-local allocates, as does its first
  /// exception, and glibc aborts if that fails. So it does both at once, in room kept for that.
  void start_thread() {
    constexpr std::size_t kRoom = std::size_t{1} << 20;
    void* pages = mmap(nullptr, kRoom, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    std::unique_ptr<void, decltype([](void* at) { munmap(at, kRoom); })> room(pages);
    std::promise<void> ready;
    const std::future<void> is_ready = ready.get_future();
    std::thread([this, kept = std::move(room), promise = std::move(ready)]() mutable {
      kept.reset();
      current_job = nullptr;
      static_cast<void>(std::current_exception());
      promise.set_value();
      help();
    }).detach();
    is_ready.wait();
  }

  void help() {
    std::unique_lock lock(mutex_);
    while (true) {
      invited_.wait(lock, [&] { return !invitations_.empty(); });
      accept(invitations_.begin(), lock);
    }
  }

  void accept(const std::deque<Job*>::iterator& invitation, std::unique_lock<std::mutex>& lock) {
    Job& job = **invitation;
    invitations_.erase(invitation);
    ++job.helpers;
    lock.unlock();
    job.work();
    lock.lock();
    --job.helpers;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable invited_;
  std::condition_variable changed_;  // for callers: a helper left, or a job began
  std::deque<Job*> invitations_;
  std::size_t thread_count_ = 0;
};

}  // namespace

void run_tasks(std::size_t count, std::size_t threads,
               const std::function<void(std::size_t)>& task) {
  Job job(count, task);
  if (count > 1 && threads > 1) {
    Workers::instance().run(job, std::min(count, threads) - 1);
  } else {
    job.work();
  }
  job.rethrow();
}

ThreadLimit::ThreadLimit(std::size_t count) : outer_(std::exchange(current_thread_limit, count)) {}

ThreadLimit::~ThreadLimit() { current_thread_limit = outer_; }

std::size_t ThreadLimit::current() { return current_thread_limit; }

void stop_if_interrupted() {
  if (current_job == nullptr) return InterruptCheck::poll();
  if (current_job->poll_interruption()) throw Abandoned();
}

}  // namespace harrow
