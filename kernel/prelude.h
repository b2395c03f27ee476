// Included before every program, after Clang's opencl-c-base.h. It adds what Clang does not declare, and
// replaces what Clang declares wrongly.

#pragma clang system_header

#ifndef __SPIR__
#define __SPIR__ 1
#endif

#define CL_VERSION_3_1 310
#ifdef __weft_opencl_c_3_1
#undef __OPENCL_C_VERSION__
#define __OPENCL_C_VERSION__ 310
#endif

// For lib/compiler/frontend/opencl_c/dialect.h.
#ifdef __weft_bit_fields
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#endif
#ifdef __weft_older_version
#undef __OPENCL_C_VERSION__
#define __OPENCL_C_VERSION__ __weft_older_version
#endif

// `__attribute__((weft_gang_width(8)))` on a kernel. The front end reads the annotation.
#define weft_gang_width(width) annotate("weft.gang_width", (unsigned long)(width))

#define __WEFT_BUILTIN __attribute__((overloadable, convergent))
#define __WEFT_PURE_BUILTIN __attribute__((overloadable, const))

// Each keeps the declarations in its argument only if the device has the type.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable  // It stays enabled, since other platforms need no pragma.
#define __WEFT_IF_HALF(declarations) declarations
#else
#define __WEFT_IF_HALF(declarations)
#endif
#ifdef cl_khr_fp64
#define __WEFT_IF_DOUBLE(declarations) declarations
#else
#define __WEFT_IF_DOUBLE(declarations)
#endif

// Clang crashes on its own definitions of CLK_NULL_EVENT, CLK_NULL_QUEUE and CLK_NULL_RESERVE_ID.
#ifdef __cplusplus
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" {
#endif
#if defined(__opencl_c_device_enqueue)
clk_event_t __weft_recast_to_event(__global void*);
queue_t __weft_recast_to_queue(__global void*);
#undef CLK_NULL_EVENT
#undef CLK_NULL_QUEUE
#define CLK_NULL_EVENT __weft_recast_to_event(0)
#define CLK_NULL_QUEUE __weft_recast_to_queue(0)
#endif
#if defined(__opencl_c_pipes)
reserve_id_t __weft_recast_to_reservation(__global void*);
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __weft_recast_to_reservation(0)
#endif
#ifdef __cplusplus
}
#pragma clang diagnostic pop
#endif

// cl_khr_work_group_uniform_arithmetic
#ifdef __opencl_c_work_group_collective_functions
#define __WEFT_SCANS(type, name)                              \
  __WEFT_BUILTIN type work_group_reduce_##name(type);         \
  __WEFT_BUILTIN type work_group_scan_inclusive_##name(type); \
  __WEFT_BUILTIN type work_group_scan_exclusive_##name(type);
#define __WEFT_INTEGER_SCANS(name) \
  __WEFT_SCANS(int, name) __WEFT_SCANS(uint, name) __WEFT_SCANS(long, name) __WEFT_SCANS(ulong, name)
// clang-format off
__WEFT_INTEGER_SCANS(mul) __WEFT_SCANS(float, mul)
__WEFT_IF_HALF(__WEFT_SCANS(half, mul)) __WEFT_IF_DOUBLE(__WEFT_SCANS(double, mul))
__WEFT_INTEGER_SCANS(and) __WEFT_INTEGER_SCANS(or) __WEFT_INTEGER_SCANS(xor)
__WEFT_SCANS(int, logical_and) __WEFT_SCANS(int, logical_or) __WEFT_SCANS(int, logical_xor)
// clang-format on
#endif

// cl_khr_extended_async_copies and cl_khr_async_work_group_copy_fence
#define __WEFT_BLOCK_COPIES(to, from)                                                                       \
  __WEFT_BUILTIN event_t async_work_group_copy_2D2D(to void*, size_t, const from void*, size_t, size_t,     \
                                                    size_t, size_t, size_t, size_t, event_t);               \
  __WEFT_BUILTIN event_t async_work_group_copy_3D3D(to void*, size_t, const from void*, size_t, size_t,     \
                                                    size_t, size_t, size_t, size_t, size_t, size_t, size_t, \
                                                    event_t);
    // clang-format off
