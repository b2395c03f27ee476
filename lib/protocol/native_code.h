// A variant of a kernel: the facts about a launch that its code may rely on, and the code.
#pragma once

#include "protocol/signature.h"

namespace weft {

/// An argument that is the same in every launch of a variant.
struct KnownArgument {
  uint32_t index = 0;
  uint64_t bits = 0;  ///< An integer's value, a sampler's flags, or an image's packed format.

  bool operator==(const KnownArgument&) const = default;
  WEFT_FIELDS(index, bits)
};

inline constexpr uint64_t small_id_limit = uint64_t{1} << 30;
inline constexpr uint64_t small_buffer_limit = uint64_t{1} << 31;
/// What lets a GPU join neighbouring loads and stores.
inline constexpr unsigned pointer_alignment = 16;

/// What holds in every launch that a variant of a kernel serves. The defaults promise nothing.
struct Specialization {
  std::array<uint32_t, 3> local_size{};  ///< Zeros for any.
  bool uniform_groups = false;           ///< The local size is the enqueued one.
  bool zero_offset = false;
  bool small_ids = false;  ///< In each dimension, the offset plus the global size is below small_id_limit.
  bool small_buffers = false;  ///< Each pointer argument is to a buffer of under small_buffer_limit.
  /// The kernel was launched in groups of one work-item, which run as the work-items of larger groups.
  bool merged_groups = false;
  bool aligned_pointers = false;  ///< Every pointer argument is a multiple of pointer_alignment.
  uint32_t sub_group_size = 0;  ///< Must be set, to a power of two up to 128, if the kernel uses sub-groups.
  /// The kernel's dimension that has changed places with dimension 0, here and in the launch record. Lanes
  /// and consecutive groups always lie along that.
  uint32_t lane_dimension = 0;
  /// Pointer arguments whose memory the kernel cannot reach through any other argument.
  std::vector<uint32_t> disjoint_arguments;
  // These two are only hints.
  std::vector<uint32_t> large_arguments;  ///< Buffers far larger than a core's own caches.
  bool exceeds_cache = false;  ///< With the others, they are too much for the cache that the cores share.
  std::vector<KnownArgument> known_arguments;
  bool checked = false;  ///< The launch has a CheckRecord, and wants its accesses and barriers checked.

  bool operator==(const Specialization&) const = default;
  WEFT_FIELDS(local_size, uniform_groups, zero_offset, small_ids, small_buffers, merged_groups,
              aligned_pointers, sub_group_size, lane_dimension, disjoint_arguments, large_arguments,
              exceeds_cache, known_arguments, checked)
};

/// What holds in most launches of a kernel: whole groups, no offset, and buffers that do not overlap. The
/// local size that the kernel requires comes before the one given, which may be zeros for any.
Specialization usual_launch(const KernelSignature& kernel, const std::array<uint32_t, 3>& local_size);

/// Something about a line of source, such as what the vectoriser did with it.
struct Remark {
  std::string file;
  uint32_t line = 0;  ///< Zero if the optimiser has merged code from several.
  std::string text;

  auto operator<=>(const Remark&) const = default;
  WEFT_FIELDS(file, line, text)
};

/// One variant of one kernel.
struct NativeCode {
  Bytes library;         ///< A shared object that imports nothing, or for a GPU the text of a PTX module.
  std::string entry;     ///< The name under which it exports its KernelEntry.
  std::string assembly;  ///< If it was asked for.
  std::vector<Remark> remarks;  ///< Likewise.
  uint32_t gang_width = 1;
  bool may_wait = false;     ///< It has a loop that may wait for another work-item or for the host.
  uint64_t stack_bytes = 0;  ///< Private variables live in scratch memory, so this is only spilled registers.
  uint64_t scratch_fixed_bytes = 0;
  uint64_t scratch_bytes_per_gang = 0;
  /// Integer arguments that would make better code as known_arguments.
  std::vector<uint32_t> arguments_worth_knowing;
  /// A dimension along which the lanes would be much faster. See Specialization::lane_dimension.
  uint32_t better_lane_dimension = 0;
  /// Only groups of one work-item keep it scalar. See Specialization::merged_groups.
  bool wants_larger_groups = false;

  /// A proved bound on the IR instructions that one work-item executes, if there is one.
  std::optional<uint64_t> most_instructions;
  std::vector<std::string> transformations;  ///< The optional ones that changed the kernel, for the log.

  bool has_debug_info = false;
  // Of checked code: what happens at each place that can fail, and what each object is called.
  std::vector<Remark> check_sites;
  std::vector<std::string> checked_objects;

  /// The scratch memory that a thread needs for groups of this size.
  uint64_t scratch_bytes(const uint64_t (&local_size)[3]) const {
    const uint64_t gangs_per_row = (local_size[0] + gang_width - 1) / gang_width;
    return scratch_fixed_bytes + scratch_bytes_per_gang * gangs_per_row * local_size[1] * local_size[2];
  }

  WEFT_FIELDS(library, entry, assembly, remarks, gang_width, may_wait, stack_bytes, scratch_fixed_bytes,
              scratch_bytes_per_gang, arguments_worth_knowing, better_lane_dimension, wants_larger_groups,
              most_instructions, transformations, has_debug_info, check_sites, checked_objects)
};

}  // namespace weft
