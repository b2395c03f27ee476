// Where the runtime meets native code. These structs have one layout on every target.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

inline constexpr uint32_t max_work_group_size = 4096;

/// Local memory, scratch memory, each local argument and the program-scope variables are aligned to this.
inline constexpr size_t memory_alignment = 128;

/// Local and scratch memory each have this many spare bytes before and after them, which belong to the same
/// thread. Masked accesses may then touch a whole vector.
inline constexpr size_t arena_margin = 4096;

/// One box of equally sized work-groups. A uniform launch is one box, a non-uniform one up to eight.
/// Unused dimensions have sizes and counts of 1.
struct LaunchRecord {
  uint64_t global_offset[3];
  uint64_t global_size[3];
  uint64_t group_count[3];  ///< Of the whole launch.
  uint64_t enqueued_local_size[3];
  uint64_t local_size[3];   ///< Of the groups in this box.
  uint64_t first_group[3];  ///< The id of the box's first group.
  uint64_t box_groups[3];   ///< How many groups the box has.
  uint64_t work_dim;
  uint64_t arguments;          ///< The address of the argument block.
  uint64_t program_variables;  ///< The address of the program-scope variables.
  uint64_t printf_buffer;      ///< The address of the launch's printf buffer.
  uint64_t local_bytes;        ///< The size of local memory.
  uint64_t scratch_bytes;      ///< The size of scratch memory.
  uint64_t check_record;       ///< The address of a CheckRecord, if the code is checked.
  uint64_t child_queue;        ///< The address of a ChildQueue, if the kernel enqueues.
};

/// Runs groups [first, end) of the box, which are numbered with x innermost. The range is not empty. Both
/// blocks of memory belong to the calling thread and may hold anything.
using KernelEntry = void (*)(const LaunchRecord* launch, void* local_memory, void* scratch, size_t first,
                             size_t end);

/// An image as kernels see it. kernel/ declares the same layout.
struct ImageDescriptor {
  uint64_t pixels;       ///< The address of the first pixel.
  uint64_t row_pitch;    ///< In bytes.
  uint64_t slice_pitch;  ///< In bytes, between the slices of a 3D image or the layers of any array.
  uint32_t width;
  uint32_t height;  ///< 1 for 1D images and their arrays.
  uint32_t depth;   ///< The slices of a 3D image, the layers of an array, otherwise 1.
  uint32_t format;  ///< See pack_image_format.
};

constexpr uint32_t pack_image_format(uint32_t channel_order, uint32_t channel_type) {
  return channel_order << 16 | channel_type;
}

}  // namespace weft
