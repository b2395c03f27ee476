#include "runtime/schedule/command_buffer.h"

namespace weft {

CommandBuffer::CommandBuffer(std::vector<Ref<Queue>> queues, cl_bitfield flags,
                             std::vector<cl_properties> properties)
    : Object(object_kind), queues_(std::move(queues)), flags_(flags), properties_(std::move(properties)) {
  for (size_t queue = 0; queue < queues_.size(); ++queue) {
    parts_.push_back({queue, {}, CommandSequence(queues_[queue]->device())});
    last_parts_.push_back(queue);
  }
}

size_t CommandBuffer::size() const {
  const std::scoped_lock lock(mutex_);
  return places_.size();
}

bool CommandBuffer::is_executable() const {
  const std::scoped_lock lock(mutex_);
  return finalized_ && std::ranges::all_of(parts_, &CommandSequence::has_all_arguments, &Part::commands);
}

size_t CommandBuffer::record(Recorded command, size_t queue, std::span<const size_t> waits) {
  const std::scoped_lock lock(mutex_);
  require(!finalized_, CL_INVALID_OPERATION, "the command buffer has been finalized");
  std::vector<size_t> earlier;
  for (const size_t wait : waits) {
    const size_t part = places_[wait].part;
    if (parts_[part].queue == queue || std::ranges::count(earlier, part) != 0) continue;
    parts_[part].is_awaited = true;
    earlier.push_back(part);
  }
  size_t& last = last_parts_[queue];
  if (!earlier.empty() || parts_[last].is_awaited) {
    earlier.push_back(last);
    parts_.push_back({queue, std::move(earlier), CommandSequence(queues_[queue]->device())});
    last = parts_.size() - 1;
  }
  places_.push_back({last, parts_[last].commands.append(std::move(command))});
  return places_.size() - 1;
}

void CommandBuffer::adopt(MutableCommand& command) {
  const std::scoped_lock lock(mutex_);
  handles_.emplace_back(command)->make_findable();
}

void CommandBuffer::finalize() {
  require(!finalized_.exchange(true), CL_INVALID_OPERATION, "the command buffer has been finalized");
}

Queue& CommandBuffer::queue_at(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return *queues_[parts_[places_[index].part].queue];
}

RecordedLaunch CommandBuffer::launch_at(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return parts_[places_[index].part].commands.at(places_[index].position).launch.value();
}

void CommandBuffer::update(const std::map<size_t, RecordedLaunch>& launches) {
  std::map<size_t, Recorded> changed;
  for (const auto& [index, launch] : launches)
    changed[index] = Recorded::from(launch, queue_at(index).device());
  const std::scoped_lock lock(mutex_);
  for (auto& [index, command] : changed)
    parts_[places_[index].part].commands.swap(places_[index].position, command);
}

void CommandBuffer::check_finalized() const {
  require(finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
}

Task CommandBuffer::replay() {
  const std::scoped_lock lock(mutex_);
  check_finalized();
  return parts_.front().commands.replay();
}

std::vector<CommandPart> CommandBuffer::replay_on(std::span<const Ref<Queue>> queues) {
  const std::scoped_lock lock(mutex_);
  check_finalized();
  std::vector<CommandPart> parts;
  parts.reserve(parts_.size());
  for (Part& part : parts_) parts.push_back({queues[part.queue], part.commands.replay(), part.earlier});
  return parts;
}

}  // namespace weft
