#include "base/mutex.hpp"

#include <pthread.h>

namespace harrow {
namespace {

/// Shared by the threads that hold any mutex, and taken whole by a fork.
pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
/// Only a thread's outermost mutex passes the gate, so a waiting fork cannot block an inner one.
thread_local int held = 0;

[[maybe_unused]] const int kRegistered =
    pthread_atfork([] { pthread_rwlock_wrlock(&gate); }, [] { pthread_rwlock_unlock(&gate); },
                   // The lock knows its owner by an id that the child does not have.
                   [] { pthread_rwlock_init(&gate, nullptr); });

}  // namespace

void Mutex::lock() {
  if (held++ == 0) pthread_rwlock_rdlock(&gate);
  pthread_mutex_lock(&mutex_);
}

void Mutex::unlock() {
  pthread_mutex_unlock(&mutex_);
  if (--held == 0) pthread_rwlock_unlock(&gate);
}

}  // namespace harrow
