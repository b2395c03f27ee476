// Defines the specification's generic type names (gentype and its relatives), for a source file that is
// compiled once for each TYPE and WIDTH.
#pragma once

#include "lanes.h"
#include "type_traits.h"

typedef TYPE sgentype;
typedef VECTOR(TYPE) gentype;
typedef VECTOR(SIGNED(TYPE)) igentype;
typedef VECTOR(UNSIGNED(TYPE)) ugentype;

/// The result type of comparing two gentypes.
#if WIDTH == 1
typedef int mask;
#else
typedef igentype mask;
#endif

/// Casts a constant to the element type. OpenCL C rejects arithmetic between a vector and a wider scalar.
#define K(value) ((sgentype)(value))
#define SIGN_BIT ((UNSIGNED(TYPE))1 << (BITS(TYPE) - 1))

static inline ugentype bits_of(gentype x) { return AS(ugentype, x); }
static inline gentype from_bits(ugentype bits) { return AS(gentype, bits); }

/// A minimum and a maximum that compile to one instruction each. They return `x` if either argument is a NaN.
static inline gentype at_most(gentype x, gentype limit) { return limit < x ? limit : x; }
static inline gentype at_least(gentype x, gentype limit) { return limit > x ? limit : x; }
