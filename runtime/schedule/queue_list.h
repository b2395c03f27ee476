#pragma once

#include <map>
#include <mutex>
#include <unordered_set>

#include "runtime/objects/object.h"

namespace weft {

class Device;
class Queue;

/// The queues of a context. The list does not keep them alive.
class QueueList {
 public:
  void add(Queue& queue);
  void remove(Queue& queue);

  /// The default on-device queue of a device, or null.
  Ref<Queue> default_on(const Device& device) const;
  void make_default(Queue& queue);
  /// Makes a queue its device's default on-device queue, unless there already is one. Returns the default.
  Ref<Queue> make_default_if_none(Queue& queue);

  /// Waits for every command that has been enqueued so far.
  void wait_for_all() const;

 private:
  Ref<Queue> live_default(const Device& device) const;

  /// Guards the members below. It is locked before a queue's mutex. No queue may be released while it is
  /// held, since ~Queue locks it.
  mutable std::mutex mutex_;
  std::unordered_set<Queue*> queues_;
  std::map<const Device*, Queue*> defaults_;
};

}  // namespace weft
