#include "runtime/schedule/queue_list.h"

#include "runtime/schedule/queue.h"

namespace weft {

void QueueList::add(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  queues_.insert(&queue);
}

void QueueList::remove(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  queues_.erase(&queue);
  std::erase_if(defaults_, [&](const auto& entry) { return entry.second == &queue; });
}

Ref<Queue> QueueList::live_default(const Device& device) const {
  const auto found = defaults_.find(&device);
  return found != defaults_.end() ? Ref<Queue>::if_alive(*found->second) : Ref<Queue>();
}

Ref<Queue> QueueList::default_on(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  return live_default(device);
}

Ref<Queue> QueueList::make_default_if_none(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  if (Ref<Queue> existing = live_default(queue.device())) return existing;
  defaults_[&queue.device()] = &queue;
  return queue;
}

void QueueList::make_default(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  defaults_[&queue.device()] = &queue;
}

void QueueList::wait_for_all() const {
  std::vector<Ref<Event>> events;
  {
    // The pointers are safe to use under this lock: ~Queue takes it before it destroys anything.
    const std::scoped_lock lock(mutex_);
    for (Queue* queue : queues_) queue->list_unfinished(events);
  }
  for (const Ref<Event>& event : events) event->wait();
}

}  // namespace weft
