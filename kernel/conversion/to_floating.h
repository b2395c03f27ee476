// The conversions from FROM to the floating-point type TYPE. Undefines FROM.
//
// The processor rounds to the nearest value. The other modes then move to its neighbour where they must.

#if IS_FLOAT(FROM) ? BITS(FROM) <= BITS(TYPE) : VALUE_BITS(FROM) <= PRECISION(TYPE)

static OVERLOAD gentype rounded(source x, Rounding) { return CONVERT(gentype, x); }

#elif BITS(TYPE) == 16 && !IS_FLOAT(FROM)

// An integer that a float cannot hold is far beyond the range of half.
static OVERLOAD gentype rounded(source x, Rounding rounding) { return rounded(CONVERT(floatn, x), rounding); }

#elif BITS(TYPE) == 16 && BITS(FROM) == 64

// Few processors do this in one step. A float whose last bit records any loss rounds as the double would.
static OVERLOAD gentype rounded(source x, Rounding rounding) {
  const floatn truncated = PASTE3(convert_, VECTOR(float), _rtz)(x);
  const intn inexact = CONVERT(intn, CONVERT(source, truncated) != x) & 1;
  return rounded(AS(floatn, AS(intn, truncated) | inexact), rounding);
}

#elif IS_FLOAT(FROM)

static OVERLOAD gentype rounded(source x, Rounding rounding) {
  const gentype nearest = CONVERT(gentype, x);
  const source exact = __builtin_elementwise_abs(x),
               got = __builtin_elementwise_abs(CONVERT(source, nearest));
  // As integers, they differ even where a comparison would flush a denormal.
  typedef VECTOR(SIGNED(FROM)) bits;
  const igentype shrank = CONVERT(igentype, (AS(bits, got) < AS(bits, exact)) & (x == x));
  return redirect(nearest, CONVERT(igentype, got > exact), shrank, rounding);
}

#else

static OVERLOAD gentype rounded(source x, Rounding rounding) {
  typedef VECTOR(UNSIGNED(FROM)) natural;
  const gentype nearest = CONVERT(gentype, x), size = __builtin_elementwise_abs(nearest);
  const igentype fits = size < K((UNSIGNED(FROM)) - 1);
  const natural exact = x < (FROM)0 ? -AS(natural, x) : AS(natural, x);
  const natural got = CONVERT(natural, fits ? size : K(0));
  return redirect(nearest, CONVERT(igentype, got > exact) | !fits, CONVERT(igentype, got < exact) & fits,
                  rounding);
}

#endif

OVERLOAD gentype NAME()(source x) { return rounded(x, to_nearest_even); }
OVERLOAD gentype NAME(_rte)(source x) { return rounded(x, to_nearest_even); }
OVERLOAD gentype NAME(_rtz)(source x) { return rounded(x, toward_zero); }
OVERLOAD gentype NAME(_rtp)(source x) { return rounded(x, upward); }
OVERLOAD gentype NAME(_rtn)(source x) { return rounded(x, downward); }

#undef FROM
