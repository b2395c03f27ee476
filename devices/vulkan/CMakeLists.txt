# Both are only headers, and so the same for every target. scripts/build unpacks them.
find_path(WEFT_VULKAN_HEADERS vk_mem_alloc.h HINTS "$ENV{WEFT_SYSROOTS}/vulkan-headers-unpacked/usr/include"
          NO_CMAKE_FIND_ROOT_PATH)
if(NOT WEFT_VULKAN_HEADERS)
  message(WARNING "Weft will have no Vulkan devices, since the Vulkan Memory Allocator's vk_mem_alloc.h is missing")
  return()
endif()

weft_device(vulkan SOURCES allocator.cpp batches.cpp buffers.cpp external.cpp gpu.cpp kernel.cpp loader.cpp physical_device.cpp
                           probe.cpp stream.cpp timestamps.cpp vulkan_accelerator.cpp vulkan_device.cpp
            USES weft_offload)
target_include_directories(weft_vulkan SYSTEM PUBLIC "${WEFT_VULKAN_HEADERS}")
target_compile_definitions(weft_vulkan PUBLIC VK_NO_PROTOTYPES VMA_VULKAN_VERSION=1002000 VMA_STATS_STRING_ENABLED=0)
set_source_files_properties(allocator.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
