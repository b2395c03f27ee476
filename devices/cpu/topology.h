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
  unsigned number = 0;                                    ///< The operating system's.
  std::map<cl_device_affinity_domain, unsigned> domains;  ///< Which NUMA node and which caches it is in.
};

/// The machine as hwloc sees it. If hwloc sees nothing, there is one compute unit for each processor.
class Topology {
 public:
  static const Topology& get();

  /// As many as the quota and the settings allow. Neighbours are next to each other.
  const std::vector<ComputeUnit>& units() const { return units_; }
  /// Of the outermost cache.
  uint64_t cache_bytes() const { return cache_bytes_; }
  unsigned cache_line_bytes() const { return cache_line_bytes_; }

  /// The processors that some thread of the process may use at present, or might but for OpenMP's binding.
  Processors process_affinity() const;
  /// Those that the calling thread may use.
  Processors thread_affinity() const;

  /// While this lives, the thread runs only on the given units.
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
