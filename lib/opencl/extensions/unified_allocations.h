// The allocations of cl_intel_unified_shared_memory, which other calls accept in place of host pointers.
#pragma once

#include "opencl/extensions/addresses.h"

namespace weft {

struct Unified {
  Ref<Memory> buffer;
  size_t size = 0;
  cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
  Ref<Device> device = {};
  cl_mem_alloc_flags_intel flags = 0;

  static constexpr bool may_overlap = false;
  bool is_in(const Context& context) const { return &buffer->context() == &context; }
};
using UnifiedAllocations = AddressBook<Unified>;

inline std::optional<UnifiedAllocations::Found> find_unified(const Context& context, const void* pointer) {
  return UnifiedAllocations::get().find(context, reinterpret_cast<uintptr_t>(pointer));
}

}  // namespace weft
