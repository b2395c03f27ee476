// The rules for a launch's sizes. A local size of zeros stands for one that the application did not give.
#pragma once

#include "runtime/device.h"

namespace weft {

/// Zeros if the kernel requires none.
Size3 required_local_size(const KernelSignature& kernel);

/// Throws if the local size is one that the kernel cannot have.
void check_local_size(const KernelSignature& kernel, const NDRange& range, const DeviceProperties& device);

/// One side of a local size, up to `limit`, for a device that is choosing one. A power of two that divides
/// the global size comes first if it reaches `least`, so that a program with many global sizes needs few
/// variants.
size_t choose_side(size_t size, size_t limit, size_t least, bool must_divide);

/// The local size that the launch runs with.
Size3 local_size_for(const KernelSignature& kernel, const NDRange& range, const Device& device);

/// What the compiler may assume of a launch with these sizes.
Specialization facts_of(const NDRange& range);

/// The launch's sizes as kernels see them, for each of its boxes of equal groups in turn. Nothing else is
/// set.
void for_each_box(const NDRange& range, const std::function<void(LaunchRecord&)>& visit);

/// It can be more than a size_t holds.
inline double item_count(const NDRange& range) {
  return static_cast<double>(range.global[0]) * static_cast<double>(range.global[1]) *
         static_cast<double>(range.global[2]);
}

}  // namespace weft
