#include "cpu/checker/launch_checks.h"

#include <cstring>

#include "runtime/programs/executable.h"

namespace weft {
namespace {

constexpr size_t lock_count = 256;
/// The last number stands for all further reads. The one above it is that of memory that nothing has written.
constexpr size_t last_origin = 254;

StampFormat format_for(const Launch& launch) {
  uint64_t groups = 1;
  for (size_t d = 0; d < 3; ++d) groups *= (launch.range.global[d] - 1) / launch.range.local[d] + 1;
  return {groups, product(launch.range.local), launch.variant->code().checks.sites.size()};
}

}  // namespace

LaunchChecks::LaunchChecks(const Launch& launch)
    : launch_(launch),
      tables_(launch.variant->code().checks),
      extents_(launch.checked_arguments.size()),
      releases_(format_for(launch), std::max(launch.variant->specialization().sub_group_size, 1U)),
      locks_(lock_count) {
  if (const uint64_t bytes = launch.executable->signature().variable_bytes)
    variables_.emplace(launch.executable->variables(), bytes, nullptr);

  std::vector<Region*> regions(extents_.size());
  for (size_t i = 0; i < regions.size(); ++i) regions[i] = bind(i);
  const auto is_written = [&](uint32_t argument) {
    return std::ranges::count(tables_.written_arguments, argument) != 0;
  };
  // Buffers over the application's memory may overlap without being one allocation.
  const auto overlaps_written = [&](const Region& region) {
    for (size_t i = 0; i < extents_.size(); ++i) {
      const Extent& other = extents_[i];
      if (is_written(i) && (other.size == unknown_size || (other.start < region.start + region.size &&
                                                           region.start < other.start + other.size)))
        return true;
    }
    return false;
  };
  for (size_t i = 0; i < regions.size(); ++i) {
    Region* region = regions[i];
    if (region == nullptr || !region->memory) continue;
    region->may_be_written = tables_.writes_other_pointers || overlaps_written(*region);
    extents_[i].is_settled =
        !region->may_be_written && !region->memory->is_freed() && region->memory->is_all_initialized();
  }
}

/// Sets an argument's extent, and returns its region.
Region* LaunchChecks::bind(size_t argument) {
  const KernelArgument& parameter = launch_.kernel->arguments[argument];
  Extent& extent = extents_[argument] = launch_.checked_arguments[argument].extent;
  const bool is_raw = extent.size == unknown_size;
  uintptr_t address = extent.start;
  if (is_raw) std::memcpy(&address, &launch_.arguments[parameter.offset], sizeof address);
  Region* region = address != 0 ? region_at(address, is_raw) : nullptr;
  if (region == nullptr) return nullptr;
  if (is_raw) extent = {region->start, region->size};
  if (region->object == unknown_object) region->object = first_argument_object + argument;
  return region;
}

bool LaunchChecks::is_read_only(uint32_t object) const {
  const uint32_t argument = object - first_argument_object;
  return argument < extents_.size() && launch_.checked_arguments[argument].is_read_only;
}

Region* LaunchChecks::region_at(uint64_t address, bool or_ends_there) {
  if (variables_ && variables_->contains(address, 1)) return &*variables_;
  std::shared_ptr<TrackedMemory> memory = find_tracked(address, or_ends_there);
  if (!memory) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] =
      regions_.try_emplace(memory.get(), memory->extent().start, memory->extent().size, memory->states());
  if (is_new) entry->second.memory = std::move(memory);
  return &entry->second;
}

uint8_t LaunchChecks::origin_for(uint32_t site, uint32_t object) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find_if(
      origins_, [&](const Read& read) { return read.site == site && read.object == object; });
  const size_t number = last_variable_origin + 1 + (known - origins_.begin());
  if (known == origins_.end() && number < last_origin) origins_.push_back({site, object});
  return number;
}

std::string LaunchChecks::describe_origin(uint8_t origin) {
  if (origin <= tables_.origins.size()) return tables_.origins[origin - 1];
  const std::scoped_lock lock(mutex_);
  const size_t index = origin - last_variable_origin - 1;
  if (index >= origins_.size()) return "memory that nothing has written";
  const Read& read = origins_[index];
  const CheckSite& site = tables_.sites[read.site];
  return concat(name_of_object(tables_, read.object),
                site.line == 0 ? "" : concat(", read at ", site.file, ":", site.line));
}

void LaunchChecks::add(const Findings& findings) {
  const std::scoped_lock lock(mutex_);
  findings_.merge(findings);
}

void LaunchChecks::finish() { findings_.report(); }

}  // namespace weft
