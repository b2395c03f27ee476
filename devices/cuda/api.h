// The part of CUDA's driver API that Weft calls, declared here so that building needs no toolkit. CUDA 11.0
// has all of these functions. They are used only in 64-bit processes, which have one calling convention.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::cuda {

enum class Result : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  no_device = 100,
  not_ready = 600,
};

using Address = uint64_t;
using Array = struct OpaqueArray*;
using Context = struct OpaqueContext*;
using Event = struct OpaqueEvent*;
using Function = struct OpaqueFunction*;
using Graph = struct OpaqueGraph*;
using Linker = struct OpaqueLinker*;
using Module = struct OpaqueModule*;
using GraphExec = struct OpaqueGraphExec*;
using Stream = struct OpaqueStream*;

inline Address address_of(const void* host) { return reinterpret_cast<uintptr_t>(host); }

enum class DeviceAttribute : int {
  threads_per_block = 1,
  block_x = 2,
  block_y = 3,
  block_z = 4,
  shared_bytes = 8,
  warp_size = 10,
  registers_per_block = 12,
  kilohertz = 13,
  overlaps_copies = 15,
  multiprocessors = 16,
  has_watchdog = 17,
  is_integrated = 18,
  compute_mode = 20,
  corrects_errors = 32,
  pci_bus = 33,
  pci_device = 34,
  level_2_bytes = 38,
  threads_per_multiprocessor = 39,
  copy_engines = 40,
  unified_addressing = 41,
  pci_domain = 50,
  capability_major = 75,
  capability_minor = 76,
  concurrent_managed_access = 89,
  optional_shared_bytes = 97,
};

enum class FunctionAttribute : int {
  threads_per_block = 0,
  static_shared_bytes = 1,
  local_bytes = 3,
  registers = 4,
  max_dynamic_shared_bytes = 8,
};

enum class JitOption : int { error_log = 5, error_log_bytes = 6 };

inline constexpr int ptx_input = 1;                    ///< CU_JIT_INPUT_PTX
inline constexpr int pointer_is_managed = 8;           ///< CU_POINTER_ATTRIBUTE_IS_MANAGED
inline constexpr int default_compute_mode = 0;         ///< CU_COMPUTEMODE_DEFAULT
inline constexpr int host_device = -1;                 ///< CU_DEVICE_CPU
inline constexpr int array_memory = 3;                 ///< CU_MEMORYTYPE_ARRAY
inline constexpr unsigned attach_to_all = 1;           ///< CU_MEM_ATTACH_GLOBAL
inline constexpr unsigned layered_array = 1;           ///< CUDA_ARRAY3D_LAYERED
inline constexpr unsigned normalized_coordinates = 2;  ///< CU_TRSF_NORMALIZED_COORDINATES
inline constexpr int relaxed_capture = 2;              ///< CU_STREAM_CAPTURE_MODE_RELAXED
inline constexpr unsigned non_blocking_stream = 1;     ///< CU_STREAM_NON_BLOCKING
inline constexpr unsigned sleeping_event = 1;          ///< CU_EVENT_BLOCKING_SYNC
inline constexpr unsigned untimed_event = 2;           ///< CU_EVENT_DISABLE_TIMING
inline constexpr unsigned portable_mapped_memory = 3;  ///< CU_MEMHOSTALLOC_PORTABLE and _DEVICEMAP

/// CU_STREAM_PER_THREAD: a handle that stands for a different stream in each thread.
inline Stream thread_stream() { return reinterpret_cast<Stream>(2); }

/// The source or the destination half of CUDA_MEMCPY3D.
struct RectangleSide {
  size_t origin[3]{};
  size_t level = 0;
  int memory_type = 4;  ///< CU_MEMORYTYPE_UNIFIED: a host or a device address.
  void* host = nullptr;
  Address address = 0;
  Array array = nullptr;
  void* reserved = nullptr;
  size_t row_pitch = 0;
  size_t rows_per_slice = 0;
};

/// CUDA_MEMCPY3D
struct RectangleCopy {
  RectangleSide from;
  RectangleSide to;
  size_t size[3];
};

enum class ChannelFormat : int { uint8 = 1, uint16 = 2, int8 = 8, int16 = 9, half = 0x10, single = 0x20 };

/// CUDA_ARRAY3D_DESCRIPTOR
struct ArrayShape {
  size_t size[3];  ///< The depth is zero for a plane.
  ChannelFormat format;
  unsigned channels;
  unsigned flags;
};

/// CUDA_RESOURCE_DESC, with the members of its two kinds that Weft uses.
struct TextureSource {
  enum class Kind : int { array = 0, rows = 3 } kind;
  uint64_t array_or_address;
  ChannelFormat format{};  // NOLINT(bugprone-invalid-enum-default-initialization): zero for an array.
  unsigned channels = 0;
  size_t width = 0;
  size_t height = 0;
  size_t row_pitch = 0;
  uint64_t reserved[12]{};
};

enum class AddressMode : int { wrap, clamp, mirror, border };

/// CUDA_TEXTURE_DESC
struct TextureSampler {
  AddressMode modes[3];
  int is_linear = 0;
  unsigned flags = 0;
  uint32_t unused[21]{};
};

