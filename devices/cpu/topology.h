#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/objects/error.h"
#include "support/affinity.h"

struct hwloc_topology;
struct hwloc_bitmap_s;

namespace weft {

/// A hardware thread that the process may use.
struct ComputeUnit {
  unsigned number = 0;  ///< The operating system's number for it.
  std::map<cl_device_affinity_domain, unsigned>
      domains;  ///< The index of its NUMA node, and of its cache at each level.
};

/// The processors and caches that hwloc finds. If hwloc fails, there is one compute unit for each hardware
/// thread, and nothing is known of caches.
class Topology {
 public:
  static const Topology& get();

  /// As many as the CPU quota and WEFT_THREADS allow. Units that share a cache or a NUMA node are adjacent.
  const std::vector<ComputeUnit>& units() const { return units_; }
  /// The size of the last-level cache.
  uint64_t cache_bytes() const { return cache_bytes_; }
  unsigned cache_line_bytes() const { return cache_line_bytes_; }

  /// The processors that any thread of the process may run on. Pinning by OpenMP does not narrow the set.
  Processors process_affinity() const;
  /// The processors that the calling thread may run on.
  Processors thread_affinity() const;

  /// Pins the calling thread to some compute units for the lifetime of the object.
  class Binding {
   public:
    explicit Binding(std::span<const ComputeUnit> units);
    Binding(const Binding&) = delete;
    ~Binding();

   private:
    hwloc_bitmap_s* previous_ = nullptr;
  };

 private:
  Topology();
  void add_units();
  Processors affinity(int hwloc_flags) const;

  hwloc_topology* machine_ = nullptr;
  std::vector<ComputeUnit> units_;
  uint64_t cache_bytes_ = 0;
  unsigned cache_line_bytes_ = 64;
};

}  // namespace weft
