#include "target/language.h"

#include <algorithm>
#include <span>

namespace weft {
namespace {

using enum Feature;

constexpr LanguageName extensions[] = {
    {"cl_ext_cxx_for_opencl"},
    {"cl_ext_float_atomics"},
    {"cl_intel_devicelib_assert"},
    {"cl_intel_required_subgroup_size"},
    {"cl_intel_subgroup_local_block_io", {intel_sub_groups}},
    {"cl_intel_subgroups", {intel_sub_groups}},
    {"cl_intel_subgroups_char", {intel_sub_groups}},
    {"cl_intel_subgroups_long", {intel_sub_groups}},
    {"cl_intel_subgroups_short", {intel_sub_groups}},
    {"cl_khr_3d_image_writes", {images}},
    {"cl_khr_async_work_group_copy_fence"},
    {"cl_khr_byte_addressable_store"},
    {"cl_khr_create_command_queue"},
    {"cl_khr_depth_images", {images}},
    {"cl_khr_expect_assume"},
    {"cl_khr_extended_async_copies"},
    {"cl_khr_extended_bit_ops"},
    {"cl_khr_extended_versioning"},
    {"cl_khr_fp16", {fp16}},
    {"cl_khr_fp64", {fp64}},
    {"cl_khr_global_int32_base_atomics"},
    {"cl_khr_global_int32_extended_atomics"},
    {"cl_khr_image2d_from_buffer", {images}},
    {"cl_khr_int64_base_atomics", {int64_atomics}},
    {"cl_khr_int64_extended_atomics", {int64_atomics}},
    {"cl_khr_integer_dot_product"},
    {"cl_khr_kernel_clock", {kernel_clock}},
    {"cl_khr_local_int32_base_atomics"},
    {"cl_khr_local_int32_extended_atomics"},
    {"cl_khr_spirv_linkonce_odr"},
    {"cl_khr_spirv_no_integer_wrap_decoration"},
    {"cl_khr_subgroup_ballot"},
    {"cl_khr_subgroup_clustered_reduce"},
    {"cl_khr_subgroup_extended_types"},
    {"cl_khr_subgroup_non_uniform_arithmetic"},
    {"cl_khr_subgroup_non_uniform_vote"},
    {"cl_khr_subgroup_rotate"},
    {"cl_khr_subgroup_shuffle"},
    {"cl_khr_subgroup_shuffle_relative"},
    {"cl_khr_subgroups", {independent_sub_groups}},
    {"cl_khr_work_group_uniform_arithmetic"},
    {"cl_nv_compiler_options", {nvidia_dialect}},
    {"cl_nv_device_attribute_query", {nvidia_dialect}},
    {"cl_nv_pragma_unroll", {nvidia_dialect}},
};

constexpr bool of_extension = true;

constexpr LanguageName macros[] = {
    {"__opencl_c_3d_image_writes", {images}},
    {"__opencl_c_atomic_order_acq_rel"},
    {"__opencl_c_atomic_order_seq_cst"},
    {"__opencl_c_atomic_scope_all_devices"},
    {"__opencl_c_atomic_scope_device"},
    {"__opencl_c_ext_fp32_global_atomic_add", {}, of_extension},
    {"__opencl_c_ext_fp32_global_atomic_min_max", {}, of_extension},
    {"__opencl_c_ext_fp32_local_atomic_add", {}, of_extension},
    {"__opencl_c_ext_fp32_local_atomic_min_max", {}, of_extension},
    {"__opencl_c_ext_fp64_global_atomic_add", {fp64, int64_atomics}, of_extension},
    {"__opencl_c_ext_fp64_global_atomic_min_max", {fp64, int64_atomics}, of_extension},
    {"__opencl_c_ext_fp64_local_atomic_add", {fp64, int64_atomics}, of_extension},
    {"__opencl_c_ext_fp64_local_atomic_min_max", {fp64, int64_atomics}, of_extension},
    {"__opencl_c_fp64", {fp64}},
    {"__opencl_c_generic_address_space"},
    {"__opencl_c_images", {images}},
    {"__opencl_c_int64"},
    {"__opencl_c_integer_dot_product_input_4x8bit", {}, of_extension},
    {"__opencl_c_integer_dot_product_input_4x8bit_packed", {}, of_extension},
    {"__opencl_c_program_scope_global_variables"},
    {"__opencl_c_read_write_images", {images}},
    {"__opencl_c_subgroups"},
    {"__opencl_c_work_group_collective_functions"},
    {"__opencl_c_device_enqueue", {device_enqueue}},
    {"__opencl_c_pipes", {pipes}},
    {"__opencl_c_kernel_clock_scope_sub_group", {kernel_clock}, of_extension},
    {"__opencl_c_kernel_clock_scope_work_group", {kernel_clock}, of_extension},
    {"__opencl_c_kernel_clock_scope_device", {device_clock}, of_extension},
};

/// What messages call each feature that a kernel can need.
constexpr std::pair<Feature, const char*> main_names[] = {
    {fp16, "cl_khr_fp16"},
    {fp64, "cl_khr_fp64"},
    {images, "__opencl_c_images"},
    {pipes, "__opencl_c_pipes"},
    {device_enqueue, "__opencl_c_device_enqueue"},
    {kernel_clock, "cl_khr_kernel_clock"},
    {device_clock, "__opencl_c_kernel_clock_scope_device"},
    {nvidia_dialect, "inline assembly (NVIDIA's PTX)"},
};

std::vector<LanguageName> names_for(Features features, std::span<const LanguageName> table) {
  std::vector<LanguageName> names;
  std::ranges::copy_if(table, std::back_inserter(names),
                       [&](const LanguageName& row) { return features.has_all(row.needs); });
  return names;
}

}  // namespace

std::vector<LanguageName> language_extensions(Features features) { return names_for(features, extensions); }

std::vector<LanguageName> feature_macros(Features features) { return names_for(features, macros); }

const char* name_of_missing(Features needed, Features offered) {
  for (const auto& [feature, name] : main_names)
    if (needed.has(feature) && !offered.has(feature)) return name;
  return nullptr;
}

}  // namespace weft
