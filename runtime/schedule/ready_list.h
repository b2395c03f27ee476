#pragma once

#include "runtime/schedule/event.h"

namespace weft {

/// A queue's ready commands, in the order in which they became ready. The list is intrusive, because commands
/// become ready where a failed allocation could not be reported. Every operation takes constant time.
class ReadyList {
 public:
  /// Null if the list is empty.
  Event* first() const { return first_.get(); }
  /// The event must belong to the queue that owns this list.
  static bool contains(const Event& event) { return event.ready_link_ != nullptr; }

  void push(Event& event) {
    *end_ = event;
    event.ready_link_ = std::exchange(end_, &event.next_ready_);
  }

  Ref<Event> take(Event& event) {
    Ref<Event>* link = std::exchange(event.ready_link_, nullptr);
    Ref<Event> taken = std::exchange(*link, std::move(event.next_ready_));
    (*link ? (*link)->ready_link_ : end_) = link;
    return taken;
  }

 private:
  Ref<Event> first_;
  Ref<Event>* end_ = &first_;
};

}  // namespace weft
