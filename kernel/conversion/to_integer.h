// The conversions from FROM to the integer type TYPE. Undefines FROM.

#if !IS_FLOAT(FROM)

static OVERLOAD source whole(source x, Rounding) { return x; }

static OVERLOAD gentype saturate(source x) {
#if IS_SIGNED(FROM) && (IS_UNSIGNED(TYPE) || BITS(TYPE) < BITS(FROM))
  x = x < (FROM)LOWEST(TYPE) ? (FROM)LOWEST(TYPE) : x;
#endif
#if VALUE_BITS(TYPE) < VALUE_BITS(FROM)
  x = x > (FROM)HIGHEST(TYPE) ? (FROM)HIGHEST(TYPE) : x;
#endif
  return CONVERT(gentype, x);
}

#elif BITS(FROM) == 16

static OVERLOAD floatn whole(source x, Rounding rounding) { return whole(CONVERT(floatn, x), rounding); }

#else

/// Leaves rounding toward zero to the cast that follows.
static OVERLOAD source whole(source x, Rounding rounding) {
  return rounding == to_nearest_even ? rint(x)
         : rounding == upward        ? ceil(x)
         : rounding == downward      ? floor(x)
                                     : x;
}

static OVERLOAD gentype saturate(source x) {
  // The next line would do for an unsigned type, but on AArch64 it becomes a maximum that keeps a signalling
  // NaN.
  x = x == x ? x : (FROM)0;
  x = x > (FROM)LOWEST(TYPE) ? x : (FROM)LOWEST(TYPE);
#if VALUE_BITS(TYPE) <= PRECISION(FROM)
  return CONVERT(gentype, x < (FROM)HIGHEST(TYPE) ? x : (FROM)HIGHEST(TYPE));
#else
  // The highest integer rounds up to the first value that is out of range.
  return CONVERT(igentype, x < (FROM)HIGHEST(TYPE)) ? CONVERT(gentype, x) : K(HIGHEST(TYPE));
#endif
}

#endif

#define DEFINE(suffix, rounding)                                                           \
  OVERLOAD gentype NAME(suffix)(source x) { return CONVERT(gentype, whole(x, rounding)); } \
  OVERLOAD gentype NAME(_sat##suffix)(source x) { return saturate(whole(x, rounding)); }

DEFINE(, toward_zero)
DEFINE(_rte, to_nearest_even)
DEFINE(_rtz, toward_zero)
DEFINE(_rtp, upward)
DEFINE(_rtn, downward)

#undef DEFINE
#undef FROM
