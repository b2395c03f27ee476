// What is drawn once for a whole program. Each has only some of the features, since many optimisations apply
// only where others are absent: one atomic rules out streaming stores, and one local array merged groups.
#pragma once

#include "program.h"
#include "random.h"

namespace weft::generator {

constexpr int largest_small_offset = 300;
constexpr int largest_argument = 40;
constexpr int largest_sub_group = 32;

/// The launches that a program is written for. They keep to its limits, so each index has known bounds.
struct Geometry {
  enum Grouping {
    given,       ///< The launch gives a local size.
    of_one,      ///< That size is one.
    chosen,      ///< The local size is null, and the kernel asks what the driver chose.
    unobserved,  ///< The kernel never asks, so a launch may do any of the three.
  };
  enum Offsets { none, small, huge };

  int dimensions = 1;
  int fastest = 0;  ///< The dimension along which GID counts first.
  Grouping grouping = given;
  Offsets offsets = none;
  bool ragged = false;  ///< The last group may be smaller.
  std::optional<std::array<uint64_t, 3>> required_local_size;
  int least_items = 1;
  int most_items = 512;
  int most_group_items = 128;
  int most_groups = 12;
};

struct Features {
  bool opencl_3 = false;
  bool newer_extensions = false;  ///< Those that llvm-spirv 15 does not know.
  bool unoptimized = false;
  bool debug_info = false;
  bool relaxed_math = false;  ///< Then only such floating-point code is written as it cannot change.
  bool floats = false;
  bool volatiles = false;
  bool walks = false;
  bool state_machines = false;
  bool casts = false;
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
  bool repeated_launches = false;  ///< Which get hot variants.
};

Geometry draw_geometry(Random& random);
Features draw_features(Random& random, const Geometry& geometry, bool for_spirv);
std::string build_options(const Features& features);
/// `count` ranges, each of which may be launched more than once.
std::vector<Launch> draw_launches(Random& random, const Geometry& geometry, const Features& features,
                                  int count);

}  // namespace weft::generator
