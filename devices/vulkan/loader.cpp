#include "vulkan/loader.h"

#include "runtime/objects/error.h"
#include "support/library.h"

namespace weft::vulkan {

namespace {

constinit Api functions;

Library open_loader() {
  for (const char* name : {"libvulkan.so.1", "vulkan-1.dll"})
    if (std::optional<Library> library = Library::open_system(name)) return std::move(*library);
  throw std::runtime_error("Vulkan's loader is not installed");
}

template <class Pointer>
Pointer find(const char* name) {
  const PFN_vkVoidFunction function = functions.vkGetInstanceProcAddr(functions.instance, name);
  if (function == nullptr) throw std::runtime_error(concat("Vulkan's loader is too old: it lacks ", name));
  return reinterpret_cast<Pointer>(function);
}

const char* cause_of(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the GPU is out of memory";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no driver is installed";
    case VK_ERROR_INVALID_EXTERNAL_HANDLE:
      return "the file descriptor is not from this GPU and driver, or is for another kind of object";
    case VK_ERROR_DEVICE_LOST:
      return "the GPU was lost, as it is when a kernel faults or runs for too long, and stays unusable in "
             "this process";
    default: return "the driver refuses";
  }
}

}  // namespace

void start_vulkan() {
  if (sizeof(void*) != sizeof(VkDeviceAddress)) throw std::runtime_error("Vulkan needs a 64-bit process");
  functions.vkGetInstanceProcAddr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      open_loader().keep_loaded().symbol("vkGetInstanceProcAddr"));
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Weft", .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo request{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  check(find<PFN_vkCreateInstance>("vkCreateInstance")(&request, nullptr, &functions.instance),
        "start Vulkan");
#define WEFT_FIND(name) functions.name.pointer = find<PFN_##name>(#name);
  WEFT_VULKAN_FUNCTIONS(WEFT_FIND)
#undef WEFT_FIND
}

const Api& api() { return functions; }

std::vector<VkPhysicalDevice> physical_devices() {
  return list_of<VkPhysicalDevice>([](uint32_t* count, VkPhysicalDevice* items) {
    check(api().vkEnumeratePhysicalDevices(api().instance, count, items), "list the GPUs");
  });
}

void check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) [[likely]]
    return;
  require(ExitGuard().allows_call(), CL_OUT_OF_RESOURCES, "cannot ", action, ": the process is exiting");
  fail(result == VK_ERROR_OUT_OF_HOST_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES, "cannot ", action,
       ": ", cause_of(result), " (Vulkan error ", static_cast<int>(result), ")");
}

}  // namespace weft::vulkan
