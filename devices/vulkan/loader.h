// Vulkan's loader, which is opened at run time, and Weft's one instance.
#pragma once

#include <vulkan/vulkan_core.h>

#include <type_traits>
#include <vector>

#include "support/exit_guard.h"

#define WEFT_VULKAN_FUNCTIONS(FUNCTION)                    \
  FUNCTION(vkAllocateCommandBuffers)                       \
  FUNCTION(vkAllocateMemory)                               \
  FUNCTION(vkBeginCommandBuffer)                           \
  FUNCTION(vkBindBufferMemory)                             \
  FUNCTION(vkCmdBindPipeline)                              \
  FUNCTION(vkCmdCopyBuffer)                                \
  FUNCTION(vkCmdDispatch)                                  \
  FUNCTION(vkCmdFillBuffer)                                \
  FUNCTION(vkCmdPipelineBarrier)                           \
  FUNCTION(vkCmdPushConstants)                             \
  FUNCTION(vkCmdResetQueryPool)                            \
  FUNCTION(vkCmdWriteTimestamp)                            \
  FUNCTION(vkCreateBuffer)                                 \
  FUNCTION(vkCreateCommandPool)                            \
  FUNCTION(vkCreateComputePipelines)                       \
  FUNCTION(vkCreateDevice)                                 \
  FUNCTION(vkCreatePipelineCache)                          \
  FUNCTION(vkCreatePipelineLayout)                         \
  FUNCTION(vkCreateQueryPool)                              \
  FUNCTION(vkCreateSemaphore)                              \
  FUNCTION(vkCreateShaderModule)                           \
  FUNCTION(vkDestroyBuffer)                                \
  FUNCTION(vkDestroyCommandPool)                           \
  FUNCTION(vkDestroyPipeline)                              \
  FUNCTION(vkDestroyPipelineCache)                         \
  FUNCTION(vkDestroySemaphore)                             \
  FUNCTION(vkDestroyShaderModule)                          \
  FUNCTION(vkEndCommandBuffer)                             \
  FUNCTION(vkEnumerateDeviceExtensionProperties)           \
  FUNCTION(vkEnumeratePhysicalDevices)                     \
  FUNCTION(vkFreeMemory)                                   \
  FUNCTION(vkGetBufferDeviceAddress)                       \
  FUNCTION(vkGetBufferMemoryRequirements)                  \
  FUNCTION(vkGetDeviceProcAddr)                            \
  FUNCTION(vkGetDeviceQueue)                               \
  FUNCTION(vkGetPhysicalDeviceExternalBufferProperties)    \
  FUNCTION(vkGetPhysicalDeviceExternalSemaphoreProperties) \
  FUNCTION(vkGetPhysicalDeviceFeatures2)                   \
  FUNCTION(vkGetPhysicalDeviceMemoryProperties)            \
  FUNCTION(vkGetPhysicalDeviceProperties2)                 \
  FUNCTION(vkGetPhysicalDeviceQueueFamilyProperties)       \
  FUNCTION(vkGetPipelineCacheData)                         \
  FUNCTION(vkGetQueryPoolResults)                          \
  FUNCTION(vkGetSemaphoreCounterValue)                     \
  FUNCTION(vkQueueSubmit)                                  \
  FUNCTION(vkResetCommandPool)                             \
  FUNCTION(vkWaitSemaphores)

namespace weft::vulkan {

/// One of Vulkan's functions. During exit(), a call does nothing, as if the device were lost.
template <class Pointer>
struct Function;
template <class Result, class... Parameters>
struct Function<Result(VKAPI_PTR*)(Parameters...)> {
  Result(VKAPI_PTR* pointer)(Parameters...) = nullptr;

  Result operator()(Parameters... arguments) const {
    if (const ExitGuard guard; guard.allows_call()) return pointer(arguments...);
    if constexpr (std::is_same_v<Result, VkResult>)
      return VK_ERROR_DEVICE_LOST;
    else
      return Result();
  }
};

struct Api {
  VkInstance instance = nullptr;
  PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr = nullptr;
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WEFT_DECLARE(name) Function<PFN_##name> name;
  WEFT_VULKAN_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE
};

/// Creates the instance, which is never destroyed. Throws std::runtime_error if there is no loader or no
/// driver.
void start_vulkan();
/// Only valid after start_vulkan.
const Api& api();
std::vector<VkPhysicalDevice> physical_devices();

/// Throws CL_OUT_OF_RESOURCES or CL_OUT_OF_HOST_MEMORY, with the reason "cannot ACTION: CAUSE", if `result`
/// is an error.
void check(VkResult result, const char* action);

/// Calls `query(count, items)`, first for the count and then for the items.
template <class Item, class Query>
std::vector<Item> list_of(const Query& query) {
  uint32_t count = 0;
  query(&count, nullptr);
  std::vector<Item> items(count);
  query(&count, items.data());
  items.resize(count);
  return items;
}

}  // namespace weft::vulkan
