// The end of a failed assertion, after its message has been printed.
#include "abi/printf_buffer.h"
#include "overloads.h"

void __stop_at_assertion(void) {
  global struct PrintfHeader* header = __weft_printf_buffer();
  __atomic_store_n(&header->has_failed_assertion, 1, __ATOMIC_RELAXED);
  __weft_exit();
}
