#include "vulkan/physical_device.h"

#include <algorithm>
#include <bit>
#include <span>
#include <stdexcept>
#include <utility>

#include "support/settings.h"
#include "support/text.h"

namespace weft::vulkan {

namespace {

template <class Head, class Structure>
void link(Head& head, Structure& structure) {
  structure.pNext = std::exchange(head.pNext, &structure);
}

}  // namespace

PhysicalDevice::PhysicalDevice(VkPhysicalDevice device) : handle(device) {
  api().vkGetPhysicalDeviceProperties2(handle, &properties);
  if (properties.properties.apiVersion < VK_API_VERSION_1_2)
    throw std::runtime_error("its driver lacks Vulkan 1.2");
  for (const VkExtensionProperties& extension :
       list_of<VkExtensionProperties>([&](uint32_t* count, VkExtensionProperties* items) {
         check(api().vkEnumerateDeviceExtensionProperties(handle, nullptr, count, items), "query a GPU");
       }))
    extensions_.emplace(extension.extensionName);
  read_properties();
  chain(features_);
  api().vkGetPhysicalDeviceFeatures2(handle, &features_.core);
  choose_queue_family();
  check_needs();
}

std::vector<const char*> PhysicalDevice::chain(Features& features) const {
  std::vector<const char*> names;
  const auto add = [&](const char* extension, auto& structure) {
    if (!has(extension)) return;
    names.push_back(extension);
    link(features.core, structure);
  };
  features.core.pNext = nullptr;
  link(features.core, features.of_1_1);
  link(features.core, features.of_1_2);
  add(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, features.layout);
  add(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, features.float_atomics);
  add(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, features.size_control);
  add(VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME, features.reconvergence);
  for (const char* extension :
       {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME})
    if (has(extension)) names.push_back(extension);
  return names;
}

void PhysicalDevice::read_properties() {
  link(properties, properties_1_1);
  link(properties, properties_1_2);
  if (has(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) link(properties, sizes_);
  if (has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) link(properties, pci);
  if (has(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) link(properties, nvidia_cores);
  if (has(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) link(properties, amd_cores);
  api().vkGetPhysicalDeviceProperties2(handle, &properties);
  api().vkGetPhysicalDeviceMemoryProperties(handle, &memory_);
}

/// Prefers a family without graphics, whose work does not hold up the display.
void PhysicalDevice::choose_queue_family() {
  const auto families =
      list_of<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
        api().vkGetPhysicalDeviceQueueFamilyProperties(handle, count, items);
      });
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0 || families[i].timestampValidBits == 0) continue;
    if (queues.queueCount != 0 && (queues.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) break;
    queue_family = i;
    queues = families[i];
  }
}

void PhysicalDevice::check_needs() const {
  const std::pair<VkBool32, const char*> needs[] = {
      {features_.of_1_2.bufferDeviceAddress, "bufferDeviceAddress"},
      {features_.core.features.shaderInt64, "shaderInt64"},
      {features_.of_1_2.vulkanMemoryModel, "vulkanMemoryModel"},
      {features_.of_1_2.vulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"},
      {properties_1_2.shaderSignedZeroInfNanPreserveFloat32, "shaderSignedZeroInfNanPreserveFloat32"},
      {properties_1_2.shaderRoundingModeRTEFloat32, "shaderRoundingModeRTEFloat32"},
      {queues.queueCount, "a compute queue with timestamps"},
      {limits().maxComputeSharedMemorySize >= 32 << 10, "32 KiB of local memory"},
  };
  for (const auto& [is_met, name] : needs)
    if (is_met == VK_FALSE) throw std::runtime_error(concat("it lacks ", name));
  if (properties_1_2.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
      VK_API_VERSION_MAJOR(properties.properties.driverVersion) < 25 &&
      !std::string_view(properties_1_2.driverInfo).starts_with("Mesa 25"))
    throw std::runtime_error("lavapipe before Mesa 25 ends long loops early");
}

bool PhysicalDevice::must_require_sub_group_size() const {
  return features_.size_control.subgroupSizeControl != VK_FALSE &&
         sizes_.minSubgroupSize != sizes_.maxSubgroupSize &&
         (sizes_.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
}

/// Where there is a choice, it is the size that most programs were written for.
uint32_t PhysicalDevice::sub_group_size() const {
  constexpr VkSubgroupFeatureFlags needed =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  if ((properties_1_1.subgroupSupportedOperations & needed) != needed) return 1;
  if (must_require_sub_group_size()) return std::clamp(32U, sizes_.minSubgroupSize, sizes_.maxSubgroupSize);
  return sizes_.minSubgroupSize == sizes_.maxSubgroupSize ? properties_1_1.subgroupSize : 1;
}

uint32_t PhysicalDevice::work_group_size() const {
  const uint32_t size = std::min({vulkan::work_group_size, limits().maxComputeWorkGroupInvocations,
                                  limits().maxComputeWorkGroupSize[0]});
  if (!must_require_sub_group_size()) return size;
  return std::min<uint64_t>(size, uint64_t{sizes_.maxComputeWorkgroupSubgroups} * sub_group_size());
}

Traits PhysicalDevice::claimed_traits() const {
  const auto all = [](auto... flags) { return ((flags != VK_FALSE) && ...); };
  const auto& [core, of_1_1, of_1_2, layout, float_atomics, size_control, reconvergence] = features_;
  const VkPhysicalDeviceVulkan12Properties& floats = properties_1_2;
  const bool narrow_memory = all(of_1_2.shaderInt8, core.features.shaderInt16, of_1_2.storageBuffer8BitAccess,
                                 of_1_1.storageBuffer16BitAccess);
  const bool explicit_layout = narrow_memory && all(layout.workgroupMemoryExplicitLayout,
                                                    layout.workgroupMemoryExplicitLayout8BitAccess,
                                                    layout.workgroupMemoryExplicitLayout16BitAccess);
  return {.sub_group_size = sub_group_size(),
          .doubles = all(core.features.shaderFloat64, floats.shaderSignedZeroInfNanPreserveFloat64,
                         floats.shaderRoundingModeRTEFloat64),
          .halves = all(of_1_2.shaderFloat16, core.features.shaderInt16,
                        floats.shaderSignedZeroInfNanPreserveFloat16, floats.shaderRoundingModeRTEFloat16),
          .fma = true,
          .narrow_memory = narrow_memory,
          .explicit_layout = explicit_layout,
          .long_atomics =
              explicit_layout && all(of_1_2.shaderBufferInt64Atomics, of_1_2.shaderSharedInt64Atomics),
          .float_atomics =
              all(float_atomics.shaderBufferFloat32AtomicAdd, float_atomics.shaderSharedFloat32AtomicAdd),
          .reconvergence = all(reconvergence.shaderMaximalReconvergence),
          .flattens_branches = properties_1_2.driverID == VK_DRIVER_ID_MESA_LLVMPIPE,
          .half_denormal_mode = all(floats.shaderDenormPreserveFloat16),
          .float_denormal_mode = all(floats.shaderDenormPreserveFloat32),
          .double_denormal_mode = all(floats.shaderDenormPreserveFloat64)};
}

bool PhysicalDevice::is_integrated() const {
  constexpr VkMemoryPropertyFlags shared = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                           VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  return settings().maps_memory && properties.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU &&
         std::ranges::any_of(
             std::span(memory_.memoryTypes, memory_.memoryTypeCount),
             [](const VkMemoryType& type) { return (type.propertyFlags & shared) == shared; });
}

uint64_t PhysicalDevice::memory_bytes() const {
  uint64_t bytes = 0;
  for (const VkMemoryHeap& heap : std::span(memory_.memoryHeaps, memory_.memoryHeapCount))
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) bytes = std::max(bytes, heap.size);
  return bytes;
}

Features PhysicalDevice::external_features() const {
  weft::Features found;
  const VkPhysicalDeviceExternalBufferInfo buffer{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
      .usage = buffer_usage,
      .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  VkExternalBufferProperties memory{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  if (has(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME))
    api().vkGetPhysicalDeviceExternalBufferProperties(handle, &buffer, &memory);
  // A dedicated allocation could be imported only with a description of the exporter's own buffer.
  if ((memory.externalMemoryProperties.externalMemoryFeatures &
       (VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT)) ==
      VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT)
    found.add(Feature::opaque_fd_memory);

  constexpr VkExternalSemaphoreFeatureFlags both_ways =
      VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
  for (const Feature kind : {Feature::opaque_fd_semaphores, Feature::sync_fd_semaphores}) {
    const VkPhysicalDeviceExternalSemaphoreInfo question{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .handleType = handle_type_of(kind)};
    VkExternalSemaphoreProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    if (has(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME))
      api().vkGetPhysicalDeviceExternalSemaphoreProperties(handle, &question, &answer);
    if ((answer.externalSemaphoreFeatures & both_ways) == both_ways) found.add(kind);
  }
  return found;
}

uint32_t PhysicalDevice::own_memory_type(uint32_t types) const {
  for (uint32_t i = 0; i < memory_.memoryTypeCount; ++i)
    if ((types >> i & 1) != 0 &&
        (memory_.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0)
      return i;
  return std::countr_zero(types);
}

VkDevice PhysicalDevice::create_device(uint32_t queue_count) const {
  Features enabled = features_;
  // Robust accesses cost time, and do not cover device addresses.
  enabled.core.features.robustBufferAccess = VK_FALSE;
  enabled.of_1_2.bufferDeviceAddressCaptureReplay = VK_FALSE;
  enabled.of_1_2.bufferDeviceAddressMultiDevice = VK_FALSE;
  const std::vector<const char*> names = chain(enabled);
  const std::vector<float> priorities(queue_count, 0.5F);
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = queue_count,
                                      .pQueuePriorities = priorities.data()};
  const VkDeviceCreateInfo request{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &enabled.core,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                   .ppEnabledExtensionNames = names.data()};
  VkDevice device = nullptr;
  check(api().vkCreateDevice(handle, &request, nullptr, &device), "open the GPU");
  return device;
}

}  // namespace weft::vulkan
