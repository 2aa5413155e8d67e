#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/mutex.hpp"

namespace harrow {

/// Why a matcher cannot run a pattern.
struct Refusal {
  std::string_view reason;
};

/// What a matcher would run, or its refusal.
template <class T>
class Expected {
 public:
  Expected(T value) : value_(std::make_unique<T>(std::move(value))) {}
  Expected(std::unique_ptr<T> value) : value_(std::move(value)) {}
  Expected(Refusal refusal) : refusal_(refusal) {}

  explicit operator bool() const { return value_ != nullptr; }
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_.get(); }
  Refusal refusal() const { return refusal_; }

 private:
  std::unique_ptr<T> value_;
  Refusal refusal_;
};

/// A value built on first use, from any thread. A build that throws is tried again next time.
template <class T>
class Lazy {
 public:
  template <class Build>
  const T& get(Build build) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::unique_ptr<T>(new T(build()));
    return *value_;
  }

 private:
  mutable Mutex mutex_;
  mutable std::unique_ptr<T> value_;
};

}  // namespace harrow
