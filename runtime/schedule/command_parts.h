// One command that runs on several queues.
#pragma once

#include "runtime/schedule/queue.h"

namespace weft {

struct CommandPart {
  Ref<Queue> queue;
  Task task;
  std::vector<size_t> earlier;  ///< The indices of the parts that it waits for, all below its own.
};

/// Enqueues each part after `waits`. Returns the event of a command on `queue` that ends when all have. If
/// this throws, no part runs.
Ref<Event> enqueue_in_parts(Queue& queue, cl_command_type type, std::vector<CommandPart> parts,
                            std::vector<Ref<Event>> waits, bool observed);

}  // namespace weft
