#include "vulkan/kernel.h"

#include <cstring>

#include "client/cache.h"
#include "protocol/wire.h"

namespace weft::vulkan {

namespace {

/// A launch of a kernel that needs more may be refused, and the driver must then not see it.
constexpr uint64_t surely_enough_private_bytes = 4 << 10;

/// So few work-groups leave most of a GPU idle. Spare invocations then cost nothing, and a new pipeline much.
constexpr uint64_t few_groups = 16;

constexpr const char* compiling = "compile a kernel";

/// A handle that is destroyed at the end of its scope.
template <class Handle>
struct Scoped {
  VkDevice device;
  Function<void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*)> destroy;
  Handle handle{};

  ~Scoped() { destroy(device, handle, nullptr); }
};

void store(VkDevice device, VkPipelineCache cache, const CacheEntry& entry) {
  size_t size = 0;
  api().vkGetPipelineCacheData(device, cache, &size, nullptr);
  Bytes data(size);
  if (api().vkGetPipelineCacheData(device, cache, &size, data.data()) == VK_SUCCESS)
    entry.store({.outcome = Outcome::success, .code = NativeCode{.library = std::move(data)}});
}

}  // namespace

VulkanKernel::VulkanKernel(Gpu& gpu, const NativeCode& code, CommandStream& transfers)
    : gpu_(gpu), shader_(decode<Shader>(code.library)), sub_group_size_(code.gang_width) {
  max_group_items = gpu.physical.work_group_size();
  max_local_bytes =
      (gpu.physical.limits().maxComputeSharedMemorySize - shader_.reserved_local_bytes) / code.fusion.count;
  private_bytes = shader_.private_bytes;
  if (!shader_.constants.empty()) upload_constants(transfers);
  // A hot variant is loaded in the background, so its first launch then need not wait for the driver's
  // compiler.
  const auto [x, y, z] = shader_.local_size;
  if (x != 0 && x * y * z <= max_group_items && private_bytes <= surely_enough_private_bytes &&
      shader_.local_bytes / code.fusion.count <= max_local_bytes)
    pipeline_for(shader_.local_size, shader_.local_bytes);
}

VulkanKernel::~VulkanKernel() {
  for (const auto& [constants, pipeline] : pipelines_)
    api().vkDestroyPipeline(gpu_.device, pipeline, nullptr);
}

void VulkanKernel::upload_constants(CommandStream& transfers) {
  Bytes bytes = std::move(shader_.constants);
  constants_ = gpu_.buffers.allocate(bytes.size() + shader_.constants_alignment, Buffers::Kind::device);
  constants_address_ = round_up<uintptr_t>(constants_->device_address(), shader_.constants_alignment);
  for (const uint64_t offset : shader_.relocations) {
    const uint64_t address =
        constants_address_ + decode<uint64_t>(ByteView(bytes).subspan(offset, sizeof(uint64_t)));
    std::memcpy(&bytes[offset], &address, sizeof address);
  }
  transfers.copy_row({constants_address_}, Endpoint::on_host(bytes.data()), bytes.size());
  transfers.drain();
}

std::array<uint32_t, 3> VulkanKernel::shape_for(const LaunchRecord& record, const Grid& grid) const {
  std::array<uint32_t, 3> shape{};
  std::ranges::copy(shader_.has_spare_invocations ? record.enqueued_local_size : record.local_size,
                    shape.begin());
  if (!shader_.has_spare_invocations || grid.blocks[0] * grid.blocks[1] * grid.blocks[2] > few_groups)
    return shape;
  for (const uint32_t base : {8U, 2U}) {
    std::array<uint32_t, 3> rounded{base, 1, 1};
    bool fits = true;
    for (size_t i = 0; i < 3; ++i) {
      while (rounded[i] < shape[i]) rounded[i] *= base;
      fits &= rounded[i] <= gpu_.physical.limits().maxComputeWorkGroupSize[i];
    }
    if (fits && rounded[0] * rounded[1] * rounded[2] <= max_group_items) return rounded;
  }
  return shape;
}

VkPipeline VulkanKernel::pipeline_for(const std::array<uint32_t, 3>& local_size, uint64_t local_bytes) const {
  const auto [x, y, z] = local_size;
  const uint64_t bytes = round_up<uint64_t>(shader_.reserved_local_bytes + local_bytes, memory_alignment);
  const uint32_t units = std::max<uint32_t>(bytes / local_memory_unit, 1);
  const Constants constants = shader_.has_flat_groups ? Constants{x, y, z, x * y * z, 1, 1, units}
                                                      : Constants{x, y, z, x, y, z, units};
  const std::scoped_lock lock(mutex_);
  VkPipeline& pipeline = pipelines_[constants];
  if (pipeline == VkPipeline{}) pipeline = create_pipeline(constants);
  return pipeline;
}

VkPipeline VulkanKernel::create_pipeline(const Constants& constants) const {
  const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader_.spirv.size() * sizeof(uint32_t),
                                        .pCode = shader_.spirv.data()};
  Scoped<VkShaderModule> module{gpu_.device, api().vkDestroyShaderModule};
  check(api().vkCreateShaderModule(gpu_.device, &source, nullptr, &module.handle), compiling);

  const VkPhysicalDeviceProperties& driver = gpu_.physical.properties.properties;
  const CacheEntry entry(concat("Vulkan ", driver.vendorID, " ", driver.deviceID, " ",
                                text_of(driver.pipelineCacheUUID), text_of(encode(constants))),
                         encode(shader_.spirv));
  const std::optional<Reply> stored = entry.load();
  const ByteView compiled = stored && stored->code ? stored->code->library : ByteView();
  const VkPipelineCacheCreateInfo contents{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                           .initialDataSize = compiled.size(),
                                           .pInitialData = compiled.data()};
  Scoped<VkPipelineCache> cache{gpu_.device, api().vkDestroyPipelineCache};
  check(api().vkCreatePipelineCache(gpu_.device, &contents, nullptr, &cache.handle), compiling);

  std::array<VkSpecializationMapEntry, specialization_ids> entries{};
  for (uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * uint32_t{sizeof id}, sizeof id};
  const VkSpecializationInfo values{entries.size(), entries.data(), sizeof constants, constants.data()};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = sub_group_size_};
  const VkComputePipelineCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext =
                    shader_.has_flat_groups && gpu_.physical.must_require_sub_group_size() ? &size : nullptr,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.handle,
                .pName = "main",
                .pSpecializationInfo = &values},
      .layout = gpu_.layout};
  VkPipeline pipeline{};
  check(api().vkCreateComputePipelines(gpu_.device, cache.handle, 1, &request, nullptr, &pipeline),
        compiling);
  static constinit ExitHandlers exit_handlers;
  exit_handlers.add();
  if (!stored) store(gpu_.device, cache.handle, entry);
  return pipeline;
}

}  // namespace weft::vulkan
