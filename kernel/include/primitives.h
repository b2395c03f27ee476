// The primitives: functions that the built-in library only declares, and that the compiler lowers for each
// target. The rest of the library is plain OpenCL C.
#pragma once

#define PURE __attribute__((const))
#define CONVERGENT __attribute__((convergent))

/// Marks a large function that is seldom called. Every other function is inlined into the kernel and widened
/// with it, but this one stays a scalar call, made once for each work-item that reaches it. It must take and
/// return only scalars or short vectors, read only its arguments and constant tables, and call no primitive
/// that depends on the work-item.
#define RARE __attribute__((noinline, cold, const))

/// Marks a function that is not inlined within the library. It is inlined only into a kernel, where its
/// constant arguments remove most of its code.
#define PRUNED __attribute__((noinline))

// Queries about the work-item and its launch. The suffix is the dimension.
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

/// Ends the work-item, as a return from the kernel would.
void __weft_exit(void);

/// Reports an access outside an image, in a checked kernel. `writes` must be a constant.
void __weft_outside_image(const global void* descriptor, int x, int y, int z, bool writes);

// Synchronisation. lib/compiler/ir/memory_scopes.h says how the flags and scopes appear in the IR.

/// Waits for the whole work-group, and orders memory within it. It does nothing more for a wider scope.
CONVERGENT void __weft_barrier(cl_mem_fence_flags flags, memory_scope scope);
/// Waits for the whole sub-group, and orders memory within it. It does nothing more for a wider scope.
CONVERGENT void __weft_sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope);
void __weft_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope);

// Each returns `object`, and gives `scope` to the atomic instructions that use the result as their address.
PURE global void* __weft_in_scope_global(global void* object, memory_scope scope);
PURE local void* __weft_in_scope_local(local void* object, memory_scope scope);
PURE generic void* __weft_in_scope_generic(generic void* object, memory_scope scope);

/// Local memory for the work-group functions: 8 bytes for each work-item of the largest work-group, plus 64.
/// With __weft_scans_by_sub_groups, there are only 8 bytes for each sub-group.
PURE local void* __weft_group_scratch(void);

PURE global void* __weft_program_variables(void);
PURE global void* __weft_printf_buffer(void);
PURE global void* __weft_child_queue(void);

// These test which address space a generic pointer points into.
PURE bool __weft_is_local(const generic void* pointer);
PURE bool __weft_is_private(const generic void* pointer);

// A sub-group consists of __weft_sub_group_size() work-items with consecutive linear local ids. The size is a
// power of two up to 128, and is a constant by the time that the library is inlined.
PURE uint __weft_sub_group_size(void);
PURE uint __weft_sub_group_id(void);
PURE uint __weft_lane(void);
/// Returns bit `i` set if lane `32 * word + i` makes this call with `predicate` true. `word` must be a
/// constant, and the sub-group size must be large enough for that word to have lanes.
CONVERGENT uint __weft_ballot(bool predicate, uint word);
/// Returns the `value` of lane `lane`, modulo the sub-group size. The result is unspecified if that lane does
/// not make this call.
CONVERGENT uint __weft_shuffle_32(uint value, uint lane);
CONVERGENT ulong __weft_shuffle_64(ulong value, uint lane);

// Traits of the target and of the build options. They become constants before the library is inlined, so the
// branches that they rule out cost nothing. A back end sets them in LibraryTraits (lib/compiler/backend.h).

/// If this is false, llvm.fma must not be reached.
PURE bool __weft_has_fma(void);
/// If this is true, the built-ins for other types must not compute in double.
PURE bool __weft_lacks_doubles(void);
/// If this is false, llvm.floor, ceil, trunc and roundeven must not be reached.
PURE bool __weft_has_rounding(void);
/// RSQRT_ESTIMATE has 14 correct bits, and accepts subnormals.
PURE bool __weft_has_fine_estimates(void);
/// The program was built with -cl-fast-relaxed-math or -cl-unsafe-math-optimizations.
PURE bool __weft_relaxed_math(void);
/// The target's atomic addition of floats flushes subnormals to zero.
PURE bool __weft_atomic_add_flushes_subnormals(void);
/// OpenCL 1.x's atomic_xchg and atomic_cmpxchg are relaxed, as specified. Otherwise they acquire and release.
PURE bool __weft_has_relaxed_legacy_exchanges(void);
/// The lanes of a sub-group can run out of step, even in uniform control flow.
PURE bool __weft_has_independent_lanes(void);
/// Work-group reductions and scans are built from those of sub-groups. Every kernel must then have
/// sub-groups.
PURE bool __weft_scans_by_sub_groups(void);
/// Each pixel of an image is aligned to the size of a pixel.
PURE bool __weft_has_aligned_pixels(void);
/// If this is false, the next three functions must not be reached.
PURE bool __weft_has_textures(void);

// Each returns the channels of a sample from a texture, in memory order. `handle` is from an ImageDescriptor.
PURE float4 __weft_filter_plane(ulong handle, float x, float y);
PURE float4 __weft_filter_layer(ulong handle, uint layer, float x, float y);
PURE float4 __weft_filter_volume(ulong handle, float x, float y, float z);

#define DECLARE_ESTIMATE(type) PURE type __weft_rsqrt_estimate_##type(type x);
#define DECLARE_ESTIMATES(type) \
  DECLARE_ESTIMATE(type)        \
  DECLARE_ESTIMATE(type##2)     \
  DECLARE_ESTIMATE(type##3) DECLARE_ESTIMATE(type##4) DECLARE_ESTIMATE(type##8) DECLARE_ESTIMATE(type##16)
DECLARE_ESTIMATES(float)
DECLARE_ESTIMATES(double)
#undef DECLARE_ESTIMATES
#undef DECLARE_ESTIMATE

/// Estimates 1 / sqrt(x) to at least 11 bits, for a gentype of floats or doubles. A subnormal may count as
/// zero.
#define RSQRT_ESTIMATE(x) PASTE(__weft_rsqrt_estimate_, VECTOR(TYPE))(x)

// Opaque types. An image's format and a sampler's flags are constants if the variant is specialised on them.
//
// The files in images/ declare these two for each image type, with any suffix that makes the name unique:
//
//     PURE const global struct ImageDescriptor* __weft_image_descriptor_SUFFIX(image type);
//     PURE uint __weft_image_format_SUFFIX(image type);
PURE uint __weft_sampler_flags(sampler_t sampler);

/// The compiler represents every other opaque value as a global pointer. This defines an overload of
/// `address_of` that returns that pointer.
#define DECLARE_ADDRESS_OF(type, suffix)                                            \
  PURE global void* __weft_recast_from_##suffix(type);                              \
  static inline __attribute__((overloadable)) global void* address_of(type value) { \
    return __weft_recast_from_##suffix(value);                                      \
  }
