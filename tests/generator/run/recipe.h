#pragma once

#include <algorithm>
#include <cstdlib>

#include "program.h"

namespace weft::generator {

inline bool runs_on_gpu() {
  const char* setting = std::getenv("WEFT_GPU");
  return setting != nullptr && std::string_view(setting) == "1";
}

/// Everything needed to regenerate a program in another process, including what the shrinker has removed.
struct Recipe {
  uint64_t seed = 1;
  int launches = 2;
  Audience audience{std::getenv("WEFT_TEST_SPIRV") != nullptr, runs_on_gpu()};
  std::vector<size_t> launches_left_out;
  std::vector<size_t> parts_left_out;

  Program program() const {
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

enum class Verdict { correct, undefined, untranslatable, build_failed, launch_failed, mismatch, crash, hang };

}  // namespace weft::generator
