// A *variant* is a kernel's native code together with the facts about a launch that the code relies on.
#pragma once

#include <bit>
#include <optional>

#include "protocol/checks.h"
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
/// The alignment that lets a GPU merge adjacent loads and stores.
inline constexpr unsigned pointer_alignment = 16;

/// A way to run a launch's work-items in another order, which the kernel cannot observe. If several apply,
/// the first is taken.
enum class Rearrangement : uint8_t {
  merge_groups,   ///< See Specialization::merged_size.
  lanes_along_y,  ///< See Specialization::lane_dimension.
  lanes_along_z,
  tall_tiles,  ///< See Tile.
  wide_tiles,
};

struct Rearrangements {
  uint8_t bits = 0;

  void add(Rearrangement one, bool condition = true) {
    if (condition) bits |= 1U << static_cast<unsigned>(one);
  }
  std::optional<Rearrangement> first_shared_with(Rearrangements others) const {
    const unsigned shared = bits & others.bits;
    return shared == 0 ? std::nullopt : std::optional(static_cast<Rearrangement>(std::countr_zero(shared)));
  }

  bool operator==(const Rearrangements&) const = default;
  WEFT_FIELDS(bits)
};

/// A *tile* is a large work-group whose gangs take turns in a long loop, so that they share the cache. Only a
/// kernel that cannot observe its work-groups runs in tiles.
enum class Tile : uint8_t {
  none,
  tall,  ///< Many rows, which share the loads that do not depend on y, as in a matrix product.
  wide,  ///< One long row, so that a loop down the columns of a matrix reads memory in long runs.
};

/// Lets a GPU's compiler give each thread the work of several work-groups, since the launch has plenty.
struct FusionOffer {
  uint32_t most = 1;                 ///< The most groups for a thread.
  std::array<bool, 3> dimensions{};  ///< Those along which there are enough groups.
  uint32_t local_bytes = 0;          ///< Of one group, as a multiple of memory_alignment.

  bool operator==(const FusionOffer&) const = default;
  WEFT_FIELDS(most, dimensions, local_bytes)
};

/// A box of n groups along `dimension` is launched as n / count blocks that each run `count` groups, and then
/// n % count blocks that run one. Each block has the local memory of `count` groups.
struct GroupFusion {
  uint32_t count = 1;
  uint32_t dimension = 0;

  WEFT_FIELDS(count, dimension)
};

/// The facts that hold in every launch that a variant serves. The default values promise nothing.
struct Specialization {
  std::array<uint32_t, 3> local_size{};  ///< Zeros if the variant serves any local size.
  bool uniform_groups = false;           ///< Every work-group has the enqueued local size.
  bool zero_offset = false;
  bool small_ids = false;  ///< In each dimension, the offset plus the global size is below small_id_limit.
  bool small_buffers = false;  ///< Each pointer argument's buffer is smaller than small_buffer_limit.
  /// Nonzero if the kernel was enqueued with work-groups of this size, which it only queries, and the runtime
  /// has replaced them with other groups. It is in the kernel's dimensions, whatever `lane_dimension` is.
  std::array<uint32_t, 3> merged_size{};
  bool aligned_pointers = false;  ///< Every pointer argument is a multiple of pointer_alignment.
  uint32_t sub_group_size = 0;    ///< A power of two up to 128. Required if the kernel uses sub-groups.
  /// The kernel's dimension that is exchanged with dimension 0, here and in the launch record. Lanes and
  /// consecutive work-groups always lie along the launch record's dimension 0.
  uint32_t lane_dimension = 0;
  Tile tile = Tile::none;
  /// The last tile in x or y extends past the global size. Its surplus work-items must do nothing.
  bool padded = false;
  /// The rearrangements that the launch permits. If the compiler advises one of them, it generates no code.
  Rearrangements permitted = {};
  FusionOffer fusion = {};
  /// Pointer arguments whose memory the kernel cannot reach through any other argument.
  std::vector<uint32_t> disjoint_arguments;
  // The next two are only hints.
  std::vector<uint32_t> large_arguments;  ///< Buffers that are far larger than a core's private caches.
  bool exceeds_cache = false;             ///< All the buffers together exceed the last-level cache.
  std::vector<KnownArgument> known_arguments;
  bool checked = false;  ///< See compiler/checks/checks.h. The launch must have a CheckRecord.

