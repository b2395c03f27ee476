#include "runtime/schedule/command_parts.h"

namespace weft {

Ref<Event> enqueue_in_parts(Queue& queue, cl_command_type type, std::vector<CommandPart> parts,
                            std::vector<Ref<Event>> waits, bool observed) {
  const Ref<Event> start = make<Event>(queue.context());
  waits.push_back(start);
  try {
    std::vector<Ref<Event>> events;
    for (CommandPart& part : parts) {
      std::vector<Ref<Event>> own = part.earlier.empty() ? waits : std::vector<Ref<Event>>{};
      for (const size_t earlier : part.earlier) own.push_back(events[earlier]);
      events.push_back(part.queue->enqueue({type, std::move(part.task), own}));
    }
    Ref<Event> whole =
        queue.enqueue({.type = type, .waits = events, .observed = observed, .spans_queues = true});
    start->set_user_status(CL_COMPLETE);
    return whole;
  } catch (...) {
    start->set_user_status(CL_OUT_OF_HOST_MEMORY);
    throw;
  }
}

}  // namespace weft
