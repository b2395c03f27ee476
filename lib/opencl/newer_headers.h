// Declarations that were added to Khronos's headers, or changed, after February 2023, which is the oldest
// release that Weft builds with. The names are in lower case, so that they never clash with a newer header's
// macros.
#pragma once

#include <CL/cl_ext.h>

#include <cstdint>

extern "C" CL_API_ENTRY cl_int CL_API_CALL
clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t* offset, const size_t* global, size_t* local);

namespace weft::cl {

// cl_khr_spirv_queries
inline constexpr cl_device_info device_spirv_extended_instruction_sets = 0x12B9;
inline constexpr cl_device_info device_spirv_extensions = 0x12BA;
inline constexpr cl_device_info device_spirv_capabilities = 0x12BB;

// cl_khr_kernel_clock
inline constexpr cl_device_info device_kernel_clock_capabilities = 0x1076;
inline constexpr cl_bitfield kernel_clock_scope_device = 1 << 0;
inline constexpr cl_bitfield kernel_clock_scope_work_group = 1 << 1;
inline constexpr cl_bitfield kernel_clock_scope_sub_group = 1 << 2;

// cl_ext_float_atomics
inline constexpr cl_device_info device_single_fp_atomic_capabilities = 0x4231;
inline constexpr cl_device_info device_double_fp_atomic_capabilities = 0x4232;
inline constexpr cl_device_info device_half_fp_atomic_capabilities = 0x4233;
inline constexpr cl_bitfield global_fp_atomic_add = 1 << 1;
inline constexpr cl_bitfield global_fp_atomic_min_max = 1 << 2;
inline constexpr cl_bitfield local_fp_atomic_add = 1 << 17;
inline constexpr cl_bitfield local_fp_atomic_min_max = 1 << 18;

// cl_ext_buffer_device_address
inline constexpr cl_mem_properties mem_device_private_address = 0x5000;
inline constexpr cl_mem_info mem_device_address = 0x5001;
inline constexpr cl_kernel_exec_info kernel_exec_info_device_ptrs = 0x5002;

// cl_khr_semaphore and cl_khr_external_semaphore
inline constexpr cl_properties semaphore_device_handle_list = 0x2053;
inline constexpr cl_uint semaphore_exportable = 0x2054;

// cl_khr_external_memory
inline constexpr cl_mem_properties mem_device_handle_list = 0x2051;
inline constexpr cl_device_info device_external_memory_import_assume_linear_images_handle_types = 0x2052;

// cl_khr_command_buffer 0.9.8
using CommandBufferHandle = struct CommandBufferTag*;
using MutableCommandHandle = struct MutableCommandTag*;
using SyncPoint = cl_uint;

inline constexpr cl_int invalid_command_buffer = -1138;
inline constexpr cl_int invalid_sync_point_wait_list = -1139;
inline constexpr cl_int incompatible_command_queue = -1140;
inline constexpr cl_command_type command_command_buffer = 0x12A8;

inline constexpr cl_device_info device_command_buffer_capabilities = 0x12A9;
inline constexpr cl_device_info device_command_buffer_supported_queue_properties = 0x129A;
inline constexpr cl_device_info device_command_buffer_required_queue_properties = 0x12AA;
inline constexpr cl_bitfield command_buffer_capability_kernel_printf = 1 << 0;
inline constexpr cl_bitfield command_buffer_capability_device_side_enqueue = 1 << 1;
inline constexpr cl_bitfield command_buffer_capability_simultaneous_use = 1 << 2;

inline constexpr cl_properties command_buffer_flags = 0x1293;
inline constexpr cl_bitfield command_buffer_simultaneous_use = 1 << 0;
inline constexpr cl_bitfield command_buffer_mutable = 1 << 1;

inline constexpr cl_uint command_buffer_queues = 0x1294;
inline constexpr cl_uint command_buffer_num_queues = 0x1295;
inline constexpr cl_uint command_buffer_reference_count = 0x1296;
inline constexpr cl_uint command_buffer_state = 0x1297;
inline constexpr cl_uint command_buffer_properties_array = 0x1298;
inline constexpr cl_uint command_buffer_context = 0x1299;
inline constexpr cl_uint command_buffer_state_recording = 0;
inline constexpr cl_uint command_buffer_state_executable = 1;
inline constexpr cl_uint command_buffer_state_finalized = 2;

// cl_khr_command_buffer_multi_device 0.9.2
inline constexpr cl_platform_info platform_command_buffer_capabilities = 0x0908;
inline constexpr cl_bitfield command_buffer_platform_universal_sync = 1 << 0;
inline constexpr cl_device_info device_command_buffer_num_sync_devices = 0x12AB;
inline constexpr cl_device_info device_command_buffer_sync_devices = 0x12AC;
inline constexpr cl_bitfield command_buffer_capability_multiple_queue = 1 << 4;
inline constexpr cl_bitfield command_buffer_device_side_sync = 1 << 2;

// cl_khr_command_buffer_mutable_dispatch 0.9.5
inline constexpr cl_int invalid_mutable_command = -1141;
inline constexpr cl_device_info device_mutable_dispatch_capabilities = 0x12B0;
inline constexpr cl_uint structure_type_mutable_dispatch_config = 0;

inline constexpr cl_properties command_buffer_mutable_dispatch_asserts = 0x12B7;
inline constexpr cl_properties mutable_dispatch_asserts = 0x12B8;
inline constexpr cl_bitfield mutable_dispatch_assert_no_additional_work_groups = 1 << 0;

inline constexpr cl_properties mutable_dispatch_updatable_fields = 0x12B1;
inline constexpr cl_bitfield mutable_dispatch_global_offset = 1 << 0;
inline constexpr cl_bitfield mutable_dispatch_global_size = 1 << 1;
inline constexpr cl_bitfield mutable_dispatch_local_size = 1 << 2;
inline constexpr cl_bitfield mutable_dispatch_arguments = 1 << 3;
inline constexpr cl_bitfield mutable_dispatch_exec_info = 1 << 4;

inline constexpr cl_uint mutable_command_command_queue = 0x12A0;
inline constexpr cl_uint mutable_command_command_buffer = 0x12A1;
inline constexpr cl_uint mutable_command_properties_array = 0x12A2;
inline constexpr cl_uint mutable_command_command_type = 0x12AD;
inline constexpr cl_uint mutable_dispatch_kernel = 0x12A3;
inline constexpr cl_uint mutable_dispatch_dimensions = 0x12A4;
inline constexpr cl_uint mutable_dispatch_global_work_offset = 0x12A5;
inline constexpr cl_uint mutable_dispatch_global_work_size = 0x12A6;
inline constexpr cl_uint mutable_dispatch_local_work_size = 0x12A7;

/// cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_exec_info_khr, which have one layout.
struct MutableDispatchValue {
  cl_uint key;
  size_t size;
  const void* value;
};

struct MutableDispatchConfig {
  MutableCommandHandle command;
  cl_uint argument_count;
  cl_uint svm_argument_count;
  cl_uint exec_info_count;
  cl_uint dimensions;
  const MutableDispatchValue* arguments;
  const MutableDispatchValue* svm_arguments;
  const MutableDispatchValue* exec_infos;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

}  // namespace weft::cl
