// A libvulkan.so.1 that passes calls on to the loader at REAL_VULKAN_LOADER, but alters the GPU as
// ALTERED_VULKAN says:
//
//     bare     it has no optional feature          lacking  it has no buffer device addresses
//     old      it has only Vulkan 1.1              lossy    a dispatch of 77 work-groups loses the device
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdlib>
#include <string_view>

namespace {

bool simulates(std::string_view peculiarity) {
  const char* setting = std::getenv("ALTERED_VULKAN");
  return setting != nullptr && setting == peculiarity;
}

PFN_vkVoidFunction find_real(VkInstance instance, const char* name) {
  static const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(std::getenv("REAL_VULKAN_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr"));
  return find(instance, name);
}

VkInstance instance = nullptr;
std::atomic<bool> is_lost = false;

#define REAL(name) reinterpret_cast<PFN_##name>(find_real(instance, #name))

template <class Structure>
Structure* find_in(void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Structure*>(link);
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  REAL(vkGetPhysicalDeviceFeatures2)(device, features);
  auto* later = find_in<VkPhysicalDeviceVulkan12Features>(
      features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  if (simulates("lacking")) later->bufferDeviceAddress = VK_FALSE;
  if (!simulates("bare")) return;
  features->features.shaderFloat64 = features->features.shaderInt16 = VK_FALSE;
  later->shaderFloat16 = later->shaderInt8 = later->storageBuffer8BitAccess = VK_FALSE;
  later->shaderBufferInt64Atomics = later->shaderSharedInt64Atomics = VK_FALSE;
  find_in<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT>(
      features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)
      ->shaderBufferFloat32AtomicAdd = VK_FALSE;
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  REAL(vkGetPhysicalDeviceProperties2)(device, properties);
  if (simulates("old")) properties->properties.apiVersion = VK_API_VERSION_1_1;
  auto* later = find_in<VkPhysicalDeviceVulkan11Properties>(
      properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
  if (later != nullptr && simulates("bare"))
    later->subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  if (simulates("lossy") && x == 77) is_lost = true;
  REAL(vkCmdDispatch)(commands, x, y, z);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  return is_lost ? VK_ERROR_DEVICE_LOST : REAL(vkQueueSubmit)(queue, count, batches, fence);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance given,
                                                                                   const char* name) {
  if (given != nullptr) instance = given;
  const std::string_view wanted = name;
  if (wanted == "vkGetPhysicalDeviceFeatures2") return reinterpret_cast<PFN_vkVoidFunction>(get_features);
  if (wanted == "vkGetPhysicalDeviceProperties2") return reinterpret_cast<PFN_vkVoidFunction>(get_properties);
  if (wanted == "vkCmdDispatch") return reinterpret_cast<PFN_vkVoidFunction>(dispatch);
  if (wanted == "vkQueueSubmit") return reinterpret_cast<PFN_vkVoidFunction>(submit);
  return find_real(given, name);
}
