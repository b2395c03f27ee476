// The rules for a launch's sizes. A local size of zeros stands for one that the application did not give.
#pragma once

#include "runtime/device/device.h"

namespace weft {

/// Zeros if the kernel requires none.
Size3 required_local_size(const KernelSignature& kernel);

/// Throws if the local size is one that the kernel cannot have.
void check_local_size(const KernelSignature& kernel, const NDRange& range, const Limits& device);

/// One side of a local size, up to `limit`, for a device that is choosing one. A power of two that divides
/// the global size comes first if it reaches `least`, so that a program with many global sizes needs few
/// variants.
size_t choose_side(size_t size, size_t limit, size_t least, bool must_divide);

/// Whether the launch may run with Specialization::merged_groups.
bool may_merge_groups(const KernelSignature& kernel, const NDRange& range, const DeviceProperties& device);
/// Whether it may run with another Specialization::lane_dimension.
bool may_exchange(const KernelSignature& kernel, const NDRange& range, unsigned dimension);

/// The sizes that a launch runs with, which is not empty. It follows the lane dimension and the merging in
/// `facts`, and adds there what the compiler may assume of those sizes.
NDRange arrange(const KernelSignature& kernel, NDRange range, const Device& device, Specialization& facts);

/// The launch's sizes as kernels see them in one of its boxes of equal groups. Nothing else is set. Box 0 has
/// the whole groups. Bit `i` of another's number says that it has the short groups of dimension `i`.
LaunchRecord record_for_box(const NDRange& range, unsigned box);

/// Visits the record of each box that has groups.
template <class Visit>
void for_each_box(const NDRange& range, const Visit& visit) {
  for (unsigned box = 0, boxes = range.is_uniform() ? 1 : 8; box < boxes; ++box) {
    LaunchRecord record = record_for_box(range, box);
    if (record.box_groups[0] != 0 && record.box_groups[1] != 0 && record.box_groups[2] != 0) visit(record);
  }
}

/// It can be more than a size_t holds.
inline double item_count(const NDRange& range) {
  return static_cast<double>(range.global[0]) * static_cast<double>(range.global[1]) *
         static_cast<double>(range.global[2]);
}

}  // namespace weft
