#include "runtime/schedule/semaphore.h"

#include "runtime/schedule/queue.h"

namespace weft {

Ref<Event> Semaphore::next_gate() {
  Ref<Event> gate = make<Event>(*context_);
  std::unique_lock lock(mutex_);
  const std::optional<cl_int> status = std::exchange(unused_signal_, std::nullopt);
  if (!status) closed_gates_.push_back(gate);
  lock.unlock();
  if (status) gate->set_user_status(*status);
  return gate;
}

void Semaphore::open_gate(cl_int status) {
  std::unique_lock lock(mutex_);
  if (closed_gates_.empty()) {
    unused_signal_ = status;
    return;
  }
  const Ref<Event> gate = std::move(closed_gates_.front());
  closed_gates_.pop_front();
  lock.unlock();
  gate->set_user_status(status);
}

}  // namespace weft
