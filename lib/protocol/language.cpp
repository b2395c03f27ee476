#include "protocol/language.h"

#include <algorithm>

#include "support/settings.h"

namespace weft {
namespace {

constexpr const char* extensions[] = {
    "cl_ext_cxx_for_opencl",
    "cl_ext_float_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_create_command_queue",
    "cl_khr_depth_images",
    "cl_khr_expect_assume",
    "cl_khr_extended_bit_ops",
    "cl_khr_extended_versioning",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_image2d_from_buffer",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_integer_dot_product",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_spirv_linkonce_odr",
    "cl_khr_spirv_no_integer_wrap_decoration",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_subgroups",
    "cl_khr_work_group_uniform_arithmetic",
};

constexpr const char* features[] = {
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_ext_fp32_global_atomic_add",
    "__opencl_c_ext_fp32_global_atomic_min_max",
    "__opencl_c_ext_fp32_local_atomic_add",
    "__opencl_c_ext_fp32_local_atomic_min_max",
    "__opencl_c_ext_fp64_global_atomic_add",
    "__opencl_c_ext_fp64_global_atomic_min_max",
    "__opencl_c_ext_fp64_local_atomic_add",
    "__opencl_c_ext_fp64_local_atomic_min_max",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
};

void add(std::vector<std::string>& list, std::initializer_list<const char*> names) {
  list.insert(list.end(), names.begin(), names.end());
}

}  // namespace

bool Language::has(std::string_view name) const {
  return std::ranges::count(extensions, name) + std::ranges::count(features, name) != 0;
}

Language language_of(const Target& target, uint32_t address_bits) {
  Language language{address_bits,
                    {std::begin(extensions), std::end(extensions)},
                    {std::begin(features), std::end(features)},
                    settings().opencl_version};
  // Programs for Intel's sub-groups count on choosing their size, and a warp has only one.
  if (!target.is_gpu()) {
    add(language.extensions, {"cl_intel_required_subgroup_size", "cl_intel_subgroups"});
    add(language.features, {"__opencl_c_device_enqueue", "__opencl_c_pipes"});
  }
  // ARMv7 need have no counter that programs may read, so a 32-bit platform promises none. Each of a GPU's
  // multiprocessors has its own.
  if (address_bits == 64) {
    add(language.extensions, {"cl_khr_kernel_clock"});
    add(language.features,
        {"__opencl_c_kernel_clock_scope_sub_group", "__opencl_c_kernel_clock_scope_work_group"});
    if (!target.is_gpu()) add(language.features, {"__opencl_c_kernel_clock_scope_device"});
  }
  return language;
}

}  // namespace weft
