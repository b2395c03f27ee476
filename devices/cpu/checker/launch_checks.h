#pragma once

#include <map>

#include "cpu/checker/findings.h"
#include "cpu/checker/history.h"
#include "cpu/checker/order.h"
#include "runtime/device/operations.h"

namespace weft {

/// A block of local or global memory, as one launch sees it.
struct Region {
  Region(uint64_t start, uint64_t size, uint8_t* states)
      : start(start), size(size), states(states), history(size) {}

  bool contains(uint64_t address, uint64_t bytes) const {
    return address - start < size && bytes <= size - (address - start);
  }

  uint64_t start;
  uint64_t size;
  uint8_t* states;  ///< Null if every byte is initialised.
  History history;
  Space space = Space::global;
  std::shared_ptr<TrackedMemory> memory;  ///< Null for local memory and the program's variables.
  bool may_be_written = true;
  uint32_t object = unknown_object;  ///< An argument that points into it.
};

/// What the threads of a checked launch share. Thread-safe.
class LaunchChecks {
 public:
  explicit LaunchChecks(const Launch& launch);

  const Launch& launch() const { return launch_; }
  const CheckTables& tables() const { return tables_; }
  const Extent* extents() const { return extents_.data(); }
  bool is_read_only(uint32_t object) const;
  ReleaseGraph& releases() { return releases_; }

  /// Returns the global memory at an address, or null if that is not tracked.
  Region* region_at(uint64_t address, bool or_ends_there = false);
  /// Serialises the accesses to a byte of global memory, with those to its state and its history.
  std::atomic<bool>& lock_for(uint64_t address) { return locks_[address / 64 % locks_.size()].is_taken; }

  /// Returns the number of an origin, which is a read of memory that nothing has written.
  uint8_t origin_for(uint32_t site, uint32_t object);
  std::string describe_origin(uint8_t origin);

  void add(const Findings& findings);
  /// Reports the faults. Throws if any fails the launch.
  void finish();

 private:
  struct alignas(64) Lock {
    std::atomic<bool> is_taken = false;
  };
  struct Read {
    uint32_t site;
    uint32_t object;
  };

  Region* bind(size_t argument);

  const Launch& launch_;
  const CheckTables& tables_;
  std::vector<Extent> extents_;
  ReleaseGraph releases_;
  std::vector<Lock> locks_;
  std::mutex mutex_;  ///< Guards the members below.
  std::optional<Region> variables_;
  std::map<const TrackedMemory*, Region> regions_;
  std::vector<Read> origins_;
  Findings findings_;
};

}  // namespace weft
