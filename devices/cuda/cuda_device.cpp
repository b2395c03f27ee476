// Finds NVIDIA's GPUs, and describes each as an OpenCL device.
#include "cuda/cuda_accelerator.h"
#include "cuda/module.h"
#include "offload/offload_device.h"
#include "runtime/device/discovery.h"
#include "support/log.h"
#include "support/settings.h"
#include "target/nvptx.h"

namespace weft {

using cuda::check;
using cuda::DeviceAttribute;
using cuda::driver;

namespace {

constexpr cl_uint nvidia_vendor_id = 0x10de;

cl_uint number(const Gpu& gpu, DeviceAttribute attribute) {
  return static_cast<cl_uint>(gpu.attribute(attribute));
}

/// For cl_nv_device_attribute_query. NVIDIA's driver also answers the last four, which have no Khronos names.
std::map<cl_device_info, cl_uint> nvidia_answers(const Gpu& gpu) {
  using enum DeviceAttribute;
  return {{CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, number(gpu, capability_major)},
          {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, number(gpu, capability_minor)},
          {CL_DEVICE_REGISTERS_PER_BLOCK_NV, number(gpu, registers_per_block)},
          {CL_DEVICE_WARP_SIZE_NV, number(gpu, warp_size)},
          {CL_DEVICE_GPU_OVERLAP_NV, number(gpu, overlaps_copies)},
          {CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, number(gpu, has_watchdog)},
          {CL_DEVICE_INTEGRATED_MEMORY_NV, number(gpu, is_integrated)},
          {0x4007, number(gpu, copy_engines)},
          {0x4008, number(gpu, pci_bus)},
          {0x4009, number(gpu, pci_device)},
          {0x400a, number(gpu, pci_domain)}};
}

DeviceProperties properties_of(const Gpu& gpu) {
  char name[256]{};
  check(driver().device_name(name, sizeof name - 1, gpu.handle()), "query a GPU");
  std::array<uint8_t, 16> uuid{};
  check(driver().device_uuid(uuid.data(), gpu.handle()), "query a GPU");
  return {.type = CL_DEVICE_TYPE_GPU,
          .name = name,
          .vendor = "NVIDIA Corporation",
          .vendor_id = nvidia_vendor_id,
          .uuid = uuid,
          .pci_address = {number(gpu, DeviceAttribute::pci_domain), number(gpu, DeviceAttribute::pci_bus),
                          number(gpu, DeviceAttribute::pci_device), 0},
          .vendor_answers = nvidia_answers(gpu),
          .compute_units = number(gpu, DeviceAttribute::multiprocessors),
          .megahertz = number(gpu, DeviceAttribute::kilohertz) / 1000,
          .corrects_errors = number(gpu, DeviceAttribute::corrects_errors) != 0,
          .cache_bytes = number(gpu, DeviceAttribute::level_2_bytes),
          .cache_line_bytes = 128,
          .vector_bytes = 4,
          .preferred_group_multiple = nvptx::warp_size,
          .specializes_on_alignment = true,
          .resident_items = uint64_t{number(gpu, DeviceAttribute::multiprocessors)} *
                            number(gpu, DeviceAttribute::threads_per_multiprocessor)};
}

Capabilities capabilities_of(const Gpu& gpu) {
  const std::optional<Target> target = nvptx::target_for(gpu.capability(), driver().release);
  if (!target || gpu.attribute(DeviceAttribute::unified_addressing) == 0)
    throw std::runtime_error(concat("the ", properties_of(gpu).name, " is too old"));
  Capabilities capabilities = capabilities_of(*target);
  capabilities.memory.is_integrated = number(gpu, DeviceAttribute::is_integrated) != 0;
  capabilities.limits.global_bytes = gpu.memory_bytes();
  capabilities.limits.local_bytes = max_shared_bytes(gpu) - nvptx::reserved_local_bytes;
  capabilities.limits.work_item_sizes = {number(gpu, DeviceAttribute::block_x),
                                         number(gpu, DeviceAttribute::block_y),
                                         number(gpu, DeviceAttribute::block_z)};
  return capabilities;
}

int count_gpus() {
  int count = 0;
  if (!settings().use_cuda) return count;
  try {
    cuda::start_driver();
    check(driver().device_count(&count), "count the GPUs");
  } catch (const std::runtime_error& error) {
    log(LogLevel::info, "no GPU through CUDA: ", error.what());
  }
  return count;
}

/// The log says why any GPU is left out.
Devices make_cuda_devices() {
  std::vector<Ref<Device>> devices;
  for (int i = 0, count = count_gpus(); i < count; ++i) {
    try {
      auto accelerator = std::make_unique<CudaAccelerator>(i);
      const Gpu& gpu = accelerator->gpu();
      devices.emplace_back(
          new OffloadDevice(properties_of(gpu), capabilities_of(gpu), std::move(accelerator)));
    } catch (const std::runtime_error& error) {
      log(LogLevel::info, "leaving out CUDA's GPU ", i, ": ", error.what());
    }
  }
  return devices;
}

const Devices& cuda_devices() {
  static const Devices& devices = keep_as_root_devices(make_cuda_devices());
  return devices;
}

const DeviceKind cuda_kind({.type = CL_DEVICE_TYPE_GPU, .devices = cuda_devices, .least_capabilities = [] {
                              return capabilities_of(nvptx::newest_target());
                            }});

}  // namespace

}  // namespace weft
