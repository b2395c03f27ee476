#include "cpu/workspace.h"

#include <mutex>
#include <thread>
#include <vector>

#include "abi/launch_record.h"
#include "support/bytes.h"
#include "support/threads.h"

namespace weft {
namespace {

constexpr size_t least_bytes = 512 << 10;
constexpr size_t most_kept_bytes = 32 << 20;

/// Idle blocks. A thread gets the block that it used last, which may still be in its cache. Thread-local
/// storage would do the same, but is destroyed before the application's static destructors, which may launch
/// kernels.
class Pool {
 public:
  Allocation take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return {};
    for (Idle& idle : idle_)
      if (idle.last_user == std::this_thread::get_id()) std::swap(idle, idle_.back());
    Allocation block = std::move(idle_.back().block);
    idle_.pop_back();
    return block;
  }

  void put_back(Allocation block) {
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < idle_.capacity()) idle_.push_back({std::this_thread::get_id(), std::move(block)});
  }

  Pool() { idle_.reserve(2 * std::thread::hardware_concurrency()); }

 private:
  struct Idle {
    std::thread::id last_user;
    Allocation block;
  };

  std::mutex mutex_;
  std::vector<Idle> idle_;
};

}  // namespace

Workspace::Workspace(size_t local_bytes, size_t scratch_bytes)
    : scratch_offset_(round_up(local_bytes, memory_alignment) + 2 * arena_margin),
      block_(per_process<Pool>().take()) {
  const size_t size = scratch_offset_ + scratch_bytes + arena_margin;
  if (block_.size() < size) block_ = Allocation(std::max(size, least_bytes), arena_margin);
  // A masked access whose inactive lanes reach an absent page takes a microcode assist, and never maps it.
  for (const size_t margin : {size_t{0}, scratch_offset_ - arena_margin, size - arena_margin})
    block_.data()[margin] = block_.data()[margin + arena_margin - 1] = 0;
}

Workspace::~Workspace() {
  if (block_.size() <= most_kept_bytes) per_process<Pool>().put_back(std::move(block_));
}

void* Workspace::local_memory() const { return block_.data() + arena_margin; }

}  // namespace weft
