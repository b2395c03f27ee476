// The happens-before relation of OpenCL's memory model.
//
// A work-group runs on one thread, and has one clock, which ticks at each synchronisation. So a barrier
// orders the accesses whose times are below its own. What atomic operations add is a graph of releases. A
// work-item that acquires gets a node of that graph, which is searched only when an access has no other
// order.
//
// Each approximation here adds order, so it can hide a race but never invent one.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "cpu/checker/stamps.h"
#include "protocol/checks.h"

namespace weft {

enum class Space : uint8_t { local, global };

/// Which accesses to one space precede a work-item: those of each set of work-items whose times are below
/// these.
struct Horizon {
  uint64_t own = 0;
  uint64_t sub_group = 0;
  uint64_t group = 0;
};
using Horizons = std::array<Horizon, 2>;

/// What a work-item had done and known when it released. A node that only joins two others has no horizons.
struct Release {
  std::array<const Release*, 2> earlier{};
  uint64_t group = 0;
  uint32_t item = 0;
  Horizons horizons{};
  mutable uint64_t last_search = 0;
};

/// The releases of a whole launch. Thread-safe.
///
/// Its size and its searches have budgets. Beyond those, a work-item that acquires is taken to follow
/// everything.
class ReleaseGraph {
 public:
  using Locations = std::unordered_map<uint64_t, const Release*>;

  ReleaseGraph(StampFormat format, uint32_t sub_group_size)
      : format_(format), sub_group_size_(sub_group_size) {}

  const StampFormat& format() const { return format_; }
  uint32_t sub_group_of(uint32_t item) const { return item / sub_group_size_; }

  const Release* join(const Release* a, const Release* b);
  /// Adds a release to an atomic object, for one work-group and perhaps for the others.
  void publish(Release release, uint64_t address, Locations& of_group, bool reaches_other_groups);
  const Release* published_at(uint64_t address, const Locations& of_group, bool reaches_other_groups);
  bool covers(std::array<const Release*, 2> known, Stamp access, Space space);

 private:
  const Release* add(const Release& release);
  const Release* join_locked(const Release* a, const Release* b);

  StampFormat format_;
  uint32_t sub_group_size_;
  const Release everything_;
  std::atomic<bool> is_over_budget_ = false;
  std::mutex mutex_;  ///< Guards the members below.
  std::deque<Release> nodes_;
  Locations locations_;
  uint64_t searches_ = 0;
  uint64_t steps_ = 0;
};

/// The clock of the work-group that a thread is running, and what its work-items know.
class GroupOrder {
 public:
  explicit GroupOrder(ReleaseGraph& graph) : graph_(graph), format_(graph.format()) {}

  void begin_group(uint64_t group);
  /// False once the clock has overflowed.
  bool is_valid() const { return time_ <= format_.last_time(); }
  Stamp stamp(uint32_t item, uint32_t site) const { return format_.stamp(group_, item, time_, site); }

  /// True if an earlier access happens before the current one.
  bool precedes(Stamp earlier, Stamp current, Space space) {
    if (format_.have_same_item(earlier, current)) return true;
    if (format_.have_same_group(earlier, current) &&
        format_.time(earlier) < barriers_[static_cast<size_t>(space)])
      return true;
    return is_ordered_otherwise(earlier, current, space);
  }
  /// True if the group has passed a barrier since this access of its own, whatever that barrier's flags were.
  bool has_barrier_since(Stamp earlier) const { return format_.time(earlier) < last_barrier_; }
  bool has_local_fence_since(Stamp earlier) const { return format_.time(earlier) < last_local_fence_; }

  /// Every work-item of the group must be between the halves of this barrier.
  void barrier(const CheckSite& site);
  void sub_group_barrier(const CheckSite& site, uint32_t item);
  void fence(const CheckSite& site, uint32_t item);
  void before_atomic_write(const CheckSite& site, uint32_t item, uint64_t address, Space space);
  void after_atomic_read(const CheckSite& site, uint32_t item, uint64_t address, Space space);

 private:
  struct Item {
    const Release* known = nullptr;
    const Release* seen = nullptr;  ///< By relaxed reads. An acquire fence makes it known.
    std::optional<Release> fence;   ///< The last release fence, which relaxed writes publish.
    bool fence_reaches_other_groups = false;
  };

  bool is_ordered_otherwise(Stamp earlier, Stamp current, Space space);
  Release release_by(uint32_t item, const CheckSite& site);

  ReleaseGraph& graph_;
  StampFormat format_;
  uint64_t group_ = 0;
  uint64_t time_ = 0;
  uint64_t last_barrier_ = 0;
  uint64_t last_local_fence_ = 0;
  std::array<uint64_t, 2> barriers_{};  ///< For each space, the time of the last barrier that orders it.
  // These two grow as they are used.
  std::vector<std::array<uint64_t, 2>> sub_group_barriers_;
  std::vector<Item> items_;
  const Release* known_by_all_ = nullptr;
  ReleaseGraph::Locations locations_;
};

}  // namespace weft
