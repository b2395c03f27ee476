// The specification's generic type names, in a file that is compiled for each TYPE and WIDTH.
#pragma once

#include "lanes.h"
#include "type_traits.h"

typedef TYPE sgentype;
typedef VECTOR(TYPE) gentype;
typedef VECTOR(SIGNED(TYPE)) igentype;
typedef VECTOR(UNSIGNED(TYPE)) ugentype;

/// The type of a comparison of two gentypes.
#if WIDTH == 1
typedef int mask;
#else
typedef igentype mask;
#endif

/// A constant of the scalar type. Vector arithmetic refuses a scalar of a wider type than its lanes.
#define K(value) ((sgentype)(value))
#define SIGN_BIT ((UNSIGNED(TYPE))1 << (BITS(TYPE) - 1))

static inline ugentype bits_of(gentype x) { return AS(ugentype, x); }
static inline gentype from_bits(ugentype bits) { return AS(gentype, bits); }

/// One instruction each. If either argument is a NaN, the result is `x`.
static inline gentype at_most(gentype x, gentype limit) { return limit < x ? limit : x; }
static inline gentype at_least(gentype x, gentype limit) { return limit > x ? limit : x; }
