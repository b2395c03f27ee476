#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "runtime/object.h"

namespace weft {

class Device;
class Queue;

/// A context's queues. It keeps none of them alive.
class QueueList {
 public:
  void add(Queue& queue);
  void remove(const Queue& queue);

  /// The queue that `get_default_queue` gives on a device, or null.
  Queue* default_on(const Device& device) const;
  void make_default(Queue& queue);

  /// Waits for every command that has been enqueued so far.
  void wait_for_all() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Queue*> queues_;
  std::map<const Device*, Queue*> defaults_;
};

}  // namespace weft
