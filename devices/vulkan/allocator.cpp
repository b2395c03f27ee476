// Compiles the Vulkan Memory Allocator. It finds Vulkan's functions at run time, and must never abort.
#define VMA_IMPLEMENTATION
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_ASSERT(condition) static_cast<void>(0)
#include <vk_mem_alloc.h>
