#pragma once

#include <pthread.h>

#include <mutex>

namespace harrow {

/// A mutex that no thread holds at a `fork`, which waits for that. The child has none of the other
/// threads, so it could neither take such a mutex nor trust what it guards. A holder must not wait
/// for anything that the forking thread may have, such as Python's GIL.
class Mutex {
 public:
  void lock();
  void unlock();

 private:
  // Not std::mutex, which on macOS has a destructor: threads may still need it at the process's
  // exit.
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

}  // namespace harrow
