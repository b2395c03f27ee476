#include "runtime/queue_list.h"

#include "runtime/queue.h"

namespace weft {

void QueueList::add(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  queues_.push_back(&queue);
}

void QueueList::remove(const Queue& queue) {
  const std::scoped_lock lock(mutex_);
  std::erase(queues_, &queue);
  std::erase_if(defaults_, [&](const auto& entry) { return entry.second == &queue; });
}

Queue* QueueList::default_on(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  const auto found = defaults_.find(&device);
  return found != defaults_.end() ? found->second : nullptr;
}

void QueueList::make_default(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  defaults_[&queue.device()] = &queue;
}

void QueueList::wait_for_all() const {
  std::vector<Ref<Event>> events;
  {
    // A queue that is being destroyed waits for this lock before it loses anything.
    const std::scoped_lock lock(mutex_);
    for (Queue* queue : queues_) queue->list_unfinished(events);
  }
  for (const Ref<Event>& event : events) event->wait();
}

}  // namespace weft
