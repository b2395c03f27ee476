#include "runtime/schedule/task_sequence.h"

#include "runtime/schedule/trace.h"
#include "support/log.h"
#include "support/threads.h"

namespace weft {
namespace {

/// A task may run inside an enqueue only if its work has a small bound. Up to this many together still have
/// one.
constexpr ptrdiff_t most_tasks_in_enqueue = 16;

bool has_work(const std::shared_ptr<const Task>& task) { return task->run || task->issue; }

/// `stream` is null on a device without streams.
void execute_all(const SharedTasks& tasks, Stream* stream) {
  for (const auto& task : tasks) {
    if (task->issue) task->issue(*stream);
    if (!task->run) continue;
    if (stream != nullptr) stream->drain();
    task->run();
  }
}

/// The launches get a row of their own in the timeline, since they overlap the command that runs them.
void run_and_trace_all(const SharedTasks& tasks, const Device& device) {
  for (const auto& task : tasks) {
    const uint64_t start = now();
    if (task->run) task->run();
    if (task->kernel != nullptr) trace(timed_work(*task, device, nullptr, start, now()));
  }
}

/// If the device fails to capture the tasks, they are issued one by one.
Task captured(SharedTasks tasks, Device& device) {
  Task all = join_tasks(std::move(tasks), device);
  try {
    all.issue = [capture = device.capture(all.issue), kept_alive = all.issue](Stream& stream) {
      capture(stream);
    };
    all.placement = Placement::in_enqueue;  // Issuing a capture is one call, however many tasks it has.
  } catch (const Error& error) {
    log(LogLevel::info, "replaying commands one by one: ", error.what());
  }
  return all;
}

}  // namespace

Task join_tasks(SharedTasks tasks, Device& device) {
  const bool has_streams = device.has_streams();
  Task all;
  if (std::ranges::count_if(tasks, has_work) > most_tasks_in_enqueue) all.placement = Placement::any_thread;
  for (const auto& task : tasks) {
    all.placement =
        std::max(all.placement, has_streams && task->run ? Placement::any_thread : task->placement);
    all.may_block |= task->may_block;
    for (const MemoryAccess& access : task->accesses)
      if (access.memory->migrates()) all.accesses.push_back(access);
  }
  const auto shared = std::make_shared<const SharedTasks>(std::move(tasks));
  if (has_streams)
    all.issue = [shared](Stream& stream) { execute_all(*shared, &stream); };
  else if (is_tracing())
    all.run = [shared, &device] { run_and_trace_all(*shared, device); };
  else
    all.run = [shared] { execute_all(*shared, nullptr); };
  return all;
}

Task join_and_capture_tasks(const SharedTasks& tasks, Device& device) {
  SharedTasks result;
  SharedTasks run;
  const auto end_run = [&] {
    if (run.size() == 1) result.push_back(run.front());  // A single task is faster without a capture.
    if (run.size() > 1) result.push_back(std::make_shared<const Task>(captured(run, device)));
    run.clear();
  };
  for (const auto& task : tasks) {
    if (task->can_be_captured) {
      run.push_back(task);
    } else if (has_work(task)) {
      end_run();
      result.push_back(task);
    }
  }
  end_run();
  return join_tasks(std::move(result), device);
}

}  // namespace weft
