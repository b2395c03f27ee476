#pragma once

#include <set>
#include <string>

#include "target/features.h"
#include "target/vulkan.h"
#include "vulkan/loader.h"

namespace weft::vulkan {

inline constexpr VkBufferUsageFlags buffer_usage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

/// `kind` is Feature::opaque_fd_semaphores or sync_fd_semaphores.
inline VkExternalSemaphoreHandleTypeFlagBits handle_type_of(Feature kind) {
  return kind == Feature::sync_fd_semaphores ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT
                                             : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
}

/// What a driver says of one GPU.
class PhysicalDevice {
 public:
  /// Throws std::runtime_error, with the reason, if the GPU lacks something that Weft needs.
  explicit PhysicalDevice(VkPhysicalDevice device);
  PhysicalDevice(const PhysicalDevice&) = delete;

  bool has(const char* extension) const { return extensions_.contains(extension); }
  bool is_software() const { return properties.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  const VkPhysicalDeviceLimits& limits() const { return properties.properties.limits; }

  /// The most that the GPU may have. The driver does not say whether `fma`, the denormals of halves and
  /// doubles, or the arrangement of sub-groups hold.
  Traits claimed_traits() const;
  /// True if the sub-group size varies, unless a pipeline requires one.
  bool must_require_sub_group_size() const;
  uint32_t work_group_size() const;
  /// True if the GPU's own memory is also the host's cached memory.
  bool is_integrated() const;
  uint64_t memory_bytes() const;
  /// NVIDIA's driver keeps the private memory of all the threads that can run at once in one allocation. This
  /// is their number, or 1 for another GPU.
  uint64_t nvidia_items() const {
    return std::max<uint64_t>(uint64_t{32} * nvidia_cores.shaderSMCount * nvidia_cores.shaderWarpsPerSM, 1);
  }

  /// The features for sharing memory and semaphores by file descriptor.
  weft::Features external_features() const;
  /// Of the memory types in a mask, the first that is the GPU's own, or else the first.
  uint32_t own_memory_type(uint32_t types) const;

  /// Creates a device with every feature that claimed_traits relies on.
  VkDevice create_device(uint32_t queue_count) const;

  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties properties_1_1{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  VkPhysicalDeviceVulkan12Properties properties_1_2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  // These three are zeros without their extensions.
  VkPhysicalDevicePCIBusInfoPropertiesEXT pci{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia_cores{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCorePropertiesAMD amd_cores{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
  uint32_t queue_family = 0;
  VkQueueFamilyProperties queues{};

 private:
  struct Features {
    VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan11Features of_1_1{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features of_1_2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR layout{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR};
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
    VkPhysicalDeviceSubgroupSizeControlFeatures size_control{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
    VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR};
  };

  /// Chains the structures that the GPU knows. Returns their extensions.
  std::vector<const char*> chain(Features& features) const;
  void read_properties();
  void choose_queue_family();
  void check_needs() const;
  uint32_t sub_group_size() const;

  std::set<std::string> extensions_;
  Features features_;
  VkPhysicalDeviceSubgroupSizeControlProperties sizes_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceMemoryProperties memory_{};
};

}  // namespace weft::vulkan