__WEFT_BLOCK_COPIES(__local, __global) __WEFT_BLOCK_COPIES(__global, __local)
__WEFT_BUILTIN void async_work_group_copy_fence(cl_mem_fence_flags);
// clang-format on

// cl_intel_subgroups and its relatives. They take long to parse, so only a program that names one gets them.
#if defined(cl_intel_subgroups) && defined(__weft_intel_functions)
#define __WEFT_SHUFFLES(type)                                         \
  __WEFT_BUILTIN type intel_sub_group_shuffle(type, uint);            \
  __WEFT_BUILTIN type intel_sub_group_shuffle_xor(type, uint);        \
  __WEFT_BUILTIN type intel_sub_group_shuffle_down(type, type, uint); \
  __WEFT_BUILTIN type intel_sub_group_shuffle_up(type, type, uint);
#define __WEFT_SIGNED_SHUFFLES(type) __WEFT_SHUFFLES(type) __WEFT_SHUFFLES(u##type)
#define __WEFT_WIDE_SHUFFLES(n)    \
  __WEFT_SIGNED_SHUFFLES(char##n)  \
  __WEFT_SIGNED_SHUFFLES(short##n) \
  __WEFT_SIGNED_SHUFFLES(int##n) __WEFT_SIGNED_SHUFFLES(long##n) __WEFT_SHUFFLES(float##n)
#ifdef __opencl_c_read_write_images
#define __WEFT_READ_WRITE_BLOCKS(type, suffix)                                          \
  __WEFT_BUILTIN type intel_sub_group_block_read##suffix(__read_write image2d_t, int2); \
  __WEFT_BUILTIN void intel_sub_group_block_write##suffix(__read_write image2d_t, int2, type);
#else
#define __WEFT_READ_WRITE_BLOCKS(type, suffix)
#endif
#define __WEFT_BLOCKS(word, suffix, n)                                                               \
  __WEFT_BUILTIN word##n intel_sub_group_block_read##suffix##n(const __global word*);                \
  __WEFT_BUILTIN word##n intel_sub_group_block_read##suffix##n(const __local word*);                 \
  __WEFT_BUILTIN word##n intel_sub_group_block_read##suffix##n(__read_only image2d_t, int2);         \
  __WEFT_BUILTIN void intel_sub_group_block_write##suffix##n(__global word*, word##n);               \
  __WEFT_BUILTIN void intel_sub_group_block_write##suffix##n(__local word*, word##n);                \
  __WEFT_BUILTIN void intel_sub_group_block_write##suffix##n(__write_only image2d_t, int2, word##n); \
  __WEFT_READ_WRITE_BLOCKS(word##n, suffix##n)
#define __WEFT_ALL_BLOCKS(n)   \
  __WEFT_BLOCKS(uchar, _uc, n) \
  __WEFT_BLOCKS(ushort, _us, n) __WEFT_BLOCKS(uint, , n) __WEFT_BLOCKS(ulong, _ul, n)
// clang-format off
__WEFT_WIDE_SHUFFLES() __WEFT_WIDE_SHUFFLES(2) __WEFT_WIDE_SHUFFLES(3) __WEFT_WIDE_SHUFFLES(4)
__WEFT_WIDE_SHUFFLES(8) __WEFT_WIDE_SHUFFLES(16)
__WEFT_IF_HALF(__WEFT_SHUFFLES(half)) __WEFT_IF_DOUBLE(__WEFT_SHUFFLES(double))
__WEFT_ALL_BLOCKS() __WEFT_ALL_BLOCKS(2) __WEFT_ALL_BLOCKS(4) __WEFT_ALL_BLOCKS(8) __WEFT_ALL_BLOCKS(16)
// clang-format on
#define intel_sub_group_block_read_ui intel_sub_group_block_read
#define intel_sub_group_block_read_ui2 intel_sub_group_block_read2
#define intel_sub_group_block_read_ui4 intel_sub_group_block_read4
#define intel_sub_group_block_read_ui8 intel_sub_group_block_read8
#define intel_sub_group_block_write_ui intel_sub_group_block_write
#define intel_sub_group_block_write_ui2 intel_sub_group_block_write2
#define intel_sub_group_block_write_ui4 intel_sub_group_block_write4
#define intel_sub_group_block_write_ui8 intel_sub_group_block_write8
#define intel_sub_group_broadcast sub_group_broadcast
#define intel_sub_group_reduce_add sub_group_reduce_add
#define intel_sub_group_reduce_min sub_group_reduce_min
#define intel_sub_group_reduce_max sub_group_reduce_max
#define intel_sub_group_scan_inclusive_add sub_group_scan_inclusive_add
#define intel_sub_group_scan_inclusive_min sub_group_scan_inclusive_min
#define intel_sub_group_scan_inclusive_max sub_group_scan_inclusive_max
#define intel_sub_group_scan_exclusive_add sub_group_scan_exclusive_add
#define intel_sub_group_scan_exclusive_min sub_group_scan_exclusive_min
#define intel_sub_group_scan_exclusive_max sub_group_scan_exclusive_max
#endif

// cl_khr_extended_bit_ops
#if __clang_major__ < 22
#define __WEFT_BIT_FIELDS(type, signed_type)                                      \
  __WEFT_PURE_BUILTIN type bitfield_insert(type, type, uint, uint);               \
  __WEFT_PURE_BUILTIN signed_type bitfield_extract_signed(type, uint, uint);      \
  __WEFT_PURE_BUILTIN u##signed_type bitfield_extract_unsigned(type, uint, uint); \
  __WEFT_PURE_BUILTIN type bit_reverse(type);
#define __WEFT_BOTH_BIT_FIELDS(type) __WEFT_BIT_FIELDS(type, type) __WEFT_BIT_FIELDS(u##type, type)
#define __WEFT_WIDE_BIT_FIELDS(n) \
  __WEFT_BOTH_BIT_FIELDS(char##n) \
  __WEFT_BOTH_BIT_FIELDS(short##n) __WEFT_BOTH_BIT_FIELDS(int##n) __WEFT_BOTH_BIT_FIELDS(long##n)
    // clang-format off
__WEFT_WIDE_BIT_FIELDS() __WEFT_WIDE_BIT_FIELDS(2) __WEFT_WIDE_BIT_FIELDS(3) __WEFT_WIDE_BIT_FIELDS(4)
__WEFT_WIDE_BIT_FIELDS(8) __WEFT_WIDE_BIT_FIELDS(16)
// clang-format on
#endif

// An older program that needs generic pointers may pass them to the older atomic functions.
#ifdef __weft_older_version
#define __WEFT_UPDATE(type, name) __WEFT_BUILTIN type name(volatile __generic type*, type);
#define __WEFT_ATOMICS(type, prefix)                                                           \
  __WEFT_UPDATE(type, prefix##add)                                                             \
  __WEFT_UPDATE(type, prefix##sub)                                                             \
  __WEFT_UPDATE(type, prefix##min)                                                             \
  __WEFT_UPDATE(type, prefix##max)                                                             \
  __WEFT_UPDATE(type, prefix##and)                                                             \
  __WEFT_UPDATE(type, prefix## or)                                                             \
  __WEFT_UPDATE(type, prefix## xor)                                                            \
  __WEFT_UPDATE(type, prefix##xchg) __WEFT_BUILTIN type prefix##inc(volatile __generic type*); \
  __WEFT_BUILTIN type prefix##dec(volatile __generic type*);                                   \
  __WEFT_BUILTIN type prefix##cmpxchg(volatile __generic type*, type, type);
    // clang-format off
__WEFT_ATOMICS(int, atomic_) __WEFT_ATOMICS(uint, atomic_) __WEFT_UPDATE(float, atomic_xchg)
__WEFT_ATOMICS(int, atom_) __WEFT_ATOMICS(uint, atom_) __WEFT_ATOMICS(long, atom_) __WEFT_ATOMICS(ulong, atom_)
// clang-format on
#endif
