#pragma once

#include <map>
#include <mutex>
#include <unordered_set>

#include "runtime/objects/object.h"

namespace weft {

class Device;
class Queue;

/// A context's queues. It keeps none of them alive.
class QueueList {
 public:
  void add(Queue& queue);
  void remove(Queue& queue);

  /// The queue that `get_default_queue` gives on a device, or null.
  Ref<Queue> default_on(const Device& device) const;
  void make_default(Queue& queue);
  /// Makes a queue the default unless its device has one. Returns whichever is the default then.
  Ref<Queue> make_default_if_none(Queue& queue);

  /// Waits for every command that has been enqueued so far.
  void wait_for_all() const;

 private:
  Ref<Queue> live_default(const Device& device) const;

  /// Guards all below. It is locked before a queue's, and no queue may be released under it.
  mutable std::mutex mutex_;
  std::unordered_set<Queue*> queues_;
  std::map<const Device*, Queue*> defaults_;
};

}  // namespace weft
