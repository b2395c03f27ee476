// Finds the GPUs that Vulkan reaches, and describes each as an OpenCL device.
#include "offload/offload_device.h"
#include "runtime/device/discovery.h"
#include "support/log.h"
#include "vulkan/probe.h"

namespace weft::vulkan {

namespace {

/// Vulkan has no query for this, except in some vendors' extensions.
cl_uint count_compute_units(const PhysicalDevice& gpu) {
  constexpr cl_uint guess = 16;
  const auto& amd = gpu.amd_cores;
  if (gpu.is_software()) return host_device().properties().compute_units;
  const cl_uint known = gpu.nvidia_cores.shaderSMCount + amd.shaderEngineCount *
                                                             amd.shaderArraysPerEngineCount *
                                                             amd.computeUnitsPerShaderArray;
  return known != 0 ? known : guess;
}

/// The vendor's name stays Weft's own, since programs take a GPU maker's name for a promise of its dialect.
DeviceProperties properties_of(const PhysicalDevice& gpu, const Traits& traits) {
  constexpr uint64_t usual_items_per_unit = 2048;
  const cl_uint units = count_compute_units(gpu);
  return {.type = CL_DEVICE_TYPE_GPU,
          .name = concat(gpu.properties.properties.deviceName, " (Vulkan)"),
          .vendor_id = gpu.properties.properties.vendorID,
          .uuid = std::to_array(gpu.properties_1_1.deviceUUID),
          .pci_address = {gpu.pci.pciDomain, gpu.pci.pciBus, gpu.pci.pciDevice, gpu.pci.pciFunction},
          .compute_units = units,
          .vector_bytes = 4,
          .preferred_group_multiple = traits.sub_group_size,
          .specializes_on_alignment = true,
          .resident_items = units * usual_items_per_unit};
}

Capabilities capabilities_of(const PhysicalDevice& gpu, const Traits& traits) {
  constexpr uint64_t room_for_rounding = 4 << 20;  // The memory pool rounds sizes up.
  Capabilities capabilities = weft::capabilities_of(traits.target());
  if (gpu.has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) capabilities.features.add(Feature::pci_address);
  capabilities.features.add(gpu.external_features());
  if (gpu.is_software()) capabilities.features.remove({Feature::independent_sub_groups});
  capabilities.memory.is_integrated = gpu.is_integrated();
  Limits& limits = capabilities.limits;
  limits.global_bytes = gpu.memory_bytes();
  limits.most_block_bytes = gpu.properties_1_1.maxMemoryAllocationSize - room_for_rounding;
  limits.local_bytes = gpu.limits().maxComputeSharedMemorySize / memory_alignment * memory_alignment;
  limits.work_group_size = gpu.work_group_size();
  for (size_t i = 0; i < 3; ++i)
    limits.work_item_sizes[i] =
        std::min<size_t>(gpu.limits().maxComputeWorkGroupSize[i], limits.work_group_size);
  return capabilities;
}

std::vector<VkPhysicalDevice> find_gpus() try {
  if (settings().vulkan == VulkanDevices::none) return {};
  start_vulkan();
  return physical_devices();
} catch (const std::runtime_error& error) {
  log(LogLevel::info, "no GPU through Vulkan: ", error.what());
  return {};
}

/// Returns why the settings hide a device, or null.
const char* reason_to_hide(const VkPhysicalDeviceProperties2& identity,
                           const VkPhysicalDeviceIDProperties& ids, const Devices& listed) {
  if (settings().vulkan == VulkanDevices::all) return nullptr;
  if (identity.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return "it runs on the CPU";
  const auto uuid = std::to_array(ids.deviceUUID);
  const bool is_listed =
      has_native_driver(uuid) || std::ranges::any_of(listed, [&](const Ref<Device>& device) {
        return device->properties().uuid == uuid;
      });
  return is_listed ? "another driver reaches it" : nullptr;
}

/// The log says why any GPU is left out. Discrete GPUs come first, so that one is the default device.
Devices make_vulkan_devices() {
  Devices devices;
  size_t discrete = 0;
  for (VkPhysicalDevice handle : find_gpus()) {
    VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
    api().vkGetPhysicalDeviceProperties2(handle, &identity);
    const char* name = identity.properties.deviceName;
    if (const char* reason = reason_to_hide(identity, ids, devices)) {
      log(LogLevel::info, "not listing Vulkan's ", name, " without WEFT_VULKAN=all: ", reason);
      continue;
    }
    try {
      auto accelerator = std::make_unique<VulkanAccelerator>(handle);
      const PhysicalDevice& gpu = accelerator->physical();
      const Traits traits = probe_traits(*accelerator);
      const bool is_discrete = identity.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
      devices.emplace(is_discrete ? devices.begin() + static_cast<ptrdiff_t>(discrete++) : devices.end(),
                      new OffloadDevice(properties_of(gpu, traits), capabilities_of(gpu, traits),
                                        std::move(accelerator)));
    } catch (const std::runtime_error& error) {
      log(LogLevel::info, "leaving out Vulkan's ", name, ": ", error.what());
    }
  }
  return devices;
}

const Devices& vulkan_devices() {
  static const Devices& devices = keep_as_root_devices(make_vulkan_devices());
  return devices;
}

Capabilities least_capabilities() {
  Capabilities least = weft::capabilities_of(Traits{}.target());
  least.features.remove({Feature::independent_sub_groups});
  return least;
}

const DeviceKind vulkan_kind({.type = CL_DEVICE_TYPE_GPU,
                              .devices = vulkan_devices,
                              .least_capabilities = least_capabilities,
                              .is_general = true});

}  // namespace

}  // namespace weft::vulkan
