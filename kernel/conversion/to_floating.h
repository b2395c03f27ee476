// Defines the conversions from FROM to the floating-point type TYPE, and then undefines FROM.
//
// Hardware conversions round to nearest. The other rounding modes correct that result by one ulp if needed.

#if IS_FLOAT(FROM) ? BITS(FROM) <= BITS(TYPE) : VALUE_BITS(FROM) <= PRECISION(TYPE)

static OVERLOAD gentype rounded(source x, Rounding) { return CONVERT(gentype, x); }

#elif BITS(TYPE) == 16 && !IS_FLOAT(FROM)

// Going through float is safe: any integer that float would round is far beyond the range of half.
static OVERLOAD gentype rounded(source x, Rounding rounding) { return rounded(CONVERT(floatn, x), rounding); }

#elif BITS(TYPE) == 16 && BITS(FROM) == 64

// Few processors convert double to half directly. Rounding to odd in float (truncating, and setting the last
// bit if that was inexact) avoids a double-rounding error.
static OVERLOAD gentype rounded(source x, Rounding rounding) {
  const floatn truncated = PASTE3(convert_, VECTOR(float), _rtz)(x);
  const intn inexact = CONVERT(intn, CONVERT(source, truncated) != x) & 1;
  return rounded(AS(floatn, AS(intn, truncated) | inexact), rounding);
}

#elif IS_FLOAT(FROM)

static OVERLOAD gentype rounded(source x, Rounding rounding) {
  const gentype nearest = CONVERT(gentype, x);
  const source exact = __builtin_elementwise_abs(x);
  source got = __builtin_elementwise_abs(CONVERT(source, nearest));
#if BITS(TYPE) == 32
  // A GPU may narrow to a subnormal, and yet widen that to zero.
  const intn steps = AS(intn, nearest) & INT_MAX;
  got = CONVERT(VECTOR(long), steps < 0x800000) ? CONVERT(source, steps) * 0x1p-149 : got;
#endif
  // Compare the bit patterns, because a floating-point comparison may flush subnormals to zero.
  typedef VECTOR(SIGNED(FROM)) bits;
  const igentype shrank = CONVERT(igentype, (AS(bits, got) < AS(bits, exact)) & (x == x));
  return apply_rounding_mode(nearest, CONVERT(igentype, got > exact), shrank, rounding);
}

#else

static OVERLOAD gentype rounded(source x, Rounding rounding) {
  typedef VECTOR(UNSIGNED(FROM)) unsigned_source;
  const gentype nearest = CONVERT(gentype, x), abs_nearest = __builtin_elementwise_abs(nearest);
  const igentype fits = abs_nearest < K((UNSIGNED(FROM)) - 1);
  const unsigned_source exact = x < (FROM)0 ? -AS(unsigned_source, x) : AS(unsigned_source, x);
  const unsigned_source got = CONVERT(unsigned_source, fits ? abs_nearest : K(0));
  return apply_rounding_mode(nearest, CONVERT(igentype, got > exact) | !fits,
                             CONVERT(igentype, got < exact) & fits, rounding);
}

#endif

OVERLOAD gentype NAME()(source x) { return rounded(x, to_nearest_even); }
OVERLOAD gentype NAME(_rte)(source x) { return rounded(x, to_nearest_even); }
OVERLOAD gentype NAME(_rtz)(source x) { return rounded(x, toward_zero); }
OVERLOAD gentype NAME(_rtp)(source x) { return rounded(x, upward); }
OVERLOAD gentype NAME(_rtn)(source x) { return rounded(x, downward); }

#undef FROM
