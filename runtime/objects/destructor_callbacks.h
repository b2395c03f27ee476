#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "runtime/objects/error.h"

namespace weft {

/// The application's destructor callbacks of one object. Destroying this calls them, in reverse order of
/// registration.
class DestructorCallbacks {
 public:
  ~DestructorCallbacks() {
    for (; !callbacks_.empty(); callbacks_.pop_back()) call_back(callbacks_.back());
  }

  void add(std::function<void()> callback) {
    const std::scoped_lock lock(mutex_);
    callbacks_.push_back(std::move(callback));
  }

 private:
  std::mutex mutex_;  ///< Guards `callbacks_`. No other lock is taken while it is held.
  std::vector<std::function<void()>> callbacks_;
};

}  // namespace weft
