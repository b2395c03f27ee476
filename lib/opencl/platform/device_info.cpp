// clGetDeviceInfo, by topic. Each topic passes the queries that are not its own to the next.
#include "abi/child_queue.h"
#include "opencl/extensions/extension.h"
#include "protocol/build_id.h"
#include "support/settings.h"
#include "target/spirv.h"

namespace weft {
namespace {

void pipe_and_enqueue_info(const Device& device, cl_device_info name, InfoReply reply) {
  const PipeLimits& pipes = device.capabilities().pipes;
  const DeviceQueueLimits& queues = device.capabilities().device_queues;
  const auto with_pipes = [&](cl_uint value) { return device.has(Feature::pipes) ? value : 0; };
  const auto with_enqueue = [&](cl_uint value) { return device.has(Feature::device_enqueue) ? value : 0; };
  switch (name) {
    case CL_DEVICE_PIPE_SUPPORT: return reply.as<cl_bool>(with_pipes(CL_TRUE));
    case CL_DEVICE_MAX_PIPE_ARGS: return reply.as<cl_uint>(with_pipes(pipes.arguments));
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: return reply.as<cl_uint>(with_pipes(pipes.reservations));
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE: return reply.as<cl_uint>(with_pipes(pipes.packet_bytes));
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
      return reply.as<cl_bitfield>(
          with_enqueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE));
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: return reply.as<cl_uint>(with_enqueue(queues.bytes));
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES: return reply.as<cl_uint>(with_enqueue(queues.queues));
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return reply.as<cl_uint>(with_enqueue(child_event_count));
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return reply.as<cl_bitfield>(
          with_enqueue(CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT));
    default:
      if (!answer_device_query(device, name, reply)) InfoReply::unknown(name);
  }
}

void image_info(const Device& device, cl_device_info name, InfoReply reply) {
  const ImageLimits& images = device.capabilities().images;
  const auto with_images = [&](size_t value) { return device.has(Feature::images) ? value : 0; };
  switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT: return reply.as<cl_bool>(with_images(CL_TRUE));
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: return reply.as<cl_uint>(with_images(images.arguments));
    case CL_DEVICE_MAX_SAMPLERS: return reply.as<cl_uint>(with_images(images.samplers));
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return reply.as<size_t>(with_images(images.side_2d));
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return reply.as<size_t>(with_images(images.side_3d));
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return reply.as<size_t>(with_images(images.buffer_pixels));
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return reply.as<size_t>(with_images(images.layers));
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return reply.as<cl_uint>(with_images(1));
    default: return pipe_and_enqueue_info(device, name, reply);
  }
}

