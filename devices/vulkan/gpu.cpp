#include "vulkan/gpu.h"

#include "protocol/vulkan_shader.h"

namespace weft::vulkan {

namespace {

/// Each queue takes time to create.
uint32_t queue_count(const PhysicalDevice& physical) { return std::min(physical.queues.queueCount, 4U); }

}  // namespace

Gpu::Gpu(const PhysicalDevice& physical)
    : physical(physical),
      device(physical.create_device(queue_count(physical))),
      buffers(physical, device),
      timestamps(physical, device),
      queues_(queue_count(physical)) {
  for (uint32_t i = 0; i < queues_.size(); ++i)
    api().vkGetDeviceQueue(device, physical.queue_family, i, &queues_[i].handle);
  const VkPushConstantRange words{VK_SHADER_STAGE_COMPUTE_BIT, 0, most_pushed_words * sizeof(uint32_t)};
  const VkPipelineLayoutCreateInfo request{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &words};
  check(api().vkCreatePipelineLayout(device, &request, nullptr, &layout), "open the GPU");
  static constinit ExitHandlers exit_handlers;
  exit_handlers.add();
}

}  // namespace weft::vulkan
