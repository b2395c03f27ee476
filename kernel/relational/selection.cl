// select, bitselect, any and all.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
// For each WIDTH in: 1 2 3 4 8 16
#include "gentype.h"

// `?:` behaves like select: it tests a scalar against zero, and each lane of a vector by its top bit.
OVERLOAD gentype select(gentype a, gentype b, igentype choice) { return choice ? b : a; }
OVERLOAD gentype select(gentype a, gentype b, ugentype choice) { return choice ? b : a; }

OVERLOAD gentype bitselect(gentype a, gentype b, gentype choice) {
  return from_bits((bits_of(a) & ~bits_of(choice)) | (bits_of(b) & bits_of(choice)));
}

#if IS_SIGNED(TYPE)
OVERLOAD int any(gentype x) { return ANY(x < K(0)); }
OVERLOAD int all(gentype x) { return !ANY(x >= K(0)); }
#endif
