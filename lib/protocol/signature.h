// What the runtime knows of a linked program without reading its IR.
#pragma once

#include "protocol/wire.h"
#include "target/language.h"

namespace weft {

/// What an argument is, and so what its slot in the argument block holds.
enum class ArgumentKind : uint8_t {
  value,             ///< The bytes that the application gave.
  global_pointer,    ///< An address, as wide as the device's.
  constant_pointer,  ///< The same.
  local_pointer,     ///< A byte offset into the group's local memory, as wide as an address.
  image,             ///< The address of an ImageDescriptor.
  sampler,           ///< 32 bits: the CLK_* flags of OpenCL C.
  pipe,              ///< The address of a PipeHeader.
  queue,             ///< As wide as an address, and not zero.
};

/// Whether only built-ins can look inside it.
constexpr bool is_opaque(ArgumentKind kind) { return kind >= ArgumentKind::image; }

enum class Access : uint8_t { none, read_only, write_only, read_write };

struct KernelArgument {
  ArgumentKind kind = ArgumentKind::value;
  std::string name;
  std::string type_name;       ///< As CL_KERNEL_ARG_TYPE_NAME gives it.
  std::string base_type_name;  ///< The same with typedefs resolved, such as "image2d_t".
  Access access = Access::none;
  bool is_const = false;
  bool is_restrict = false;
  bool is_volatile = false;
  uint32_t offset = 0;  ///< Of its slot in the argument block. The block needs no alignment.
  uint32_t size = 0;    ///< Of its slot.

  WEFT_FIELDS(kind, name, type_name, base_type_name, access, is_const, is_restrict, is_volatile, offset, size)
};

struct Capabilities;

inline constexpr uint32_t max_sub_group_size = 128;

struct KernelSignature {
  std::string name;
  std::vector<KernelArgument> arguments;
  uint32_t argument_block_bytes = 0;
  std::string attributes;                         ///< As CL_KERNEL_ATTRIBUTES gives them.
  std::array<uint32_t, 3> required_local_size{};  ///< Zeros if there is no such attribute.
  uint32_t required_sub_group_size = 0;           ///< Zero if there is no such attribute.
  uint32_t required_sub_group_count = 0;          ///< Likewise. Only SPIR-V can ask for one.
  uint64_t local_bytes = 0;    ///< The kernel's own `local` variables, which start the group's local memory.
  uint64_t private_bytes = 0;  ///< Of one work-item, before optimisation.
  bool needs_uniform_groups = true;  ///< The global size must be a multiple of the local size.
  bool observes_groups = true;       ///< False if no result can depend on how work-items are grouped.
  bool cooperates =
      true;  ///< It has local memory, or calls a function of a whole group other than a barrier.
  bool uses_sub_groups = false;
  bool uses_printf = false;
  bool enqueues = false;  ///< It needs a ChildQueue.
  Features features;      ///< The optional features that it uses.
  /// It has something that a back end may be unable to compile, so the build must try.
  bool needs_trial_compilation = false;

  WEFT_FIELDS(name, arguments, argument_block_bytes, attributes, required_local_size, required_sub_group_size,
              required_sub_group_count, local_bytes, private_bytes, needs_uniform_groups, observes_groups,
              cooperates, uses_sub_groups, uses_printf, enqueues, features, needs_trial_compilation)
};

/// A kernel without arguments that every program with variable_bytes has, though `kernels` omits it. One
/// work-item of it gives the zeroed block of program-scope variables its initial values. Its code must stay
/// loaded as long as the block, which may point to its constants.
inline constexpr std::string_view variable_initializer_kernel = "__weft_initialize_variables";

struct ProgramSignature {
  std::vector<KernelSignature> kernels;
  uint64_t variable_bytes = 0;  ///< The block of program-scope variables.
  uint64_t variable_alignment = 1;

  bool has_constructors = false;  ///< The initializer calls some of the program's own code.
  /// The kernels that only a device can enqueue. Each takes the address of what it has captured, and then
  /// local memory.
  std::vector<KernelSignature> blocks;

  WEFT_FIELDS(kernels, variable_bytes, variable_alignment, has_constructors, blocks)
};

/// A message that names a kernel of the program and something that it needs, if the device lacks that.
std::optional<std::string> unmet_requirement(const ProgramSignature& program, const Capabilities& device);

}  // namespace weft