  bool has_merged_groups() const { return merged_size[0] != 0; }

  bool operator==(const Specialization&) const = default;
  WEFT_FIELDS(local_size, uniform_groups, zero_offset, small_ids, small_buffers, merged_size,
              aligned_pointers, sub_group_size, lane_dimension, tile, padded, permitted, fusion,
              disjoint_arguments, large_arguments, exceeds_cache, known_arguments, checked)
};

/// Returns the facts that hold in most launches: uniform groups, no offset, and disjoint buffers.
/// `local_size` may be zeros for any size. The kernel's required local size overrides it.
Specialization usual_launch(const KernelSignature& kernel, const std::array<uint32_t, 3>& local_size);

/// A message about one line of source, such as what the vectoriser did with it.
struct Remark {
  std::string file;
  uint32_t line = 0;  ///< Zero if the optimiser has merged code from several lines.
  std::string text;

  auto operator<=>(const Remark&) const = default;
  WEFT_FIELDS(file, line, text)
};

/// Overrides the planner's choices for a variant. Every tuning gives the same results, bit for bit.
struct Tuning {
  uint32_t lanes = 0;  ///< The gang's lanes in x. Zero lets the planner choose the gang.
  uint32_t rows = 1;
  bool uses_gathers = true;  ///< False replaces gather and scatter instructions with an access for each lane.
  bool cuts_loops = true;    ///< False leaves the loops of a Tile whole.
  bool combines_atomics = true;

  bool operator==(const Tuning&) const = default;
  WEFT_FIELDS(lanes, rows, uses_gathers, cuts_loops, combines_atomics)
};

/// Another way to compile a variant, which only a measurement can rank.
struct Rival {
  Tuning tuning;
  bool is_promising = false;  ///< It may be several times faster, not just somewhat.

  WEFT_FIELDS(tuning, is_promising)
};

/// The compiled code of one variant.
struct NativeCode {
  Bytes library;  ///< A shared object that imports nothing, the text of a PTX module, or a vulkan::Shader.
  std::string entry;            ///< The symbol of its entry point.
  std::string assembly;         ///< Set if the request had `wants_assembly`.
  std::vector<Remark> remarks;  ///< Set if the request had `wants_remarks`.
  uint32_t gang_width = 1;
  GroupFusion fusion = {};
  bool may_wait = false;     ///< The kernel has a loop that may wait for another work-item or for the host.
  uint64_t stack_bytes = 0;  ///< Only for spilled registers, since private variables live in scratch memory.
  uint64_t scratch_fixed_bytes = 0;
  uint64_t scratch_bytes_per_gang = 0;
  /// The integer arguments that would give better code as `known_arguments`.
  std::vector<uint32_t> arguments_worth_knowing;
  std::vector<uint32_t> filtered_images;  ///< The arguments whose textures it may read.
  /// The rearrangements that would make the kernel much faster. If the request permitted one of them, then
  /// `library` is empty.
  Rearrangements advice = {};
  std::vector<Rival> rivals;  ///< Those that have not been measured yet, in the order in which to try them.
  /// A proved bound on the IR instructions that one work-item executes, if there is one.
  std::optional<uint64_t> most_instructions;
  /// The optional transformations that changed the kernel, for the log.
  std::vector<std::string> transformations;

  bool flushes_denormals = false;  ///< A CPU should run it in flush-to-zero mode.
  bool has_debug_info = false;
  CheckTables checks;  ///< Empty unless the code is checked.

  /// Returns the bytes of scratch memory that a thread needs for work-groups of this size.
  uint64_t scratch_bytes(const uint64_t (&local_size)[3]) const {
    const uint64_t gangs_per_row = (local_size[0] + gang_width - 1) / gang_width;
    return scratch_fixed_bytes + scratch_bytes_per_gang * gangs_per_row * local_size[1] * local_size[2];
  }

  WEFT_FIELDS(library, entry, assembly, remarks, gang_width, fusion, may_wait, stack_bytes,
              scratch_fixed_bytes, scratch_bytes_per_gang, arguments_worth_knowing, filtered_images, advice,
              rivals, most_instructions, transformations, flushes_denormals, has_debug_info, checks)
};

}  // namespace weft
