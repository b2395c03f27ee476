#include "support/threads.h"

#include <pthread.h>

#include <algorithm>

namespace weft {

size_t free_stack_bytes() {
  thread_local void* lowest = nullptr;
  if (pthread_attr_t attributes; lowest == nullptr && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return lowest == nullptr ? 0 : here - std::min(here, reinterpret_cast<uintptr_t>(lowest));
}

}  // namespace weft
