#pragma once

#include "offload/accelerator.h"
#include "protocol/vulkan_shader.h"
#include "vulkan/gpu.h"

namespace weft::vulkan {

/// A variant's shader, with a pipeline for each local size and amount of local memory that it is launched
/// with.
class VulkanKernel : public AcceleratorKernel {
 public:
  /// The constants are uploaded through `transfers`.
  VulkanKernel(Gpu& gpu, const NativeCode& code, CommandStream& transfers);
  ~VulkanKernel() override;

  const Shader& shader() const { return shader_; }
  uintptr_t constants_address() const { return constants_address_; }
  /// The local size of a pipeline that can run these work-groups.
  std::array<uint32_t, 3> shape_for(const LaunchRecord& record, const Grid& grid) const;
  VkPipeline pipeline_for(const std::array<uint32_t, 3>& local_size, uint64_t local_bytes) const;

 private:
  using Constants = std::array<uint32_t, specialization_ids>;

  void upload_constants(CommandStream& transfers);
  VkPipeline create_pipeline(const Constants& constants) const;

  Gpu& gpu_;
  Shader shader_;
  uint32_t sub_group_size_;
  std::unique_ptr<Buffers::Buffer> constants_;
  uintptr_t constants_address_ = 0;
  mutable std::mutex mutex_;  ///< Guards `pipelines_`. No other lock is taken while it is held.
  mutable std::map<Constants, VkPipeline> pipelines_;
};

}  // namespace weft::vulkan
