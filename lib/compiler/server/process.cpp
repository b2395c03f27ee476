// The compiler as a process: its requests and its stack.
#include <future>

#include "compiler/server/server.h"
#include "support/helper_side.h"
#include "support/threads.h"

namespace weft {
namespace {

/// Only the pages that are touched cost memory.
constexpr size_t stack_bytes = sizeof(void*) == 8 ? 512 << 20 : 64 << 20;
constexpr std::chrono::seconds idle_time(30);

std::optional<Bytes> receive_message(ParentChannel& parent) {
  const std::optional<Bytes> size = parent.receive(sizeof(uint64_t), idle_time);
  return size ? parent.receive(decode<uint64_t>(*size), idle_time) : std::nullopt;
}

}  // namespace

void serve() {
  ParentChannel parent;
  while (const std::optional<Bytes> message = receive_message(parent)) {
    if (!parent.send(encode(encode(answer(decode<Request>(*message)))))) return;
  }
}

void run_guarded(const std::function<void()>& work) {
  tune_heap();
  const auto task = std::make_shared<std::packaged_task<void()>>([&] {
    report_crashes();
    work();
  });
  std::future<void> done = task->get_future();
  start_thread([task] { (*task)(); }, stack_bytes);
  done.get();
}

}  // namespace weft
