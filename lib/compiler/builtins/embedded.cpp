#include "compiler/builtins/embedded.h"

#define EMBED(name, path)                                                            \
  asm(".section .rodata\n.balign 16\n" #name "_begin:\n.incbin \"" path "\"\n" #name \
      "_end:\n.byte 0\n.text\n");                                                    \
  extern "C" const char name##_begin[], name##_end[]

EMBED(weft_base_header, WEFT_BASE_HEADER);
EMBED(weft_prelude, WEFT_PRELUDE);
#ifdef WEFT_BUILTINS_32
EMBED(weft_builtins_32, WEFT_BUILTINS_32);
#endif
#ifdef WEFT_BUILTINS_64
EMBED(weft_builtins_64, WEFT_BUILTINS_64);
#endif

namespace weft {

std::string_view embedded_base_header() { return {weft_base_header_begin, weft_base_header_end}; }

std::string_view embedded_prelude() { return {weft_prelude_begin, weft_prelude_end}; }

std::string_view embedded_builtins(unsigned address_bits) {
#ifdef WEFT_BUILTINS_32
  if (address_bits == 32) return {weft_builtins_32_begin, weft_builtins_32_end};
#endif
#ifdef WEFT_BUILTINS_64
  if (address_bits == 64) return {weft_builtins_64_begin, weft_builtins_64_end};
#endif
  return {};
}

}  // namespace weft
