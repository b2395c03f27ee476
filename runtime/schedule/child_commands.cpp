#include "runtime/schedule/child_commands.h"

#include <cstring>
#include <list>

#include "abi/child_queue.h"
#include "runtime/programs/executable.h"
#include "runtime/programs/nd_range.h"
#include "support/settings.h"
#include "support/threads.h"

namespace weft {
namespace {

template <class T>
T* at_address(uint64_t address) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(address));
}

/// A command in the tree of enqueues. It is complete when it has ended and all its children are complete.
struct CommandNode {
  std::shared_ptr<CommandNode> parent;
  size_t unfinished = 1;  ///< Counts the command itself, and its incomplete children.
  cl_int status = CL_COMPLETE;
  uint64_t started = 0;
  uint64_t ended = 0;
  ChildCommand command{};
  std::vector<uint64_t> words;  ///< The wait list, the local sizes and the block's captured variables.

  std::span<const uint64_t> waits() const { return std::span(words).first(command.wait_count); }
  std::span<const uint64_t> local_sizes() const {
    return std::span(words).subspan(command.wait_count, command.local_count);
  }
  ByteView captured() const {
    return {reinterpret_cast<const uint8_t*>(words.data() + command.wait_count + command.local_count),
            command.captured_bytes};
  }
  bool is_ready() const {
    return std::ranges::all_of(
        waits(), [](uint64_t event) { return at_address<ChildEvent>(event)->status <= CL_COMPLETE; });
  }
  NDRange range() const {
    NDRange range{.dimensions = command.dimensions};
    std::copy_n(command.offset, range.dimensions, range.offset.begin());
    std::copy_n(command.global_size, range.dimensions, range.global.begin());
    std::copy_n(command.local_size, range.dimensions, range.local.begin());
    if (product(range.local) == 0) range.local = {};
    return range;
  }
};

/// Runs a launch from the host and all the commands that descend from it. They run one at a time, each on all
/// the device's cores.
class ChildKernels {
 public:
  ChildKernels(Device& device, const Launch& ancestor) : device_(device), ancestor_(ancestor) {
    queue_->commands = reinterpret_cast<uintptr_t>(commands_.data());
    queue_->capacity = commands_.size();
    queue_->has_default_queue = ancestor.has_default_queue ? 1 : 0;
    queue_->max_group_size = device.limits().work_group_size;
    queue_->group_multiple = device.properties().preferred_group_multiple;
    queue_->sub_group_size = device.capabilities().sub_groups.usual;
    queue_->local_bytes = device.limits().local_bytes;
  }

  void run() {
    const auto root = std::make_shared<CommandNode>();
    run_launch(root, ancestor_);
    // Each pass tests a blocked command only once. Testing it again after every other command would take
    // quadratic time.
    while (!waiting_.empty()) {
      std::list<std::shared_ptr<CommandNode>> blocked;
      bool has_run_one = false;
      while (!waiting_.empty()) {
        if (!waiting_.front()->is_ready()) {
          blocked.splice(blocked.end(), waiting_, waiting_.begin());
          continue;
        }
        const std::shared_ptr<CommandNode> child = std::move(waiting_.front());
        waiting_.pop_front();
        run_child(child);
        has_run_one = true;
      }
      require(has_run_one, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
              "a command that a kernel enqueued waits for an event that no remaining command can complete");
      waiting_.swap(blocked);
    }
    require(root->status == CL_COMPLETE, root->status,
            "a command that a kernel enqueued waited for an event that failed");
  }

 private:
  void run_child(const std::shared_ptr<CommandNode>& child) {
    for (const uint64_t address : child->waits()) {
      ChildEvent& event = *at_address<ChildEvent>(address);
      child->status = std::min(child->status, event.status);
      --event.references;
    }
    child->started = now();
    if (child->status == CL_COMPLETE && child->command.block != 0 && item_count(child->range()) != 0) {
      const Allocation captured(child->captured().size() + 1, memory_alignment);
      std::ranges::copy(child->captured(), captured.data());
      run_launch(child, launch_of(*child, captured.data()));
    }
    child->ended = now();
    finish(child);
  }