void memory_info(const Device& device, cl_device_info name, InfoReply reply) {
  const MemoryModel& memory = device.capabilities().memory;
  const Limits& limits = device.limits();
  switch (name) {
    case CL_DEVICE_ADDRESS_BITS: return reply.as<cl_uint>(device.capabilities().target.address_bits());
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
      return reply.as<cl_bool>(device.properties().corrects_errors ? CL_TRUE : CL_FALSE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return reply.as<cl_bool>(memory.is_host_memory || memory.is_integrated ? CL_TRUE : CL_FALSE);
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: return reply.as<cl_bool>(CL_TRUE);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return reply.as<cl_ulong>(limits.global_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.as<cl_ulong>(limits.allocation_bytes());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return reply.as<cl_uint>(memory_alignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return reply.as<cl_uint>(memory_alignment);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return reply.as<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return reply.as<cl_ulong>(device.properties().cache_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return reply.as<cl_uint>(device.properties().cache_line_bytes);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return reply.as<cl_device_local_mem_type>(memory.has_local_memory ? CL_LOCAL : CL_GLOBAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return reply.as<cl_ulong>(limits.local_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return reply.as<cl_ulong>(limits.constant_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return reply.as<cl_uint>(limits.constant_arguments);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return reply.as<size_t>(limits.variable_bytes);
    case CL_DEVICE_SVM_CAPABILITIES: return reply.as<cl_device_svm_capabilities>(memory.svm);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return reply.as<cl_device_atomic_capabilities>(memory.atomics);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return reply.as<cl_device_atomic_capabilities>(memory.atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return reply.as<cl_uint>(0);
    default: return image_info(device, name, reply);
  }
}

void arithmetic_info(const Device& device, cl_device_info name, InfoReply reply) {
  constexpr cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
  constexpr cl_device_fp_config roundings = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  const auto with_fp16 = [&](cl_uint value) { return device.has(Feature::fp16) ? value : 0; };
  const auto with_fp64 = [&](cl_uint value) { return device.has(Feature::fp64) ? value : 0; };
  const auto lanes_of = [&](cl_uint bytes) {
    return std::clamp(device.properties().vector_bytes / bytes, 1U, 16U);
  };
  switch (name) {
    case CL_DEVICE_HALF_FP_CONFIG: return reply.as<cl_device_fp_config>(with_fp16(ieee));
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return reply.as<cl_device_fp_config>(
          (device.capabilities().float_denormals ? ieee : ieee ^ CL_FP_DENORM) | roundings |
          CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return reply.as<cl_device_fp_config>(with_fp64(ieee | roundings));
    // Scalar code is best, since the lanes are filled with work-items.
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: return reply.as<cl_uint>(1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: return reply.as<cl_uint>(with_fp16(1));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return reply.as<cl_uint>(with_fp64(1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return reply.as<cl_uint>(lanes_of(1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return reply.as<cl_uint>(lanes_of(2));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return reply.as<cl_uint>(lanes_of(4));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return reply.as<cl_uint>(lanes_of(8));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
      return reply.as<cl_uint>(with_fp16(lanes_of(4)));  // Computed as floats.
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return reply.as<cl_uint>(with_fp64(lanes_of(8)));
    default: return memory_info(device, name, reply);
  }
}

void execution_info(const Device& device, cl_device_info name, InfoReply reply) {
  const Limits& limits = device.limits();
  const std::vector<uint32_t>& sub_group_sizes = device.capabilities().sub_groups.offered;
  switch (name) {
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return reply.as<cl_device_exec_capabilities>(
          CL_EXEC_KERNEL | (device.has(Feature::native_kernels) ? CL_EXEC_NATIVE_KERNEL : 0));
    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.as<cl_uint>(device.properties().compute_units);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return reply.as<size_t>(1);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return reply.as<cl_uint>(device.properties().megahertz);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return reply.as<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.list<size_t>(limits.work_item_sizes);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.as<size_t>(limits.work_group_size);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.as<size_t>(device.properties().preferred_group_multiple);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return reply.as<cl_uint>(limits.work_group_size / sub_group_sizes.front());
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
      return reply.list<size_t>(std::vector<size_t>(sub_group_sizes.begin(), sub_group_sizes.end()));
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return reply.as<cl_bool>(device.has(Feature::independent_sub_groups) ? CL_TRUE : CL_FALSE);
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return reply.as<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return reply.as<size_t>(limits.parameter_bytes);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return reply.as<size_t>(limits.printf_bytes);

    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return reply.as<cl_command_queue_properties>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                                   CL_QUEUE_PROFILING_ENABLE);
    default: return arithmetic_info(device, name, reply);
  }
}

std::vector<cl_name_version> language_versions(const Device& device) {
  std::vector<cl_name_version> versions;
  for (const auto& [major, minor] : {std::pair{1, 0}, {1, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 1}}) {
    const cl_version version = CL_MAKE_VERSION(major, minor, 0);
    // In OpenCL C 2.0, pipes and device-side enqueue are not optional.
    if (version <= opencl_version() &&
        (major != 2 || device.capabilities().features.has_all({Feature::pipes, Feature::device_enqueue})))
      versions.push_back(name_version("OpenCL C", version));
  }
  return versions;
}

void reply_with_spirv_versions(bool versioned, InfoReply reply) {
  std::string names;
  std::vector<cl_name_version> entries;
  for (uint32_t minor = 0; minor <= last_spirv_minor_version; ++minor) {
    names += concat(minor == 0 ? "" : " ", "SPIR-V_1.", minor);
    entries.push_back(name_version("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
  }
  versioned ? reply.list<cl_name_version>(entries) : reply.text(names);
}

std::vector<cl_name_version> language_features(const Device& device) {
  std::vector<cl_name_version> features;
  for (const LanguageName& feature : feature_macros(device.capabilities().features))
    features.push_back(name_version(feature.name, CL_MAKE_VERSION(3, 0, 0)));
  return features;
}

void identity_info(const Device& device, cl_device_info name, InfoReply reply) {
  switch (name) {
    case CL_DEVICE_TYPE: return reply.as<cl_device_type>(device.properties().type);
    case CL_DEVICE_NAME: return reply.text(device.properties().name);
    case CL_DEVICE_VENDOR:
      return reply.text(device.properties().vendor != nullptr ? device.properties().vendor : vendor_name);
    case CL_DEVICE_VENDOR_ID: return reply.as<cl_uint>(device.properties().vendor_id);
    case CL_DEVICE_PLATFORM: return reply.as<cl_platform_id>(handle(Platform::get()));
    case CL_DEVICE_PROFILE: return reply.text("FULL_PROFILE");
    case CL_DEVICE_VERSION: return reply.text(opencl_version_text());
    case CL_DEVICE_NUMERIC_VERSION: return reply.as<cl_version>(opencl_version());
    // This includes the build id, because applications key their caches of program binaries on it.
    case CL_DRIVER_VERSION:
      return reply.text(concat(version(), "+", build_id(), settings().check ? ".check" : ""));
    case CL_DEVICE_IL_VERSION: return reply_with_spirv_versions(false, reply);
    case CL_DEVICE_ILS_WITH_VERSION: return reply_with_spirv_versions(true, reply);
    case CL_DEVICE_BUILT_IN_KERNELS: return reply.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return reply.list<cl_name_version>({});
    // This is the version that a program gets without -cl-std, on every device.
    case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 1.2 Weft");
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: return reply.as<cl_version>(CL_MAKE_VERSION(1, 2, 0));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return reply.list<cl_name_version>(language_versions(device));
    case CL_DEVICE_OPENCL_C_FEATURES: return reply.list<cl_name_version>(language_features(device));
    case CL_DEVICE_EXTENSIONS:
      return reply_with_extensions(extensions_of(device.capabilities()), false, reply);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return reply_with_extensions(extensions_of(device.capabilities()), true, reply);
    // Weft is not certified. This string has the format that the specification requires, and names no real
    // version.
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return reply.text("v0000-01-01-00");
    case CL_DEVICE_AVAILABLE: return reply.as<cl_bool>(device.is_available() ? CL_TRUE : CL_FALSE);
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE: return reply.as<cl_bool>(CL_TRUE);
    default: return execution_info(device, name, reply);
  }
}

std::vector<cl_device_partition_property> ways_to_partition(const Device& device) {
  if (!device.properties().can_be_partitioned) return {0};
  std::vector<cl_device_partition_property> ways{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
  if (device.properties().affinity_domains != 0) ways.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  return ways;
}

void device_info(const Device& device, cl_device_info name, InfoReply reply) {
  const DeviceProperties& properties = device.properties();
  switch (name) {
    case CL_DEVICE_REFERENCE_COUNT: return reply.as<cl_uint>(device.application_references());
    case CL_DEVICE_PARENT_DEVICE: return reply.as<cl_device_id>(handle(device.parent()));
    case CL_DEVICE_PARTITION_TYPE: return reply.list<cl_device_partition_property>(device.partition());
    case CL_DEVICE_PARTITION_PROPERTIES:
      return reply.list<cl_device_partition_property>(ways_to_partition(device));
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      return reply.as<cl_device_affinity_domain>(properties.affinity_domains);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return reply.as<cl_uint>(properties.can_be_partitioned ? properties.compute_units : 0);
    default: return identity_info(device, name, reply);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value,
                                   size_t* size) {
  return guarded([&] { device_info(checked(device), name, {capacity, value, size}); });
}
