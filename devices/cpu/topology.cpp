#include "cpu/topology.h"

#include <hwloc.h>

#include <filesystem>
#include <memory>
#include <thread>

#include "support/machine.h"
#include "support/settings.h"

namespace weft {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap new_bitmap() {
  Bitmap bitmap(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (!bitmap) throw std::bad_alloc();
  return bitmap;
}

/// From the first level to the last.
constexpr std::pair<hwloc_obj_type_t, cl_device_affinity_domain> caches[] = {
    {HWLOC_OBJ_L1CACHE, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE},
    {HWLOC_OBJ_L2CACHE, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
    {HWLOC_OBJ_L3CACHE, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE},
    {HWLOC_OBJ_L4CACHE, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
};

hwloc_topology_t load_machine() {
  hwloc_topology_t machine = nullptr;
  if (hwloc_topology_init(&machine) != 0) return nullptr;
  // Without this flag, hwloc would pin the application's thread to each processor in turn.
  hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  // In a root without /sys, hwloc's component for Linux would print a complaint.
  if (std::error_code ignored; !std::filesystem::exists("/sys/devices/system/cpu", ignored))
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "linux");
  if (hwloc_topology_load(machine) == 0) return machine;
  hwloc_topology_destroy(machine);
  return nullptr;
}

}  // namespace

const Topology& Topology::get() {
  static const Topology& topology = *new Topology;
  return topology;
}

Topology::Topology() : machine_(load_machine()) {
  if (machine_ != nullptr) add_units();
  if (units_.empty()) {
    for (unsigned i = 0; i < std::max(std::thread::hardware_concurrency(), 1U); ++i) units_.push_back({i});
  }
  size_t count = std::min<size_t>(units_.size(), processor_quota());
  if (settings().threads != 0) count = std::min<uint64_t>(count, settings().threads);
  units_.resize(count);
}

void Topology::add_units() {
  const Processors allowed = process_affinity();
  if (allowed.size() > thread_affinity().size()) set_driver_affinity(allowed);
  for (hwloc_obj_t thread = nullptr; (thread = hwloc_get_next_obj_by_type(machine_, HWLOC_OBJ_PU, thread));) {
    if (!allowed.contains(thread->os_index)) continue;
    ComputeUnit& unit = units_.emplace_back(ComputeUnit{thread->os_index});
    unit.domains[CL_DEVICE_AFFINITY_DOMAIN_NUMA] = hwloc_bitmap_first(thread->nodeset);
    for (const auto& [type, domain] : caches) {
      const hwloc_obj* cache = hwloc_get_ancestor_obj_by_type(machine_, type, thread);
      if (cache == nullptr) continue;
      unit.domains[domain] = cache->logical_index;
      cache_bytes_ = cache->attr->cache.size;
      if (cache->attr->cache.linesize != 0) cache_line_bytes_ = cache->attr->cache.linesize;
    }
  }
}

/// Returns all of the machine's processors if the system cannot report an affinity.
Processors Topology::affinity(int hwloc_flags) const {
  Processors processors;
  if (machine_ == nullptr) return processors;
  const Bitmap bound = new_bitmap();
  if (hwloc_get_cpubind(machine_, bound.get(), hwloc_flags) != 0) hwloc_bitmap_fill(bound.get());
  for (hwloc_obj_t thread = nullptr; (thread = hwloc_get_next_obj_by_type(machine_, HWLOC_OBJ_PU, thread));)
    if (hwloc_bitmap_isset(bound.get(), thread->os_index) != 0) processors.insert(thread->os_index);
  return processors;
}

Processors Topology::process_affinity() const {
  const Processors bound = affinity(HWLOC_CPUBIND_PROCESS);
  const bool has_all =
      machine_ == nullptr || std::ssize(bound) == hwloc_get_nbobjs_by_type(machine_, HWLOC_OBJ_PU);
  return has_all ? bound : with_openmp_places(bound);
}

Processors Topology::thread_affinity() const { return affinity(HWLOC_CPUBIND_THREAD); }

Topology::Binding::Binding(std::span<const ComputeUnit> units) {
  hwloc_topology_t machine = get().machine_;
  Bitmap previous = new_bitmap();
  if (machine == nullptr || hwloc_get_cpubind(machine, previous.get(), HWLOC_CPUBIND_THREAD) != 0) return;
  const Bitmap wanted = new_bitmap();
  for (const ComputeUnit& unit : units) hwloc_bitmap_set(wanted.get(), unit.number);
  if (hwloc_set_cpubind(machine, wanted.get(), HWLOC_CPUBIND_THREAD) == 0) previous_ = previous.release();
}

Topology::Binding::~Binding() {
  if (previous_ != nullptr) hwloc_set_cpubind(get().machine_, previous_, HWLOC_CPUBIND_THREAD);
  hwloc_bitmap_free(previous_);
}

}  // namespace weft
