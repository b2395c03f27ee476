#include "runtime/device/device.h"

#include "runtime/programs/variants.h"
#include "runtime/schedule/child_commands.h"
#include "support/settings.h"

namespace weft {
namespace {

/// Adds nothing for memory that never migrates, as in a context with only the CPU.
void add_access(std::vector<MemoryAccess>& accesses, const Location& place, const Size3& size, Intent intent,
                DeviceMemory* where) {
  if (place.memory && place.memory->migrates())
    accesses.push_back(access_to_region(place, size, intent, where));
}

Capabilities capped_by_settings(Capabilities capabilities) {
  const auto cap = [](uint64_t& bytes, uint64_t limit) {
    if (limit != 0) bytes = std::min(bytes, limit);
  };
  cap(capabilities.limits.global_bytes, settings().memory_megabytes << 20);
  cap(capabilities.limits.local_bytes, settings().local_memory_kilobytes << 10);
  return capabilities;
}

Task with_accesses(Task task, std::vector<MemoryAccess> accesses, uint64_t amount) {
  task.accesses = std::move(accesses);
  task.amount = amount;
  return task;
}

}  // namespace

Device::Device(DeviceProperties properties, Capabilities capabilities, Device* parent,
               std::vector<cl_device_partition_property> partition)
    : Object(object_kind),
      properties_(std::move(properties)),
      capabilities_(capped_by_settings(std::move(capabilities))),
      parent_(parent),
      partition_(std::move(partition)) {}

bool Device::is_within(const Device& other) const {
  return this == &other || (parent_ && parent_->is_within(other));
}

Task Device::prepare(Copy copy) {
  std::vector<MemoryAccess> accesses;
  add_access(accesses, copy.from, copy.size, Intent::read, memory());
  add_access(accesses, copy.to, copy.size, Intent::overwrite, memory());
  if (copy.from.is_dense(copy.size) && copy.to.is_dense(copy.size)) copy.size = {product(copy.size), 1, 1};
  const size_t bytes = product(copy.size);
  return with_accesses(task_for(std::move(copy)), std::move(accesses), bytes);
}

Task Device::prepare(Fill fill) {
  std::vector<MemoryAccess> accesses;
  add_access(accesses, fill.to, fill.size, Intent::overwrite, memory());
  if (fill.to.is_dense(fill.size)) fill.size = {product(fill.size), 1, 1};
  const size_t bytes = product(fill.size);
  return with_accesses(task_for(std::move(fill)), std::move(accesses), bytes);
}

Task Device::prepare(Launch launch) {
  if (launch.variant == nullptr) return {};
  std::vector<MemoryAccess> accesses = std::move(launch.accesses);
  const Executable* code = launch.executable.get();
  const KernelSignature* kernel = launch.kernel;
  const Variant* variant = launch.variant;
  const size_t items = product(launch.range.global);
  const bool may_wait = launch.variant->code().may_wait;
  const bool runs_children = kernel != nullptr && kernel->enqueues && launch.child_queue == nullptr;
  Task task = with_accesses(
      runs_children ? task_with_children(*this, std::move(launch)) : task_for(std::move(launch)),
      std::move(accesses), items);
  task.may_block = may_wait;
  task.code = code;
  task.kernel = kernel;
  task.variant = variant;
  return task;
}

void Device::run_now(const Task& task) {
  task.acquire_memory();
  if (task.run) task.run();
  if (!task.issue) return;
  const std::unique_ptr<Stream> stream = open_stream();
  task.issue(*stream);
  stream->drain();
}

}  // namespace weft
