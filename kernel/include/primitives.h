// What the built-in library asks of the compiler. Each target lowers these; the rest is plain OpenCL C.
#pragma once

#define PURE __attribute__((const))
#define CONVERGENT __attribute__((convergent))

/// Every other function is inlined into the kernel and widened with it. This one stays a scalar call, made
/// once for each work-item that reaches it: for large paths that are seldom taken. It takes and returns
/// scalars or short vectors, reads only its arguments and constant tables, and asks nothing about the
/// work-item.
#define RARE __attribute__((noinline, cold, const))

/// Inlined only into the kernel, where constant arguments prune it as it is copied.
#define PRUNED __attribute__((noinline))

// The work-item and its launch. The suffix is the dimension.
#define DECLARE_QUERY(name)            \
  PURE size_t __weft_##name##_0(void); \
  PURE size_t __weft_##name##_1(void); \
  PURE size_t __weft_##name##_2(void);
DECLARE_QUERY(global_id)
DECLARE_QUERY(local_id)
DECLARE_QUERY(group_id)
DECLARE_QUERY(global_size)
DECLARE_QUERY(global_offset)
DECLARE_QUERY(local_size)
DECLARE_QUERY(enqueued_local_size)
DECLARE_QUERY(group_count)
#undef DECLARE_QUERY
PURE uint __weft_work_dim(void);

/// Waits for the whole work-group, and orders all memory within it.
CONVERGENT void __weft_barrier(void);

/// Local memory for collectives: 8 bytes for each work-item of the largest group, and 64 more. On a GPU,
/// only 8 for each sub-group.
PURE local void* __weft_group_scratch(void);

PURE global void* __weft_program_variables(void);
PURE global void* __weft_printf_buffer(void);
PURE global void* __weft_child_queue(void);

// Where a generic pointer points.
PURE bool __weft_is_local(const generic void* pointer);
PURE bool __weft_is_private(const generic void* pointer);

// Sub-groups: runs of __weft_sub_group_size() work-items, at most 32, in the order of their linear local ids.
PURE uint __weft_sub_group_size(void);
PURE uint __weft_sub_group_id(void);
PURE uint __weft_lane(void);
/// A bit for each lane that makes this call with `predicate` true.
CONVERGENT uint __weft_ballot(bool predicate);
/// The `value` of lane `lane` modulo the sub-group size. Any value if that lane does not make this call.
CONVERGENT uint __weft_shuffle_32(uint value, uint lane);
CONVERGENT ulong __weft_shuffle_64(ulong value, uint lane);
CONVERGENT void __weft_sub_group_barrier(void);

// Constants of the target and the build options. The branches that they rule out cost nothing.
PURE bool __weft_has_fma(void);  ///< Otherwise llvm.fma must not be reached.
PURE bool __weft_has_rounding(
    void);  ///< Otherwise llvm.floor, ceil, trunc and roundeven must not be reached.
PURE bool __weft_has_fine_estimates(void);  ///< RSQRT_ESTIMATE has 14 bits, and takes denormals.
PURE bool __weft_relaxed_math(void);        ///< -cl-fast-relaxed-math or -cl-unsafe-math-optimizations.

/// A group's work-items run at the same time, every kernel has sub-groups, their lanes can drift apart, and
/// memory must be aligned to what is read from it.
PURE bool __weft_is_gpu(void);

/// 1 / sqrt(x) of floats or doubles, to 11 bits or more. A denormal may count as zero. It travels as a power,
/// because every pass knows how to split and widen that.
#define RSQRT_ESTIMATE(x) __builtin_elementwise_pow(x, (__typeof__(x))-0.5f)

// Opaque types. Images and samplers are constants when the variant is specialised on them.
//
// For each image type, with any suffix that makes the name unique:
//   PURE const global ImageDescriptor* __weft_image_descriptor_SUFFIX(image type);
//   PURE uint __weft_image_format_SUFFIX(image type);
PURE uint __weft_sampler_flags(sampler_t sampler);

/// Any other opaque value is a global pointer in disguise. Declares `address_of` for a type.
#define DECLARE_ADDRESS_OF(type, suffix)                                            \
  PURE global void* __weft_recast_from_##suffix(type);                              \
  static inline __attribute__((overloadable)) global void* address_of(type value) { \
    return __weft_recast_from_##suffix(value);                                      \
  }
