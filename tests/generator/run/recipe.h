#pragma once

#include <algorithm>
#include <cstdlib>

#include "harness/advertised.h"
#include "harness/session.h"
#include "program.h"

namespace weft::generator {

inline bool runs_on_gpu() {
  const char* setting = std::getenv("WEFT_GPU");
  return setting != nullptr && std::string_view(setting) == "1";
}

inline bool is_checked() {
  const char* setting = std::getenv("WEFT_CHECK");
  return setting != nullptr && std::string_view(setting) == "1";
}

inline test::Advertised tested_device() { return test::Advertised(test::weft_devices().front()); }

inline Audience find_audience() {
  const bool for_spirv = std::getenv("WEFT_TEST_SPIRV") != nullptr;
  if (!runs_on_gpu()) return {.for_spirv = for_spirv, .for_checker = is_checked()};
  const test::Advertised gpu = tested_device();
  return {.for_spirv = for_spirv,
          .for_gpu = true,
          .doubles = gpu.has("cl_khr_fp64"),
          .long_atomics = gpu.has("cl_khr_int64_base_atomics"),
          .independent_sub_groups = gpu.has("cl_khr_subgroups"),
          .sub_group_size = static_cast<int>(gpu.usual_sub_group_size())};
}

/// Everything needed to regenerate a program in another process, including what the shrinker has removed.
struct Recipe {
  uint64_t seed = 1;
  int launches = 2;
  std::vector<size_t> launches_left_out;
  std::vector<size_t> parts_left_out;

  Program program() const {
    static const Audience audience = find_audience();
    Program program = generate(seed, launches, audience);
    std::erase_if(program.launches, [&, first = program.launches.data()](const Launch& launch) {
      return std::ranges::count(launches_left_out, static_cast<size_t>(&launch - first)) != 0;
    });
    for (const size_t part : parts_left_out) {
      // Keep the labels of removed steps, because the evaluator may still jump to them.
      for (const size_t step : program.optional_parts.at(part))
        program.steps[step] = {.label = program.steps[step].label};
    }
    return program;
  }
};

enum class Verdict {
  correct,
  undefined,
  untranslatable,
  build_failed,
  launch_failed,
  mismatch,
  missed_fault,
  crash,
  hang
};

}  // namespace weft::generator
