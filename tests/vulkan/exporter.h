#pragma once

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <cstring>

#include "harness/handles.h"

namespace weft::test {

#define VK(name) reinterpret_cast<PFN_##name>(find(#name))

/// A Vulkan application with one buffer, on the same GPU as an OpenCL device.
class Exporter {
 public:
  Exporter(cl_device_id device, size_t size, uint32_t word) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo request{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    check(VK(vkCreateInstance)(&request, nullptr, &instance_));
    VkPhysicalDevice physical = gpu_with(info_list<uint8_t>(clGetDeviceInfo, device, CL_DEVICE_UUID_KHR));
    open(physical);
    allocate(physical, size);
    fill(word);
  }
  Exporter(const Exporter&) = delete;
  ~Exporter() {
    VK(vkDestroyBuffer)(device_, buffer_, nullptr);
    VK(vkFreeMemory)(device_, memory_, nullptr);
    VK(vkDestroyDevice)(device_, nullptr);
    VK(vkDestroyInstance)(instance_, nullptr);
  }

  int descriptor() const {
    const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory_, opaque};
    int descriptor = -1;
    check(VK(vkGetMemoryFdKHR)(device_, &request, &descriptor));
    return descriptor;
  }

 private:
  static constexpr auto opaque = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

  PFN_vkVoidFunction find(const char* name) const {
    const char* real = std::getenv("REAL_VULKAN_LOADER");
    static void* const loader = dlopen(real != nullptr ? real : "libvulkan.so.1", RTLD_NOW);
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"))(instance_,
                                                                                               name);
  }

  VkPhysicalDevice gpu_with(const std::vector<uint8_t>& uuid) const {
    std::vector<VkPhysicalDevice> all(16);
    uint32_t count = all.size();
    check(VK(vkEnumeratePhysicalDevices)(instance_, &count, all.data()));
    for (uint32_t i = 0; i < count; ++i) {
      VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
      VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
      VK(vkGetPhysicalDeviceProperties2)(all[i], &properties);
      if (std::memcmp(ids.deviceUUID, uuid.data(), VK_UUID_SIZE) == 0) return all[i];
    }
    throw std::runtime_error("Vulkan has no GPU with the device's UUID");
  }

  void open(VkPhysicalDevice physical) {
    const float priority = 1;
    const char* extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo request{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &extension};
    check(VK(vkCreateDevice)(physical, &request, nullptr, &device_));
  }

  void allocate(VkPhysicalDevice physical, size_t size) {
    const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    nullptr, opaque};
    const VkBufferCreateInfo request{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = &external,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    check(VK(vkCreateBuffer)(device_, &request, nullptr, &buffer_));
    VkMemoryRequirements needs{};
    VK(vkGetBufferMemoryRequirements)(device_, buffer_, &needs);
    VkPhysicalDeviceMemoryProperties memories{};
    VK(vkGetPhysicalDeviceMemoryProperties)(physical, &memories);
    uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & memories.memoryTypes[type].propertyFlags &
            VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0)
      ++type;
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr, opaque};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, needs.size,
                                          type};
    check(VK(vkAllocateMemory)(device_, &allocation, nullptr, &memory_));
    check(VK(vkBindBufferMemory)(device_, buffer_, memory_, 0));
  }

  void fill(uint32_t word) const {
    const VkCommandPoolCreateInfo pool_request{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool{};
    check(VK(vkCreateCommandPool)(device_, &pool_request, nullptr, &pool));
    const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = pool,
                                          .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check(VK(vkAllocateCommandBuffers)(device_, &one, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(VK(vkBeginCommandBuffer)(commands, &begin));
    VK(vkCmdFillBuffer)(commands, buffer_, 0, VK_WHOLE_SIZE, word);
    check(VK(vkEndCommandBuffer)(commands));
    VkQueue queue{};
    VK(vkGetDeviceQueue)(device_, 0, 0, &queue);
    const VkSubmitInfo submission{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(VK(vkQueueSubmit)(queue, 1, &submission, {}));
    check(VK(vkQueueWaitIdle)(queue));
    VK(vkDestroyCommandPool)(device_, pool, nullptr);
  }

  VkInstance instance_{};
  VkDevice device_{};
  VkBuffer buffer_{};
  VkDeviceMemory memory_{};
};

#undef VK

}  // namespace weft::test
