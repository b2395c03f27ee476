// What a device can do, as data. Queries, argument checks, the front end and the checks of binaries read it.
#pragma once

#include <algorithm>
#include <array>

#include "target/image_formats.h"
#include "target/language.h"
#include "target/target.h"

namespace weft {

struct Limits {
  uint64_t global_bytes = 0;
  uint64_t most_block_bytes = UINT64_MAX;  ///< The driver's own limit for one allocation.
  uint64_t local_bytes = 32 << 10;
  uint64_t constant_bytes = 16 << 20;  ///< Of one constant buffer.
  uint32_t constant_arguments = 64;
  size_t variable_bytes = 16 << 20;  ///< Of one program-scope variable.
  size_t parameter_bytes = 1024;     ///< Of all of a kernel's arguments.
  size_t printf_bytes = 16 << 20;    ///< Of one launch's printf buffer.
  size_t work_group_size = 256;
  std::array<size_t, 3> work_item_sizes{256, 256, 64};

  uint64_t allocation_bytes() const { return std::min(global_bytes / 4 * 3, most_block_bytes); }
};

struct SubGroupSizes {
  uint32_t usual = 1;                ///< Of a kernel that requires no particular size.
  std::vector<uint32_t> offered{1};  ///< Those that a kernel may require: rising powers of two, up to 128.
};

struct MemoryModel {
  /// How far a device shares memory with the host through cl_intel_unified_shared_memory.
  enum class Usm : uint8_t {
    none,
    device_only,  ///< Only device allocations, which the host cannot access.
    exclusive,    ///< The host and the device use an allocation in turn.
    system,       ///< Both at once, with atomics, and any of the host's memory will do.
  };

  bool is_host_memory = false;  ///< Global memory is the host's, so nothing migrates.
  bool is_integrated = false;   ///< Global memory is carved from the host's, so pinned memory needs no copy.
  bool has_local_memory = false;  ///< Local memory is hardware of its own, not a part of global memory.
  cl_device_svm_capabilities svm = 0;
  Usm usm = Usm::none;
  /// The orders and scopes of atomic operations. Fences have the work-item scope too.
  cl_device_atomic_capabilities atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                          CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                                          CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
};

/// Only for a device with Feature::images.
struct ImageLimits {
  uint32_t arguments = 128;  ///< For each kind of access.
  uint32_t samplers = 128;
  size_t side_2d = 16384;
  size_t side_3d = 2048;
  size_t layers = 2048;
  size_t buffer_pixels = size_t{1} << 27;
  bool has_textures = false;  ///< Its hardware filters some formats.
  std::vector<ImageFormat> formats = software_image_formats();
};

/// Only for a device with Feature::pipes.
struct PipeLimits {
  uint32_t arguments = 64;
  uint32_t reservations = 1024;
  uint32_t packet_bytes = 1 << 16;
};

/// Only for a device with Feature::device_enqueue.
struct DeviceQueueLimits {
  uint32_t queues = 16;
  uint32_t bytes = 16 << 20;
};

/// The defaults describe a device with no optional feature.
struct Capabilities {
  Target target;
  Features features = {};
  bool float_denormals = true;  ///< Those of half and double are always kept.
  Limits limits = {};
  SubGroupSizes sub_groups = {};
  MemoryModel memory = {};
  ImageLimits images = {};
  PipeLimits pipes = {};
  DeviceQueueLimits device_queues = {};

  bool has(Feature feature) const { return features.has(feature); }
  Language language() const;
};

/// What every device with this target has, as far as that is known without the hardware. A device starts from
/// this, and the `weft` tool compiles with it.
Capabilities capabilities_of(const Target& target);

}  // namespace weft
