#include "protocol/spirv.h"

namespace weft {
namespace {

template <class T>
struct Offer {
  T offered;
  const char* needs = nullptr;  ///< An extension or a feature of OpenCL C that not every device has.
};

constexpr Offer<uint32_t> capability_offers[] = {
    {4},                                // Addresses
    {5},                                // Linkage
    {6},                                // Kernel
    {7},                                // Vector16
    {8},                                // Float16Buffer
    {9},                                // Float16
    {10},                               // Float64
    {11},                               // Int64
    {12},                               // Int64Atomics
    {13},                               // ImageBasic
    {14},                               // ImageReadWrite
    {17, "__opencl_c_pipes"},           // Pipes
    {18},                               // Groups
    {19, "__opencl_c_device_enqueue"},  // DeviceEnqueue
    {20},                               // LiteralSampler
    {22},                               // Int16
    {38},                               // GenericPointer
    {39},                               // Int8
    {43},                               // Sampled1D
    {44},                               // Image1D
    {46},                               // SampledBuffer
    {47},                               // ImageBuffer
    {58},                               // SubgroupDispatch
    {61},                               // GroupNonUniform
    {62},                               // GroupNonUniformVote
    {63},                               // GroupNonUniformArithmetic
    {64},                               // GroupNonUniformBallot
    {65},                               // GroupNonUniformShuffle
    {66},                               // GroupNonUniformShuffleRelative
    {67},                               // GroupNonUniformClustered
    {5055, "cl_khr_kernel_clock"},      // ShaderClockKHR
    {5568, "cl_intel_subgroups"},       // SubgroupShuffleINTEL
    {5569, "cl_intel_subgroups"},       // SubgroupBufferBlockIOINTEL
    {5570, "cl_intel_subgroups"},       // SubgroupImageBlockIOINTEL
    {5612},                             // AtomicFloat32MinMaxEXT
    {5613},                             // AtomicFloat64MinMaxEXT
    {5629},                             // ExpectAssumeKHR
    {6017},                             // DotProductInput4x8Bit
    {6018},                             // DotProductInput4x8BitPacked
    {6019},                             // DotProduct
    {6025},                             // BitInstructions
    {6026},                             // GroupNonUniformRotateKHR
    {6033},                             // AtomicFloat32AddEXT
    {6034},                             // AtomicFloat64AddEXT
    {6400},                             // GroupUniformArithmeticKHR
};

constexpr Offer<const char*> extension_offers[] = {
    {"SPV_EXT_shader_atomic_float_add"},
    {"SPV_EXT_shader_atomic_float_min_max"},
    {"SPV_INTEL_subgroups", "cl_intel_subgroups"},
    {"SPV_KHR_bit_instructions"},
    {"SPV_KHR_expect_assume"},
    {"SPV_KHR_integer_dot_product"},
    {"SPV_KHR_linkonce_odr"},
    {"SPV_KHR_no_integer_wrap_decoration"},
    {"SPV_KHR_non_semantic_info"},
    {"SPV_KHR_shader_clock", "cl_khr_kernel_clock"},
    {"SPV_KHR_subgroup_rotate"},
    {"SPV_KHR_uniform_group_instructions"},
};

template <class T>
std::vector<T> offered_by(const Language& language, std::span<const Offer<T>> offers) {
  std::vector<T> list;
  for (const auto& [offered, needs] : offers)
    if (needs == nullptr || language.has(needs)) list.push_back(offered);
  return list;
}

}  // namespace

std::vector<uint32_t> spirv_capabilities(const Language& language) {
  return offered_by<uint32_t>(language, capability_offers);
}

std::vector<const char*> spirv_extensions(const Language& language) {
  return offered_by<const char*>(language, extension_offers);
}

bool is_spirv(ByteView bytes) {
  return text_of(bytes).starts_with("\x03\x02\x23\x07") || text_of(bytes).starts_with("\x07\x23\x02\x03");
}

}  // namespace weft
