#include "profile.h"

namespace weft::generator {
namespace {

/// The driver merges single-item work-groups when there are at least 64 per compute unit. These tests run
/// with two compute units.
constexpr int min_merged_items = 128;

/// Draws a global size and a local size within the limits of `geometry`.
void draw_sizes(Random& random, const Geometry& geometry, Launch& launch) {
  const bool is_given = geometry.grouping == Geometry::given;
  const uint64_t max_group_items = is_given ? geometry.max_group_items : 128;
  const uint64_t max_groups = is_given ? geometry.max_groups : 64;
  const int max_groups_per_dimension = geometry.min_items <= min_merged_items ? 3 : 64 / geometry.dimensions;
  for (;;) {
    uint64_t group_items = 1;
    uint64_t groups = 1;
    for (int d = 0; d < launch.dimensions; ++d) {
      const bool is_long = d == geometry.fastest;
      uint64_t size =
          random.percent(65) ? 1 << random.between(is_long ? 1 : 0, 8) : random.between(1, is_long ? 70 : 7);
      if (geometry.required_local_size) size = (*geometry.required_local_size)[d];
      launch.local[d] = size;
      launch.global[d] = size * random.between(1, max_groups_per_dimension);
      if (geometry.non_uniform_groups && random.percent(35)) launch.global[d] -= random.bits() % size;
      group_items *= size;
      groups *= launch.groups(d);
    }
    const auto items = static_cast<int64_t>(group_items * groups);
    if (group_items > 1 && group_items <= max_group_items && groups <= max_groups &&
        items >= geometry.min_items && items <= geometry.max_items)
      return;
  }
}

void draw_matrix_sizes(Random& random, Launch& launch) {
  for (int d = 0; d < 2; ++d) {
    launch.local[d] = random.pick({1, 2, 4, 8, 16});
    launch.global[d] =
        random.percent(40) ? 32 : 16 + launch.local[d] * random.between(0, 24 / launch.local[d]);
  }
  // Some launches need several tiles.
  if (const int d = random.between(0, 3); d < 2) launch.global[d] += 48;
}

std::array<int32_t, 2> draw_arguments(Random& random) {
  return {random.between(0, largest_argument), random.between(0, 5)};
}

Launch draw_launch(Random& random, const Geometry& geometry) {
  Launch launch{.dimensions = geometry.dimensions};
  if (geometry.is_matrix)
    draw_matrix_sizes(random, launch);
  else if (geometry.max_items < min_merged_items)
    launch.global[0] = random.between(1, geometry.max_items);
  else
    draw_sizes(random, geometry, launch);
  Geometry::Grouping grouping = geometry.grouping;
  if (grouping == Geometry::unobserved)
    grouping = random.pick({Geometry::given, Geometry::of_one, Geometry::chosen, Geometry::chosen});
  if (grouping == Geometry::of_one) launch.local = {1, 1, 1};
  launch.null_local_size = grouping == Geometry::chosen;

  const bool has_offset =
      geometry.offsets == Geometry::huge || (geometry.offsets == Geometry::small && random.percent(75));
  for (int d = 0; d < launch.dimensions && has_offset; ++d) {
    launch.offset[d] = random.between(0, largest_small_offset);
    if (geometry.offsets == Geometry::huge)
      launch.offset[d] += random.pick<size_t>(
          {0x7fffff00, 0x7fffff00, SIZE_MAX > UINT32_MAX ? 0xffffff00 : 0xffffe000, SIZE_MAX / 4});
  }
  launch.arguments = draw_arguments(random);
  launch.guard_at_end = random.percent(75);
  return launch;
}

}  // namespace

Geometry draw_geometry(Random& random) {
  Geometry geometry{.dimensions = random.pick({1, 1, 1, 2, 2, 3})};
  if (geometry.dimensions > 1 && random.percent(50))
    geometry.fastest = random.between(1, geometry.dimensions - 1);
  const int grouping = random.between(0, 99);
  geometry.grouping = grouping < 52   ? Geometry::given
                      : grouping < 66 ? Geometry::of_one
                      : grouping < 72 ? Geometry::chosen
                                      : Geometry::unobserved;
  geometry.offsets = random.percent(55)   ? Geometry::none
                     : random.percent(85) ? Geometry::small
                                          : Geometry::huge;
  geometry.non_uniform_groups = random.percent(40);

  if (random.percent(6)) {
    geometry.is_matrix = true;
    geometry.dimensions = 2;
    geometry.fastest = random.between(0, 1);
    geometry.grouping = Geometry::unobserved;
    geometry.min_items = 16 * 16;
    geometry.max_items = 88 * 40;
  } else if (random.percent(4)) {
    geometry = {.grouping = Geometry::unobserved, .is_long_row = true, .min_items = 1100, .max_items = 4096};
  } else if (geometry.grouping == Geometry::chosen) {
    geometry.max_items = geometry.max_group_items = geometry.max_groups = 256;
  } else if (random.percent(6)) {
    geometry.min_items = 2000;
    geometry.max_items = 4096;
    geometry.max_group_items = 256;
    geometry.max_groups = 64;
  } else if (geometry.grouping == Geometry::given) {
    if (random.percent(10)) geometry.required_local_size = draw_launch(random, geometry).local;
  } else if (random.percent(15)) {
    geometry.max_items = random.pick({1, 4});  // Tiny launches, like clEnqueueTask.
  } else if (geometry.grouping == Geometry::of_one) {
    geometry.min_items = min_merged_items;
  }
  if (geometry.grouping == Geometry::of_one) {
    geometry.max_group_items = 1;
    geometry.max_groups = geometry.max_items;
  }
  return geometry;
}

Features draw_features(Random& random, const Geometry& geometry, Audience audience) {
  Features features{audience, audience.doubles ? 64 : 32};
  features.opencl_3 = geometry.non_uniform_groups || random.percent(50);
  features.newer_extensions = features.opencl_3 && !audience.for_spirv;
  features.relaxed_math = random.percent(10);
  features.floats = !features.relaxed_math && random.percent(40);
  features.volatiles = random.percent(features.relaxed_math ? 80 : 10);
  features.state_machines = random.percent(25);
  features.unoptimized = random.percent(features.state_machines ? 15 : 3);
  features.debug_info = random.percent(2) && !audience.for_spirv;
  features.casts = random.percent(35);
  features.flat_memory = !audience.for_gpu;
  features.generic_pointers = features.opencl_3 && random.percent(30);
  features.atomics = random.percent(40);
  features.waiting = features.atomics && random.percent(35);
  features.overlaps = random.percent(20);
  features.restrict_pointers = !features.overlaps && random.percent(20);
  features.large_buffers = geometry.is_long_row || random.percent(features.atomics ? 5 : 30);
  features.repeated_launches = random.percent(20);
  features.walks = random.percent(features.large_buffers || features.repeated_launches ? 90 : 45);

  if (geometry.grouping == Geometry::unobserved || !random.percent(70)) return features;
  const int percent = geometry.grouping == Geometry::of_one ? 15 : 80;
  features.barriers = true;
  features.local_memory = random.percent(percent);
  features.group_functions = features.opencl_3 && random.percent(percent / 4);
  features.sub_groups = features.opencl_3 && random.percent(percent / 2);
  if (features.sub_groups && random.percent(65))
    features.required_sub_group_size = audience.for_gpu ? audience.sub_group_size : 1 << random.between(0, 5);
  return features;
}

std::string build_options(const Features& features) {
  return std::string("-w -cl-std=") + (features.opencl_3 ? "CL3.0" : "CL1.2") +
         (features.unoptimized ? " -cl-opt-disable" : "") + (features.debug_info ? " -g" : "") +
         (features.relaxed_math ? " -cl-fast-relaxed-math" : "") +
         (features.floats ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

std::vector<Launch> draw_launches(Random& random, const Geometry& geometry, const Features& features,
                                  int count) {
  std::vector<Launch> launches;
  for (int i = 0; i < count; ++i) {
    Launch launch = draw_launch(random, geometry);
    launch.overlapping = features.overlaps && random.percent(75);
    launches.push_back(launch);
    if (!features.repeated_launches || i > 0) continue;
    launches.push_back(launch);
    // Sometimes repeat the launch with other arguments, which must not reuse the code specialised for the
    // first ones.
    launch.arguments = draw_arguments(random);
    if (random.percent(30)) launches.push_back(launch);
  }
  return launches;
}

}  // namespace weft::generator
