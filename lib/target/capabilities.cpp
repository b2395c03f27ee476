#include "target/capabilities.h"

#include "abi/launch_record.h"
#include "support/settings.h"
#include "target/nvptx.h"
#include "target/vulkan.h"

namespace weft {
namespace {

Capabilities cpu_capabilities(const Target& target) {
  Capabilities cpu{
      .target = target,
      .features = {Feature::fp16, Feature::fp64, Feature::images, Feature::pipes, Feature::device_enqueue,
                   Feature::intel_sub_groups, Feature::native_kernels, Feature::int64_atomics,
                   Feature::independent_sub_groups},
      .float_denormals = target.level().floats.denormals,
      .limits = {.local_bytes = 256 << 10,
                 .parameter_bytes = 4096,
                 .work_group_size = max_work_group_size,
                 .work_item_sizes = {max_work_group_size, max_work_group_size, max_work_group_size}},
      .sub_groups = {.usual = target.vector_unit().bits / 32, .offered = {1, 2, 4, 8, 16, 32}},
      .memory = {.is_host_memory = true,
                 .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,
                 .usm = MemoryModel::Usm::system}};
  if (target.address_bits() == 64) {
    // Not on 32 bits, because an ARMv7 processor need not have a counter that programs may read.
    cpu.features.add({Feature::kernel_clock, Feature::device_clock});
  } else {
    // Applications multiply the three sizes, and the product must fit a size_t.
    cpu.limits.work_item_sizes = {max_work_group_size, 512, 512};
    cpu.images.buffer_pixels = size_t{1} << 24;
  }
  return cpu;
}

/// There is no device clock, because each multiprocessor has its own counter. Nor are there Intel's
/// sub-groups: programs for those count on choosing the size, and a warp has only one.
Capabilities nvptx_capabilities(const Target& target) {
  return {
      .target = target,
      .features = {Feature::fp16, Feature::fp64, Feature::images, Feature::kernel_clock, Feature::pci_address,
                   Feature::nvidia_dialect, Feature::int64_atomics, Feature::independent_sub_groups},
      .limits = {.parameter_bytes = nvptx::parameter_bytes,
                 .work_group_size = nvptx::work_group_size,
                 .work_item_sizes = {nvptx::work_group_size, nvptx::work_group_size, 64}},
      .sub_groups = {.usual = nvptx::warp_size, .offered = {nvptx::warp_size}},
      .memory = {.has_local_memory = true,
                 .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                 .usm = MemoryModel::Usm::exclusive},
      .images = {.has_textures = settings().use_textures}};
}

/// Halves are emulated where the GPU lacks them. A buffer's address is not the host's, so there is no SVM.
Capabilities vulkan_capabilities(const Target& target) {
  const auto traits = vulkan::Traits::of(target);
  Capabilities gpu{.target = target,
                   .features = {Feature::fp16, Feature::images, Feature::independent_sub_groups},
                   .float_denormals = traits.float_denormal_mode,
                   .limits = {.parameter_bytes = 4096,
                              .work_group_size = vulkan::work_group_size,
                              .work_item_sizes = {vulkan::work_group_size, vulkan::work_group_size, 64}},
                   .sub_groups = {.usual = traits.sub_group_size, .offered = {traits.sub_group_size}},
                   .memory = {.has_local_memory = true, .usm = MemoryModel::Usm::device_only}};
  if (traits.doubles) gpu.features.add(Feature::fp64);
  if (traits.long_atomics) gpu.features.add(Feature::int64_atomics);
  return gpu;
}

}  // namespace

Language Capabilities::language() const {
  return {target.address_bits(), features, settings().opencl_version};
}

Capabilities capabilities_of(const Target& target) {
  switch (target.isa) {
    case Isa::x86:
    case Isa::x86_64:
    case Isa::armv7:
    case Isa::riscv64:
    case Isa::aarch64: return cpu_capabilities(target);
    case Isa::nvptx: return nvptx_capabilities(target);
    case Isa::vulkan: return vulkan_capabilities(target);
  }
  return {target};
}

}  // namespace weft
