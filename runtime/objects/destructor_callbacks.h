#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "runtime/objects/error.h"

namespace weft {

/// Calls what was added, last first, when it is destroyed.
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
  std::mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
};

}  // namespace weft
