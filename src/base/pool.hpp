#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/mutex.hpp"

namespace harrow {

/// Objects that one thread at a time may change, kept between calls for what they have learnt.
template <class T>
class Pool {
 public:
  /// Null if the shelf is empty.
  std::shared_ptr<T> take() {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) return nullptr;
    std::shared_ptr<T> item = std::move(items_.back());
    items_.pop_back();
    return item;
  }

  void put(std::shared_ptr<T> item) noexcept {
    const std::scoped_lock lock(mutex_);
    try {
      items_.push_back(std::move(item));
    } catch (const std::bad_alloc&) {
      return;  // it can be built again
    }
  }

 private:
  Mutex mutex_;
  std::vector<std::shared_ptr<T>> items_;  // shared_ptr, so that T may be incomplete here
};

}  // namespace harrow
