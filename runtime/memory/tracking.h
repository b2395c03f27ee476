// With WEFT_CHECK, the driver knows each allocation by its address, and which of its bytes have been written.
// Without it, nothing is tracked.
#pragma once

#include <atomic>
#include <memory>

#include "abi/check_record.h"
#include "runtime/memory/host_block.h"

namespace weft {

/// A byte's *state* is the complement of its shadow (protocol/checks.h), so that new memory's is zero.
inline constexpr uint8_t initialized_state = 0xFF;

/// The storage of a memory object, or an allocation of shared memory.
class TrackedMemory {
 public:
  TrackedMemory(const void* start, size_t size, bool is_initialized);

  const Extent& extent() const { return extent_; }
  bool is_freed() const { return is_freed_; }
  /// Each byte's state. Null if all have been initialised since the allocation.
  uint8_t* states() const { return states_.get(); }
  bool is_all_initialized();
  /// Must follow any change of a state from initialised to uninitialised.
  void note_uninitialized() { initialized_bytes_ = 0; }

 private:
  friend class Tracking;

  Extent extent_;
  std::unique_ptr<uint8_t, void (*)(void*)> states_;
  std::atomic<size_t> initialized_bytes_ = 0;  ///< At least this many at the start are initialised.
  std::atomic<bool> is_freed_ = false;
  HostBlock retired_;
};

/// Keeps an allocation tracked while this object exists.
class Tracking {
 public:
  Tracking() = default;
  Tracking(const void* start, size_t size, bool is_initialized);
  Tracking(Tracking&&) = default;
  Tracking& operator=(Tracking&&) = default;
  ~Tracking();

  /// Takes the allocation's block in place of freeing it, and keeps it for a while, so that a kernel which
  /// still uses it is caught. Leaves the block alone if nothing is tracked.
  void retire(HostBlock& block) noexcept;

 private:
  std::shared_ptr<TrackedMemory> memory_;
};

/// Returns the allocation that contains an address, or null. With `or_ends_there`, the address may be just
/// past its end, and must not also start another.
std::shared_ptr<TrackedMemory> find_tracked(uintptr_t address, bool or_ends_there = false);

// These record what the host does. Memory that is not tracked counts as initialised.
void note_written(const void* address, size_t size);
void note_copied(const void* to, const void* from, size_t size);

}  // namespace weft
