// The address space functions for generic pointers. Clang turns to_global(p) into __to_global(p), and so on.
#include "overloads.h"

global void* __to_global(generic void* pointer) {
  return __weft_is_local(pointer) || __weft_is_private(pointer) ? NULL : (global void*)pointer;
}
local void* __to_local(generic void* pointer) {
  return __weft_is_local(pointer) ? (local void*)pointer : NULL;
}
private
void* __to_private(generic void* pointer) {
  return __weft_is_private(pointer) ? (private void*)pointer : NULL;
}

OVERLOAD cl_mem_fence_flags get_fence(const generic void* pointer) {
  return __weft_is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
OVERLOAD cl_mem_fence_flags get_fence(generic void* pointer) {
  return get_fence((const generic void*)pointer);
}
