// The compiler's process: its request loop, its stack and its memory limit.
#include <future>
#include <thread>

#include "compiler/server/server.h"
#include "support/machine.h"
#include "support/process/helper_side.h"
#include "support/settings.h"
#include "support/text.h"
#include "support/threads.h"

namespace weft {
namespace {

/// A large stack is cheap: only the pages that are touched use memory.
constexpr uint64_t max_stack_bytes = sizeof(void*) == 8 ? 512 << 20 : 64 << 20;
constexpr std::chrono::seconds idle_time(30);
constexpr std::chrono::milliseconds watch_interval(100);
constexpr size_t watching_stack_bytes = 256 << 10;

std::optional<Bytes> receive_message(ParentChannel& parent) {
  const std::optional<Bytes> size = parent.receive(sizeof(uint64_t), idle_time);
  return size ? parent.receive(decode<uint64_t>(*size), idle_time) : std::nullopt;
}

/// Ends the process if the application has exited, or if a compilation uses too much memory.
void watch(const ParentChannel& parent) {
  const uint64_t setting = settings().compile_megabytes == 0 ? UINT64_MAX : settings().compile_megabytes;
  const uint64_t megabytes = std::min(setting, (usable_memory_bytes() >> 20) / 4 * 3);
  const std::string excess =
      concat("it needed over ", megabytes, " MiB of memory, which is ",
             megabytes == setting ? "the limit that WEFT_COMPILE_MB sets\n" : "most of what there is\n");
  while (true) {
    std::this_thread::sleep_for(watch_interval);
    if (parent.has_gone()) give_up("");
    if (private_resident_bytes() >> 20 > megabytes) give_up(excess);
  }
}

}  // namespace

void serve() {
  ParentChannel& parent = *new ParentChannel;  // Leaked, since the watcher thread never ends.
  start_thread([&parent] { watch(parent); }, watching_stack_bytes);
  while (const std::optional<Bytes> message = receive_message(parent)) {
    if (!parent.send(encode(encode(answer(decode<Request>(*message)))))) return;
  }
}

void run_guarded(const std::function<void()>& work) {
  set_up_helper_memory();
  const auto task = std::make_shared<std::packaged_task<void()>>([&] {
    report_crashes();
    work();
  });
  std::future<void> done = task->get_future();
  start_thread([task] { (*task)(); }, std::min(max_stack_bytes, usable_memory_bytes() / 8));
  done.get();
}

}  // namespace weft
