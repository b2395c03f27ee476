#include "runtime/device/device.h"

#include "runtime/programs/variants.h"
#include "runtime/schedule/child_commands.h"
#include "support/settings.h"

namespace weft {
namespace {

/// Where all devices share the host's memory, a transfer has nothing to claim.
void add_claim(std::vector<Claim>& claims, const Place& place, const Size3& size, Intent intent,
               DeviceMemory* where) {
  if (place.memory && place.memory->migrates()) claims.push_back(claim_box(place, size, intent, where));
}

Capabilities capped_by_settings(Capabilities capabilities) {
  const auto cap = [](uint64_t& bytes, uint64_t limit) {
    if (limit != 0) bytes = std::min(bytes, limit);
  };
  cap(capabilities.limits.global_bytes, settings().memory_megabytes << 20);
  cap(capabilities.limits.local_bytes, settings().local_memory_kilobytes << 10);
  return capabilities;
}

Task described(Task task, std::vector<Claim> claims, uint64_t amount) {
  task.claims = std::move(claims);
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
  std::vector<Claim> claims;
  add_claim(claims, copy.from, copy.size, Intent::read, memory());
  add_claim(claims, copy.to, copy.size, Intent::overwrite, memory());
  if (copy.from.is_dense(copy.size) && copy.to.is_dense(copy.size)) copy.size = {product(copy.size), 1, 1};
  const size_t bytes = product(copy.size);
  return described(task_for(std::move(copy)), std::move(claims), bytes);
}

Task Device::prepare(Fill fill) {
  std::vector<Claim> claims;
  add_claim(claims, fill.to, fill.size, Intent::overwrite, memory());
  if (fill.to.is_dense(fill.size)) fill.size = {product(fill.size), 1, 1};
  const size_t bytes = product(fill.size);
  return described(task_for(std::move(fill)), std::move(claims), bytes);
}

Task Device::prepare(Launch launch) {
  std::vector<Claim> claims = std::move(launch.claims);
  const Executable* code = launch.executable.get();
  const KernelSignature* kernel = launch.kernel;
  const size_t items = product(launch.range.global);
  const bool may_wait = launch.variant->code().may_wait;
  const bool starts_family = kernel != nullptr && kernel->enqueues && launch.child_queue == nullptr;
  Task task =
      described(starts_family ? task_with_children(*this, std::move(launch)) : task_for(std::move(launch)),
                std::move(claims), items);
  task.may_block = may_wait;
  task.code = code;
  task.kernel = kernel;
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
