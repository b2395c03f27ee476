// The choices made once per program: its launch geometry and the language features that it uses. A program
// uses only some features, because many optimisations need others to be absent. For example, one atomic rules
// out streaming stores, and one local array rules out merged groups.
#pragma once

#include "program.h"
#include "random.h"

namespace weft::generator {

constexpr int largest_small_offset = 300;
constexpr int largest_argument = 40;
constexpr int largest_sub_group = 32;

/// The limits that all launches of a program stay within. They give each index known bounds.
struct Geometry {
  enum Grouping {
    given,       ///< The launch specifies a local size.
    of_one,      ///< The launch specifies a local size of one.
    chosen,      ///< The local size is null, and the kernel queries what the driver chose.
    unobserved,  ///< The kernel never queries its work-group, so a launch may use any of the above.
  };
  enum Offsets { none, small, huge };

  int dimensions = 1;
  int fastest = 0;  ///< The dimension that varies fastest in GID, the kernel's linear global id.
  Grouping grouping = given;
  Offsets offsets = none;
  bool non_uniform_groups = false;  ///< The last work-group of a dimension may be smaller.
  std::optional<std::array<uint64_t, 3>> required_local_size;
  bool is_matrix = false;    ///< The first two dimensions are large enough for the driver's tall tiles.
  bool is_long_row = false;  ///< The launches are large enough for the driver's wide tiles.
  int min_items = 1;
  int max_items = 512;
  int max_group_items = 128;
  int max_groups = 12;
};

struct Features {
  Audience audience;
  int widest_float = 64;
  bool opencl_3 = false;
  bool newer_extensions = false;  ///< Extensions that llvm-spirv 15 does not support.
  bool unoptimized = false;
  bool debug_info = false;
  /// With -cl-fast-relaxed-math, the kernel has only floating-point code whose result that option cannot
  /// change.
  bool relaxed_math = false;
  bool floats = false;
  bool volatiles = false;
  bool walks = false;
  bool state_machines = false;
  bool casts = false;
  bool flat_memory = true;  ///< Private arrays may be misaligned, and be reached through global pointers.
  bool generic_pointers = false;
  bool atomics = false;
  bool waiting = false;  ///< Compare-and-swap loops, locks and flags.
  bool barriers = false;
  bool local_memory = false;
  bool group_functions = false;
  bool sub_groups = false;
  int required_sub_group_size = 0;
  bool overlaps = false;
  bool restrict_pointers = false;
  bool large_buffers = false;
  bool planted_fault = false;
  bool repeated_launches = false;  ///< Repeats make the driver compile hot variants.
};

Geometry draw_geometry(Random& random);
Features draw_features(Random& random, const Geometry& geometry, Audience audience);
std::string build_options(const Features& features);
/// Draws launches on `count` NDRanges. The first NDRange may be launched more than once.
std::vector<Launch> draw_launches(Random& random, const Geometry& geometry, const Features& features,
                                  int count);

}  // namespace weft::generator
