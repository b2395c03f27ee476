#include "protocol/native_code.h"

namespace weft {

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
