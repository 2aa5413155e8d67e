#pragma once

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
  std::mutex mutex_;
};

}  // namespace harrow
