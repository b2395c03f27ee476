#include "runtime/memory/tracking.h"

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <span>

#include "support/fork.h"
#include "support/settings.h"

namespace weft {
namespace {

/// The most freed memory that is kept from being reused.
constexpr size_t most_retired_bytes = sizeof(void*) == 8 ? 256 << 20 : 32 << 20;
constexpr size_t most_retired_blocks = 4096;

struct TrackedTable {
  static TrackedTable& get() {
    static TrackedTable& table = *new TrackedTable;
    return table;
  }

  void erase(const TrackedMemory& memory) {
    const auto [first, end] = by_start.equal_range(memory.extent().start);
    by_start.erase(
        std::find_if(first, end, [&](const auto& entry) { return entry.second.get() == &memory; }));
  }

  ForkSafeMutex mutex;  ///< Guards the members below.
  /// Buffers over the application's memory may overlap.
  std::multimap<uint64_t, std::shared_ptr<TrackedMemory>, std::greater<>> by_start;
  std::list<std::shared_ptr<TrackedMemory>> retired;  ///< The oldest is first.
  uint64_t retired_bytes = 0;
};

/// The states of a range, as far as it lies in the allocation that it starts in.
struct States {
  States(const void* address, size_t size) {
    if (settings().check) memory = find_tracked(reinterpret_cast<uintptr_t>(address));
    if (!memory || memory->states() == nullptr) return;
    const size_t offset = reinterpret_cast<uintptr_t>(address) - memory->extent().start;
    bytes = {memory->states() + offset, std::min<size_t>(size, memory->extent().size - offset)};
  }

  std::shared_ptr<TrackedMemory> memory;
  std::span<uint8_t> bytes;
};

}  // namespace

TrackedMemory::TrackedMemory(const void* start, size_t size, bool is_initialized)
    : extent_{reinterpret_cast<uintptr_t>(start), size},
      states_(is_initialized ? nullptr : static_cast<uint8_t*>(std::calloc(size, 1)), std::free) {
  if (!is_initialized && !states_) throw std::bad_alloc();
}

bool TrackedMemory::is_all_initialized() {
  if (!states_) return true;
  const uint8_t* end = states() + extent_.size;
  const uint8_t* first = std::find_if(static_cast<const uint8_t*>(states()) + initialized_bytes_, end,
                                      [](uint8_t state) { return state != initialized_state; });
  initialized_bytes_ = first - states();
  return first == end;
}

Tracking::Tracking(const void* start, size_t size, bool is_initialized) {
  if (!settings().check) return;
  auto memory = std::make_shared<TrackedMemory>(start, size, is_initialized);
  TrackedTable& table = TrackedTable::get();
  const std::scoped_lock lock(table.mutex);
  table.by_start.emplace(memory->extent().start, memory);
  memory_ = std::move(memory);
}

Tracking::~Tracking() {
  if (!memory_) return;
  const std::scoped_lock lock(TrackedTable::get().mutex);
  TrackedTable::get().erase(*memory_);
}

void Tracking::retire(HostBlock& block) noexcept try {
  if (!memory_ || block.data() == nullptr || block.size() > most_retired_bytes) return;
  TrackedTable& table = TrackedTable::get();
  const std::scoped_lock lock(table.mutex);
  table.retired.push_back(memory_);
  table.retired_bytes += block.size();
  memory_->retired_ = std::move(block);
  memory_->is_freed_ = true;
  memory_.reset();
  for (; table.retired_bytes > most_retired_bytes || table.retired.size() > most_retired_blocks;
       table.retired.pop_front()) {
    table.retired_bytes -= table.retired.front()->retired_.size();
    table.erase(*table.retired.front());
  }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the block is freed at once.
}

std::shared_ptr<TrackedMemory> find_tracked(uintptr_t address, bool or_ends_there) {
  TrackedTable& table = TrackedTable::get();
  const std::scoped_lock lock(table.mutex);
  const auto below = table.by_start.lower_bound(address);
  if (below == table.by_start.end()) return nullptr;
  const Extent& extent = below->second->extent();
  if (or_ends_there) {
    // The bounds are ambiguous if another allocation reaches this address too.
    const auto next = std::next(below);
    if (next != table.by_start.end() && address - next->first <= next->second->extent().size) return nullptr;
  }
  return address - extent.start < extent.size + (or_ends_there ? 1 : 0) ? below->second : nullptr;
}

void note_written(const void* address, size_t size) {
  const States target(address, size);
  std::ranges::fill(target.bytes, initialized_state);
}

void note_copied(const void* to, const void* from, size_t size) {
  const States target(to, size);
  if (target.bytes.empty()) return;
  const States source(from, target.bytes.size());
  if (!source.bytes.empty()) {
    std::memmove(target.bytes.data(), source.bytes.data(), source.bytes.size());
    target.memory->note_uninitialized();
  }
  std::ranges::fill(target.bytes.subspan(source.bytes.size()), initialized_state);
}

}  // namespace weft
