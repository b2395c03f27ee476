// How the runtime describes a launch to native code.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

/// Describes one *box*: a block of equally sized work-groups. A uniform launch is one box, and a non-uniform
/// launch is up to eight. Unused dimensions have sizes and counts of 1.
struct LaunchRecord {
  uint64_t global_offset[3];
  uint64_t global_size[3];
  uint64_t group_count[3];  ///< The number of work-groups in the whole launch.
  uint64_t enqueued_local_size[3];
  uint64_t local_size[3];   ///< The size of the work-groups in this box.
  uint64_t first_group[3];  ///< The id of the box's first work-group.
  uint64_t box_groups[3];   ///< The number of work-groups in this box.
  uint64_t work_dim;
  uint64_t arguments;          ///< The address of the argument block.
  uint64_t program_variables;  ///< The address of the program-scope variables.
  uint64_t printf_buffer;      ///< The address of the launch's printf buffer.
  uint64_t local_bytes;        ///< The size of local memory.
  uint64_t scratch_bytes;      ///< The size of scratch memory, which holds private variables on a CPU.
  uint64_t check_record;       ///< The address of a CheckRecord, if the code is checked.
  uint64_t child_queue;        ///< The address of a ChildQueue, if the kernel enqueues.
};
WEFT_ABI_SIZE(LaunchRecord, 232);

#ifdef __cplusplus

inline constexpr uint32_t max_work_group_size = 4096;

/// The alignment of local memory, scratch memory, each local argument and the program-scope variables.
inline constexpr size_t memory_alignment = 128;

/// On a CPU, this many spare bytes lie before and after both local and scratch memory, and belong to the same
/// thread. A masked access can therefore read and write back a whole vector.
inline constexpr size_t arena_margin = 4096;

/// A kernel's code on a CPU. Runs the box's work-groups [first, end), which are numbered with x innermost.
/// The range must not be empty. `local_memory` and `scratch` belong to the calling thread, and need no
/// initialisation.
using KernelEntry = void (*)(const LaunchRecord* launch, void* local_memory, void* scratch, size_t first,
                             size_t end);

#endif

WEFT_ABI_END
