#include "targets.h"

#include <climits>

#include "driver.h"
#include "failure.h"
#include "protocol/gpu_targets.h"
#include "support/text.h"

namespace weft::tool {
namespace {

std::vector<NamedTarget> named_targets() {
  const std::vector<std::string> avx2{"sse2", "ssse3", "sse4.1", "sse4.2", "popcnt", "avx",  "avx2",
                                      "fma",  "f16c",  "bmi",    "bmi2",   "lzcnt",  "movbe"};
  std::vector<std::string> avx512 = avx2;
  avx512.insert(avx512.end(), {"avx512f", "avx512dq", "avx512cd", "avx512bw", "avx512vl"});
  return {
      {"x86_64", {"x86_64-linux-gnu", {"sse2"}}},
      {"x86_64-avx2", {"x86_64-linux-gnu", avx2}, 64, 8},
      {"x86_64-avx512", {"x86_64-linux-gnu", avx512}, 64, 16},
      {"aarch64", {"aarch64-linux-gnu", {"neon"}}},
      {"armv7", {"armv7-linux-gnueabihf", {"neon", "vfp4"}}, 32},
      {"win64", {"x86_64-w64-windows-gnu", {"sse2"}}},
      {"win32", {"i686-w64-windows-gnu", {"sse2"}}, 32},
      {"nvptx", gpu_target(INT_MAX, INT_MAX).value(), 64, warp_size},
  };
}

}  // namespace

NamedTarget target_named(std::string_view name) {
  for (NamedTarget& known : named_targets())
    if (known.name == name) return std::move(known);
  throw Failure(Exit::bad_input,
                concat("--target: there is no '", name, "'. The targets are ", target_names()));
}

NamedTarget host_target() {
#if defined(__aarch64__)
  return target_named("aarch64");
#elif defined(__arm__)
  return target_named("armv7");
#else
  const Driver driver({});
  cl_device_id cpu = driver.devices().back();  // It is listed after the GPUs.
  const auto floats = driver.device_value<cl_uint>(cpu, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  return target_named(floats >= 16 ? "x86_64-avx512" : floats >= 8 ? "x86_64-avx2" : "x86_64");
#endif
}

std::string target_names() {
  std::string names;
  for (const NamedTarget& known : named_targets()) names += concat(names.empty() ? "" : ", ", known.name);
  return names;
}

}  // namespace weft::tool
