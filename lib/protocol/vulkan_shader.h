// What the runtime and the compiler agree on for Vulkan. NativeCode::library holds an encoded Shader.
#pragma once

#include <array>

#include "abi/launch_record.h"
#include "support/bytes.h"
#include "support/fields.h"

namespace weft::vulkan {

/// A shader's *inputs* are this header, and then the kernel's argument block.
struct alignas(16) InputHeader {
  LaunchRecord record;
  uint64_t constants;  ///< The address of a copy of Shader::constants.
  uint64_t inputs;     ///< The address of a copy of all the inputs, if Shader::reads_copy_of_inputs.
  uint32_t zero = 0;   ///< No compiler can tell its value.
};

/// Vulkan promises 128 bytes of push constants.
inline constexpr size_t most_pushed_words = 32;

/// The ids of a shader's specialisation constants, each of 32 bits.
enum SpecializationId : uint8_t {
  // The kernel's local size.
  local_size_id = 0,
  // The work-group's size for Vulkan. See Shader::has_flat_groups.
  group_shape_id = 3,
  /// The size of local memory in units of local_memory_unit, with Shader::reserved_local_bytes. At least 1.
  local_units_id = 6,
  specialization_ids,
};
inline constexpr uint32_t local_memory_unit = 16;

struct Shader {
  std::vector<uint32_t> spirv;  ///< Its entry point is "main". It uses no descriptors.
  /// The offsets, among the inputs, of the words that are its push constants.
  std::vector<uint32_t> pushed_words;
  bool reads_copy_of_inputs = false;

  Bytes constants;  ///< The program's constant variables.
  /// The offsets of the pointers in `constants`. The runtime adds the address of its copy to each.
  std::vector<uint64_t> relocations;
  uint64_t constants_alignment = 1;

  /// It depends on which work-items share a sub-group. Vulkan is then given one-dimensional work-groups, and
  /// the target's sub-group size.
  bool has_flat_groups = false;
  /// It reads the local size from the record, and invocations beyond that do nothing. One pipeline then
  /// serves many local sizes.
  bool has_spare_invocations = false;
  uint32_t reserved_local_bytes = 0;
  uint64_t private_bytes = 0;
  // If every launch has the same, then its local size and local memory. Otherwise zeros.
  std::array<uint32_t, 3> local_size{};
  uint64_t local_bytes = 0;

  WEFT_FIELDS(spirv, pushed_words, reads_copy_of_inputs, constants, relocations, constants_alignment,
              has_flat_groups, has_spare_invocations, reserved_local_bytes, private_bytes, local_size,
              local_bytes)
};

}  // namespace weft::vulkan
