// Signatures: what the runtime needs to know about a linked program without reading its IR.
#pragma once

#include "protocol/wire.h"
#include "target/language.h"

namespace weft {

/// The kind of a kernel argument. Each comment says what its slot in the argument block holds.
enum class ArgumentKind : uint8_t {
  value,             ///< The bytes that the application passed.
  global_pointer,    ///< A device address.
  constant_pointer,  ///< A device address.
  local_pointer,     ///< A byte offset into the group's local memory, as wide as an address.
  image,             ///< The address of an ImageDescriptor.
  sampler,           ///< 32 bits: the CLK_* flags of OpenCL C.
  pipe,              ///< The address of a PipeHeader.
  queue,             ///< Any nonzero value, as wide as an address.
};

/// True if only built-in functions can access the argument's contents.
constexpr bool is_opaque(ArgumentKind kind) { return kind >= ArgumentKind::image; }

enum class Access : uint8_t { none, read_only, write_only, read_write };

struct KernelArgument {
  ArgumentKind kind = ArgumentKind::value;
  std::string name;
  std::string type_name;       ///< The value of CL_KERNEL_ARG_TYPE_NAME.
  std::string base_type_name;  ///< The type name with typedefs resolved, such as "image2d_t".
  Access access = Access::none;
  bool is_const = false;
  bool is_restrict = false;
  bool is_volatile = false;
  uint32_t offset = 0;  ///< The slot's offset in the argument block. The block itself needs no alignment.
  uint32_t size = 0;    ///< The slot's size.

  WEFT_FIELDS(kind, name, type_name, base_type_name, access, is_const, is_restrict, is_volatile, offset, size)
};

struct Capabilities;

inline constexpr uint32_t max_sub_group_size = 128;

struct KernelSignature {
  std::string name;
  std::vector<KernelArgument> arguments;
  uint32_t argument_block_bytes = 0;
  std::string attributes;                         ///< The value of CL_KERNEL_ATTRIBUTES.
  std::array<uint32_t, 3> required_local_size{};  ///< Zeros if the kernel requires none.
  uint32_t required_sub_group_size = 0;           ///< Zero if the kernel requires none.
  uint32_t required_sub_group_count = 0;          ///< Zero if it requires none. Only SPIR-V can require one.
  uint32_t gang_width = 0;                        ///< From its weft_gang_width attribute, or else zero.
  uint64_t local_bytes = 0;          ///< The size of its `local` variables, which come first in local memory.
  uint64_t private_bytes = 0;        ///< For one work-item, before optimisation.
  bool needs_uniform_groups = true;  ///< The global size must be a multiple of the local size.
  bool observes_groups = true;       ///< False if no result can depend on how work-items are grouped.
  bool cooperates =
      true;  ///< It has local memory, or calls a work-group or sub-group function other than a barrier.
  bool uses_sub_groups = false;
  bool uses_printf = false;
  bool enqueues = false;  ///< It needs a ChildQueue.
  Features features;      ///< The optional features that it uses.
  /// The kernel has IR that a back end may not support, so the build must compile it as a trial.
  bool needs_trial_compilation = false;

  WEFT_FIELDS(name, arguments, argument_block_bytes, attributes, required_local_size, required_sub_group_size,
              required_sub_group_count, gang_width, local_bytes, private_bytes, needs_uniform_groups,
              observes_groups, cooperates, uses_sub_groups, uses_printf, enqueues, features,
              needs_trial_compilation)
};

/// A kernel without arguments that exists in every program with `variable_bytes`, but is not listed in
/// `kernels`. One work-item of it initialises the zeroed block of program-scope variables. Its code must stay
/// loaded as long as the block exists, since the block may point to its constants.
inline constexpr std::string_view variable_initializer_kernel = "__weft_initialize_variables";

struct ProgramSignature {
  std::vector<KernelSignature> kernels;
  uint64_t variable_bytes = 0;  ///< The size of the block of program-scope variables.
  uint64_t variable_alignment = 1;

  bool has_constructors = false;  ///< The initialiser kernel runs constructors of the program's.
  /// The kernels of the blocks that a device can enqueue. Each takes the address of its captured variables,
  /// and then its local memory arguments.
  std::vector<KernelSignature> blocks;

  WEFT_FIELDS(kernels, variable_bytes, variable_alignment, has_constructors, blocks)
};

/// Returns the size of the kernel's sub-groups: the one that it requires, or else the device's usual one.
uint32_t sub_group_size_on(const Capabilities& device, const KernelSignature& kernel);

/// If the device lacks something that a kernel needs, returns a message that names both.
std::optional<std::string> unmet_requirement(const ProgramSignature& program, const Capabilities& device);

}  // namespace weft
