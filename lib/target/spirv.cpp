#include "target/spirv.h"

#include <spirv/unified1/spirv.hpp11>

namespace weft {
namespace {

template <class T>
struct Offer {
  T offered;
  Features needs = {};
};

constexpr Offer<spv::Capability> capability_offers[] = {
    {spv::Capability::Addresses},
    {spv::Capability::Linkage},
    {spv::Capability::Kernel},
    {spv::Capability::Vector16},
    {spv::Capability::Float16Buffer},
    {spv::Capability::Float16, {Feature::fp16}},
    {spv::Capability::Float64, {Feature::fp64}},
    {spv::Capability::Int64},
    {spv::Capability::Int64Atomics, {Feature::int64_atomics}},
    {spv::Capability::ImageBasic, {Feature::images}},
    {spv::Capability::ImageReadWrite, {Feature::images}},
    {spv::Capability::Pipes, {Feature::pipes}},
    {spv::Capability::Groups},
    {spv::Capability::DeviceEnqueue, {Feature::device_enqueue}},
    {spv::Capability::LiteralSampler, {Feature::images}},
    {spv::Capability::Int16},
    {spv::Capability::GenericPointer},
    {spv::Capability::Int8},
    {spv::Capability::Sampled1D, {Feature::images}},
    {spv::Capability::Image1D, {Feature::images}},
    {spv::Capability::SampledBuffer, {Feature::images}},
    {spv::Capability::ImageBuffer, {Feature::images}},
    {spv::Capability::SubgroupDispatch},
    {spv::Capability::GroupNonUniform},
    {spv::Capability::GroupNonUniformVote},
    {spv::Capability::GroupNonUniformArithmetic},
    {spv::Capability::GroupNonUniformBallot},
    {spv::Capability::GroupNonUniformShuffle},
    {spv::Capability::GroupNonUniformShuffleRelative},
    {spv::Capability::GroupNonUniformClustered},
    {spv::Capability::UniformDecoration},
    {spv::Capability::ShaderClockKHR, {Feature::kernel_clock}},
    {spv::Capability::SubgroupShuffleINTEL},
    {spv::Capability::SubgroupBufferBlockIOINTEL},
    {spv::Capability::SubgroupImageBlockIOINTEL, {Feature::images}},
    {spv::Capability::AtomicFloat32MinMaxEXT},
    {spv::Capability::AtomicFloat64MinMaxEXT, {Feature::fp64, Feature::int64_atomics}},
    {spv::Capability::ExpectAssumeKHR},
    {spv::Capability::DotProductInput4x8Bit},
    {spv::Capability::DotProductInput4x8BitPacked},
    {spv::Capability::DotProduct},
    {spv::Capability::FPFastMathModeINTEL},
    {spv::Capability::BitInstructions},
    {spv::Capability::GroupNonUniformRotateKHR},
    {spv::Capability::AtomicFloat32AddEXT},
    {spv::Capability::AtomicFloat64AddEXT, {Feature::fp64, Feature::int64_atomics}},
    {spv::Capability::GroupUniformArithmeticKHR},
};

constexpr Offer<const char*> extension_offers[] = {
    {"SPV_EXT_shader_atomic_float_add"},
    {"SPV_EXT_shader_atomic_float_min_max"},
    {"SPV_INTEL_fp_fast_math_mode"},
    {"SPV_INTEL_subgroups"},
    {"SPV_KHR_bit_instructions"},
    {"SPV_KHR_expect_assume"},
    {"SPV_KHR_integer_dot_product"},
    {"SPV_KHR_linkonce_odr"},
    {"SPV_KHR_no_integer_wrap_decoration"},
    {"SPV_KHR_non_semantic_info"},
    {"SPV_KHR_shader_clock", {Feature::kernel_clock}},
    {"SPV_KHR_subgroup_rotate"},
    {"SPV_KHR_uniform_group_instructions"},
};

}  // namespace

std::vector<uint32_t> spirv_capabilities(Features features) {
  std::vector<uint32_t> list;
  for (const auto& [capability, needs] : capability_offers)
    if (features.has_all(needs)) list.push_back(static_cast<uint32_t>(capability));
  return list;
}

std::vector<const char*> spirv_extensions(Features features) {
  std::vector<const char*> list;
  for (const auto& [extension, needs] : extension_offers)
    if (features.has_all(needs)) list.push_back(extension);
  return list;
}

bool is_spirv(ByteView bytes) {
  return text_of(bytes).starts_with("\x03\x02\x23\x07") || text_of(bytes).starts_with("\x07\x23\x02\x03");
}

}  // namespace weft