// FUNCTION(name in Weft, symbol in the driver, parameters)
#define WEFT_CUDA_FUNCTIONS(FUNCTION)                                                                       \
  FUNCTION(version, cuDriverGetVersion, (int*))                                                             \
  FUNCTION(initialize, cuInit, (unsigned flags))                                                            \
  FUNCTION(error_text, cuGetErrorString, (Result, const char**))                                            \
  FUNCTION(device_count, cuDeviceGetCount, (int*))                                                          \
  FUNCTION(device_at, cuDeviceGet, (int* device, int index))                                                \
  FUNCTION(device_name, cuDeviceGetName, (char*, int room, int device))                                     \
  FUNCTION(device_uuid, cuDeviceGetUuid, (uint8_t*, int device))                                            \
  FUNCTION(device_bytes, cuDeviceTotalMem_v2, (size_t*, int device))                                        \
  FUNCTION(device_attribute, cuDeviceGetAttribute, (int*, DeviceAttribute, int device))                     \
  FUNCTION(retain_context, cuDevicePrimaryCtxRetain, (Context*, int device))                                \
  FUNCTION(release_context, cuDevicePrimaryCtxRelease_v2, (int device))                                     \
  FUNCTION(push_context, cuCtxPushCurrent_v2, (Context))                                                    \
  FUNCTION(pop_context, cuCtxPopCurrent_v2, (Context*))                                                     \
  FUNCTION(allocate, cuMemAlloc_v2, (Address*, size_t))                                                     \
  FUNCTION(allocate_managed, cuMemAllocManaged, (Address*, size_t, unsigned flags))                         \
  FUNCTION(memory_info, cuMemGetInfo_v2, (size_t* free, size_t* total))                                     \
  FUNCTION(prefetch, cuMemPrefetchAsync, (Address, size_t, int device, Stream))                             \
  FUNCTION(create_array, cuArray3DCreate_v2, (Array*, const ArrayShape*))                                   \
  FUNCTION(destroy_array, cuArrayDestroy, (Array))                                                          \
  FUNCTION(create_texture, cuTexObjectCreate,                                                               \
           (uint64_t*, const TextureSource*, const TextureSampler*, const void* view))                      \
  FUNCTION(destroy_texture, cuTexObjectDestroy, (uint64_t))                                                 \
  FUNCTION(free, cuMemFree_v2, (Address))                                                                   \
  FUNCTION(allocate_pinned, cuMemHostAlloc, (void**, size_t, unsigned flags))                               \
  FUNCTION(free_pinned, cuMemFreeHost, (void*))                                                             \
  FUNCTION(pointer_attribute, cuPointerGetAttribute, (void*, int attribute, Address))                       \
  FUNCTION(copy, cuMemcpyAsync, (Address to, Address from, size_t, Stream))                                 \
  FUNCTION(copy_rectangle, cuMemcpy3DAsync_v2, (const RectangleCopy*, Stream))                              \
  FUNCTION(fill_bytes, cuMemsetD8Async, (Address, unsigned char, size_t count, Stream))                     \
  FUNCTION(fill_words, cuMemsetD32Async, (Address, unsigned, size_t count, Stream))                         \
  FUNCTION(create_stream, cuStreamCreate, (Stream*, unsigned flags))                                        \
  FUNCTION(destroy_stream, cuStreamDestroy_v2, (Stream))                                                    \
  FUNCTION(query_stream, cuStreamQuery, (Stream))                                                           \
  FUNCTION(await_stream, cuStreamSynchronize, (Stream))                                                     \
  FUNCTION(begin_capture, cuStreamBeginCapture_v2, (Stream, int mode))                                      \
  FUNCTION(end_capture, cuStreamEndCapture, (Stream, Graph*))                                               \
  FUNCTION(destroy_graph, cuGraphDestroy, (Graph))                                                          \
  FUNCTION(instantiate, cuGraphInstantiate_v2, (GraphExec*, Graph, void* bad_node, char* log, size_t))      \
  FUNCTION(launch_graph, cuGraphLaunch, (GraphExec, Stream))                                                \
  FUNCTION(destroy_graph_exec, cuGraphExecDestroy, (GraphExec))                                             \
  FUNCTION(create_event, cuEventCreate, (Event*, unsigned flags))                                           \
  FUNCTION(destroy_event, cuEventDestroy_v2, (Event))                                                       \
  FUNCTION(follow_event, cuStreamWaitEvent, (Stream, Event, unsigned))                                      \
  FUNCTION(record_event, cuEventRecord, (Event, Stream))                                                    \
  FUNCTION(query_event, cuEventQuery, (Event))                                                              \
  FUNCTION(await_event, cuEventSynchronize, (Event))                                                        \
  FUNCTION(milliseconds_between, cuEventElapsedTime, (float*, Event start, Event end))                      \
  FUNCTION(create_linker, cuLinkCreate_v2, (unsigned count, JitOption*, void** values, Linker*))            \
  FUNCTION(                                                                                                 \
      add_to_linker, cuLinkAddData_v2,                                                                      \
      (Linker, int type, void* data, size_t, const char* name, unsigned count, JitOption*, void** values))  \
  FUNCTION(link, cuLinkComplete, (Linker, void** image, size_t*))                                           \
  FUNCTION(destroy_linker, cuLinkDestroy, (Linker))                                                         \
  FUNCTION(load_module, cuModuleLoadData, (Module*, const void* image))                                     \
  FUNCTION(unload_module, cuModuleUnload, (Module))                                                         \
  FUNCTION(find_function, cuModuleGetFunction, (Function*, Module, const char* name))                       \
  FUNCTION(function_attribute, cuFuncGetAttribute, (int*, FunctionAttribute, Function))                     \
  FUNCTION(set_function_attribute, cuFuncSetAttribute, (Function, FunctionAttribute, int))                  \
  FUNCTION(                                                                                                 \
      launch, cuLaunchKernel,                                                                               \
      (Function, unsigned groups_x, unsigned groups_y, unsigned groups_z, unsigned size_x, unsigned size_y, \
       unsigned size_z, unsigned shared_bytes, Stream, void** parameters, void** extra))

}  // namespace weft::cuda
