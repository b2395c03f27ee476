// What native code is made for: a processor, and the facts about a launch that it may rely on.
#pragma once

#include "protocol/wire.h"

namespace weft {

inline constexpr std::string_view gpu_triple = "nvptx64-nvidia-cuda";

struct Target {
  std::string triple;                 ///< Such as "x86_64-linux-gnu".
  std::vector<std::string> features;  ///< From the processor's feature bits, in LLVM's names, such as "avx2".

  bool is_gpu() const { return triple == gpu_triple; }
  bool operator==(const Target&) const = default;
  WEFT_FIELDS(triple, features)
};

/// An argument that is the same in every launch of a variant.
struct KnownArgument {
  uint32_t index = 0;
  uint64_t bits = 0;  ///< An integer's value, a sampler's flags, or an image's packed format.

  bool operator==(const KnownArgument&) const = default;
  WEFT_FIELDS(index, bits)
};

inline constexpr uint64_t small_id_limit = uint64_t{1} << 30;
/// What lets a GPU join neighbouring loads and stores.
inline constexpr unsigned pointer_alignment = 16;

/// What holds in every launch that a variant of a kernel serves. The defaults promise nothing.
struct Specialization {
  std::array<uint32_t, 3> local_size{};  ///< Zeros for any.
  bool uniform_groups = false;           ///< The local size is the enqueued one.
  bool zero_offset = false;
  bool small_ids = false;  ///< In each dimension, the offset plus the global size is below small_id_limit.
  bool aligned_pointers = false;  ///< Every pointer argument is a multiple of pointer_alignment.
  uint32_t sub_group_size = 0;    ///< Must be set, to a power of two up to 32, if the kernel uses sub-groups.
  /// Pointer arguments whose memory the kernel cannot reach through any other argument.
  std::vector<uint32_t> disjoint_arguments;
  std::vector<KnownArgument> known_arguments;

  bool operator==(const Specialization&) const = default;
  WEFT_FIELDS(local_size, uniform_groups, zero_offset, small_ids, aligned_pointers, sub_group_size,
              disjoint_arguments, known_arguments)
};

/// One variant of one kernel.
struct NativeCode {
  Bytes library;         ///< A shared object that imports nothing, or for a GPU the text of a PTX module.
  std::string entry;     ///< The name under which it exports its KernelEntry.
  std::string assembly;  ///< If it was asked for.
  uint32_t gang_width = 1;
  bool may_wait = false;     ///< It has a loop that waits for another work-item or for the host.
  uint64_t stack_bytes = 0;  ///< Private variables live in scratch memory, so this is only spilled registers.
  uint64_t scratch_fixed_bytes = 0;
  uint64_t scratch_bytes_per_gang = 0;
  /// Integer arguments that would make better code as known_arguments.
  std::vector<uint32_t> arguments_worth_knowing;

  /// The scratch memory that a thread needs for groups of this size.
  uint64_t scratch_bytes(const uint64_t (&local_size)[3]) const {
    const uint64_t gangs_per_row = (local_size[0] + gang_width - 1) / gang_width;
    return scratch_fixed_bytes + scratch_bytes_per_gang * gangs_per_row * local_size[1] * local_size[2];
  }

  WEFT_FIELDS(library, entry, assembly, gang_width, may_wait, stack_bytes, scratch_fixed_bytes,
              scratch_bytes_per_gang, arguments_worth_knowing)
};

}  // namespace weft
