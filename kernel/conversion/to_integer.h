// Defines the conversions from FROM to the integer type TYPE, and then undefines FROM.

#if !IS_FLOAT(FROM)

static OVERLOAD source to_integral(source x, Rounding) { return x; }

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

static OVERLOAD floatn to_integral(source x, Rounding rounding) {
  return to_integral(CONVERT(floatn, x), rounding);
}

#else

/// Rounds to an integral value. For toward_zero it does nothing, because the caller's cast truncates.
static OVERLOAD source to_integral(source x, Rounding rounding) {
  return rounding == to_nearest_even ? rint(x)
         : rounding == upward        ? ceil(x)
         : rounding == downward      ? floor(x)
                                     : x;
}

static OVERLOAD gentype saturate(source x) {
  // Replace a NaN with zero. For an unsigned type the lower clamp should do that too, but on AArch64 it
  // compiles to a maximum instruction that does not remove a signalling NaN.
  x = x == x ? x : (FROM)0;
  x = x > (FROM)LOWEST(TYPE) ? x : (FROM)LOWEST(TYPE);
#if VALUE_BITS(TYPE) <= PRECISION(FROM)
  return CONVERT(gentype, x < (FROM)HIGHEST(TYPE) ? x : (FROM)HIGHEST(TYPE));
#else
  // FROM cannot represent HIGHEST(TYPE), which rounds up to the first out-of-range value.
  return CONVERT(igentype, x < (FROM)HIGHEST(TYPE)) ? CONVERT(gentype, x) : K(HIGHEST(TYPE));
#endif
}

#endif

#define DEFINE(suffix, rounding)                                                                 \
  OVERLOAD gentype NAME(suffix)(source x) { return CONVERT(gentype, to_integral(x, rounding)); } \
  OVERLOAD gentype NAME(_sat##suffix)(source x) { return saturate(to_integral(x, rounding)); }

DEFINE(, toward_zero)
DEFINE(_rte, to_nearest_even)
DEFINE(_rtz, toward_zero)
DEFINE(_rtp, upward)
DEFINE(_rtn, downward)

#undef DEFINE
#undef FROM
