// The inverse trigonometric functions. The parameter `half_turn` is 180 degrees in the result's unit: pi for
// asin and the like, and 1 for asinpi and the like.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "trig.h"

#define IN_RADIANS M_PI
#define IN_HALF_TURNS 1.0

INLINE sgentype radian(double half_turn) { return half_turn / M_PI; }
INLINE mask is_near_zero(gentype x) { return magnitude(x) <= K(0.5); }

/// Returns, in radians, asin |x| if |x| <= 1/2, and otherwise acos |x| / 2 = asin(sqrt((1 - |x|) / 2)).
INLINE gentype reduced_asin(gentype x) {
  const gentype far_square = mul_add(magnitude(x), K(-0.5), K(0.5));
  const gentype far_sine = square_root(far_square);
  const gentype square = is_near_zero(x) ? x * x : far_square;
  const gentype sine = is_near_zero(x) ? magnitude(x) : far_sine;
  return mul_add(POLYNOMIAL(square, asin_terms), square * sine, sine);
}

INLINE gentype arc_sine(gentype x, double half_turn) {
  const gentype angle = reduced_asin(x);
  const gentype far = mul_add(angle, -2 * radian(half_turn), K(half_turn / 2));
  return flip_sign(is_near_zero(x) ? angle * radian(half_turn) : far, sign_of(x));
}

INLINE gentype arc_cosine(gentype x, double half_turn) {
  const gentype angle = flip_sign(reduced_asin(x), sign_of(x));
  const gentype near = mul_add(angle, -radian(half_turn), K(half_turn / 2));
  const gentype far = mul_add(angle, 2 * radian(half_turn), x < K(0) ? (gentype)K(half_turn) : K(0));
  return is_near_zero(x) ? near : far;
}

/// Returns atan2(y, x) for a point in the first quadrant.
INLINE gentype first_quadrant_angle(gentype y, gentype x, double half_turn) {
  const mask steep = y > x;
  const gentype slope = (steep ? x : y) / (steep ? y : x);
  const gentype angle = ODD_POLYNOMIAL(slope, atan_terms) * radian(half_turn);
  // The low part of the constant pi/2. Without it, results near pi/2 have a third of an ulp more error.
  const sgentype rest = half_turn / 2 - K(half_turn / 2);
  return steep ? K(half_turn / 2) - (angle - rest) : angle;
}

INLINE gentype arc_tangent(gentype x, double half_turn) {
  return flip_sign(first_quadrant_angle(magnitude(x), K(1), half_turn), sign_of(x));
}

INLINE gentype angle_of_point(gentype y, gentype x, double half_turn) {
  // |x| == |y| includes 0/0 and inf/inf, for which the slope is a NaN.
  const gentype diagonal = x == K(0) ? K(0) : (gentype)K(half_turn / 4);
  const gentype general = first_quadrant_angle(magnitude(y), magnitude(x), half_turn);
  const gentype angle = magnitude(x) == magnitude(y) ? diagonal : general;
  return flip_sign(has_sign(x) ? K(half_turn) - angle : angle, sign_of(y));
}

OVERLOAD gentype asin(gentype x) { return arc_sine(x, IN_RADIANS); }
OVERLOAD gentype acos(gentype x) { return arc_cosine(x, IN_RADIANS); }
OVERLOAD gentype atan(gentype x) { return arc_tangent(x, IN_RADIANS); }
OVERLOAD gentype atan2(gentype y, gentype x) { return angle_of_point(y, x, IN_RADIANS); }

OVERLOAD gentype asinpi(gentype x) { return arc_sine(x, IN_HALF_TURNS); }
OVERLOAD gentype acospi(gentype x) { return arc_cosine(x, IN_HALF_TURNS); }
OVERLOAD gentype atanpi(gentype x) { return arc_tangent(x, IN_HALF_TURNS); }
OVERLOAD gentype atan2pi(gentype y, gentype x) { return angle_of_point(y, x, IN_HALF_TURNS); }