  Launch launch_of(const CommandNode& child, const void* captured) const {
    Executable& executable = *ancestor_.executable;
    const size_t index = executable.signature().kernels.size() + child.command.block - 1;
    const KernelSignature& block = executable.signature_of(index);
    require(block.arguments.size() <= 1 + child.local_sizes().size(), CL_INVALID_KERNEL_ARGS,
            "enqueue_kernel was given fewer local memory sizes than the block has parameters");
    Launch launch{.arguments = Bytes(block.argument_block_bytes),
                  .local_bytes = static_cast<size_t>(block.local_bytes)};
    for (size_t i = 0; i < block.arguments.size(); ++i) {
      auto slot = reinterpret_cast<uintptr_t>(captured);
      if (settings().check)
        launch.checked_arguments.push_back(
            {i == 0 ? Extent{slot, child.captured().size()} : Extent{0, child.local_sizes()[i - 1]}});
      if (i != 0) {
        slot = round_up(launch.local_bytes, memory_alignment);
        launch.local_bytes = slot + child.local_sizes()[i - 1];
      }
      std::memcpy(&launch.arguments[block.arguments[i].offset], &slot, sizeof slot);
    }
    executable.choose_variant(
        launch, index, device_, child.range(),
        {.sub_group_size = block.uses_sub_groups ? queue_->sub_group_size : 0, .checked = settings().check});
    return launch;
  }

  /// Runs a launch, and puts the commands that it enqueued at the front of the list. Depth-first order keeps
  /// the list short.
  void run_launch(const std::shared_ptr<CommandNode>& parent, Launch launch) {
    launch.child_queue = queue_.get();
    device_.run_now(device_.prepare(std::move(launch)));
    const auto older = waiting_.begin();
    for (uint32_t at = 0, end = std::exchange(queue_->used, 0); at < end; ++parent->unfinished) {
      CommandNode& child = **waiting_.insert(older, std::make_shared<CommandNode>(CommandNode{parent}));
      std::memcpy(&child.command, commands_.data() + at, sizeof child.command);
      const auto* words = reinterpret_cast<const uint64_t*>(commands_.data() + at + sizeof child.command);
      child.words.assign(words, words + (child.command.bytes - sizeof child.command) / sizeof *words);
      at += child.command.bytes;
    }
  }

  /// Completes a command if its children are complete, and then likewise its ancestors. The loop also
  /// releases each parent, since recursive destruction of a long chain would overflow the stack.
  static void finish(std::shared_ptr<CommandNode> node) {
    for (; --node->unfinished == 0; node = std::exchange(node->parent, nullptr)) {
      node->parent->status = std::min(node->parent->status, node->status);
      auto* event = at_address<ChildEvent>(node->command.event);
      if (event == nullptr) continue;
      event->status = node->status;
      event->nanoseconds[0] = node->ended - node->started;
      event->nanoseconds[1] = now() - node->started;
      if (event->profile != 0)
        std::memcpy(at_address<void>(event->profile), event->nanoseconds, sizeof event->nanoseconds);
      --event->references;
    }
  }

  Device& device_;
  const Launch& ancestor_;
  Allocation commands_{device_.capabilities().device_queues.bytes, memory_alignment};
  std::unique_ptr<ChildQueue> queue_ = std::make_unique<ChildQueue>();
  std::list<std::shared_ptr<CommandNode>> waiting_;
};

}  // namespace

Task task_with_children(Device& device, Launch launch) {
  // The children's stack sizes are not known yet, so the task needs a pool thread's large stack.
  return {[&device, launch = std::move(launch)] { ChildKernels(device, launch).run(); },
          Placement::pool_thread};
}

}  // namespace weft
