// Checks and chooses the sizes of a launch. A local size of zeros means that the application gave none.
#pragma once

#include "runtime/device/device.h"

namespace weft {

/// The kernel's reqd_work_group_size, or zeros if it has none.
Size3 required_local_size(const KernelSignature& kernel);

/// Throws unless the local size suits the kernel, the global size and the device.
void check_local_size(const KernelSignature& kernel, const NDRange& range, const Limits& device);

/// Helps a device to choose one side of a local size, up to `limit`. It prefers a power of two that divides
/// the global size and is at least `least`, so that a program with many global sizes needs few variants.
size_t choose_side(size_t size, size_t limit, size_t least, bool must_divide);

/// Whether a launch must run in work-groups that the application could have asked for.
enum class Grouping : uint8_t { free, observed };

inline Grouping grouping_of(const KernelSignature& kernel) {
  return kernel.observes_groups ? Grouping::observed : Grouping::free;
}

/// Returns the sizes that a non-empty launch runs with, after the rearrangements in `facts`. Adds to `facts`
/// what the compiler may assume about those sizes, and which further rearrangements it may advise.
NDRange arrange(const KernelSignature& kernel, Grouping grouping, const NDRange& enqueued,
                const Device& device, Specialization& facts);

/// If the code advises a rearrangement that `facts` permits, puts that into `facts` and returns true.
bool rearrange(const NativeCode& code, Specialization& facts);

/// A non-uniform launch is split into up to eight boxes, in each of which all work-groups have one size. Box
/// 0 has the full groups. Bit `i` of another box's number says that it has the partial groups of dimension
/// `i`.
///
/// Returns a launch record with the sizes of one box, and nothing else set.
LaunchRecord record_for_box(const NDRange& range, unsigned box);

/// Calls `visit` with the record of each box that is not empty.
template <class Visit>
void for_each_box(const NDRange& range, const Visit& visit) {
  for (unsigned box = 0, boxes = range.is_uniform() ? 1 : 8; box < boxes; ++box) {
    LaunchRecord record = record_for_box(range, box);
    if (record.box_groups[0] != 0 && record.box_groups[1] != 0 && record.box_groups[2] != 0) visit(record);
  }
}

/// Returns how far the compiler may fuse the work-groups of an arranged launch.
FusionOffer offer_fusion(const Launch& launch, const Specialization& facts, const Device& device);

/// The number of work-items, as a double because it can overflow a size_t.
inline double item_count(const NDRange& range) {
  return static_cast<double>(range.global[0]) * static_cast<double>(range.global[1]) *
         static_cast<double>(range.global[2]);
}

}  // namespace weft
