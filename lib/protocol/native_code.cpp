#include "protocol/native_code.h"

#include <algorithm>

namespace weft {

bool Target::serves(const Target& device) const {
  // They make code a little faster, and change no result.
  constexpr std::string_view extras[] = {"avx512vbmi", "avx512vbmi2", "avx512vpopcntdq",
                                         "fullfp16",   "hwdiv-arm",   "lse"};
  const auto is_in = [](const auto& list, std::string_view name) {
    return std::ranges::count(list, name) != 0;
  };
  return triple == device.triple &&
         std::ranges::all_of(features, [&](const auto& name) { return is_in(device.features, name); }) &&
         std::ranges::all_of(device.features,
                             [&](const auto& name) { return is_in(features, name) || is_in(extras, name); });
}

Specialization usual_launch(const KernelSignature& kernel, const std::array<uint32_t, 3>& local_size) {
  Specialization facts{
      .local_size = kernel.required_local_size[0] != 0 ? kernel.required_local_size : local_size,
      .uniform_groups = true,
      .zero_offset = true,
      .small_ids = true,
      .small_buffers = true};
  for (uint32_t i = 0; i < kernel.arguments.size(); ++i) {
    const ArgumentKind kind = kernel.arguments[i].kind;
    if (kind == ArgumentKind::global_pointer || kind == ArgumentKind::constant_pointer)
      facts.disjoint_arguments.push_back(i);
  }
  return facts;
}

}  // namespace weft
