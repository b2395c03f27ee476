// Generates arithmetic on halves, floats and doubles, using only operations and built-ins that have exactly
// one correct result. Contraction is off. A NaN's sign and payload are unspecified, so kernels never observe
// them.
#include <cmath>

#include "evaluate/reals.h"
#include "scope.h"

namespace weft::generator {
namespace {

struct RealOperation {
  /// The operation in OpenCL C. {a}, {b} and {c} are the operands, {T} is their type, and {n} is its vector
  /// suffix.
  const char* pattern;
  double (*apply)(Type, double, double, double);
};

double truth(Type type, bool holds) { return !holds ? 0 : type.lanes == 1 ? 1 : -1; }
double positive_zero(double x) { return x == 0 ? 0 : x; }

double by_magnitude(bool larger, double a, double b) {
  if (std::fabs(a) < std::fabs(b)) return larger ? b : a;
  if (std::fabs(a) > std::fabs(b)) return larger ? a : b;
  return positive_zero(larger ? std::fmax(a, b) : std::fmin(a, b));
}

double next_after(Type type, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  if (a == b) return b;
  if (a == 0) return std::copysign(decode_real(type, 1), b);
  return decode_real(type, encode_real(type, a) + ((a < b) == (a > 0) ? 1 : -1));
}

double fraction_above_floor(Type type, double a) {
  if (std::isnan(a)) return a;
  if (a == 0 || std::isinf(a)) return std::copysign(0, a);
  return std::fmin(round_result(type, mpfr_sub, a, round_to_integral(a, MPFR_RNDD)), next_after(type, 1, 0));
}

double signed_fraction(double a) {
  return std::copysign(std::isinf(a) ? 0 : a - round_to_integral(a, MPFR_RNDZ), a);
}

double significand_of(double a) {
  return a == 0 || !std::isfinite(a) ? a : std::ldexp(a, -1 - std::ilogb(a));
}

#define GIVES(...)                                                                                        \
  []([[maybe_unused]] Type t, double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { \
    return __VA_ARGS__;                                                                                   \
  }

const std::vector<RealOperation> real_reductions = {
    {"({a} + {b})", GIVES(round_result(t, mpfr_add, a, b))},
    {"fmax({a}, {b})", GIVES(std::fmax(a, b))},
    {"fmin({a}, {b})", GIVES(std::fmin(a, b))},
    {"fmax({a}, fabs({b}))", GIVES(std::fmax(a, std::fabs(b)))},
    {"fma({b}, {b}, {a})", GIVES(round_fma(t, b, b, a))},
    {"({a} < {b} ? {b} : {a})", GIVES(a < b ? b : a)},
};

const std::vector<RealOperation> arithmetic = {
    {"({a} + {b})", GIVES(round_result(t, mpfr_add, a, b))},
    {"({a} - {b})", GIVES(round_result(t, mpfr_sub, a, b))},
    {"({a} * {b})", GIVES(round_result(t, mpfr_mul, a, b))},
    {"({a} / {b})", GIVES(round_result(t, mpfr_div, a, b))},
    {"({a} * {b} + {c})", GIVES(round_result(t, mpfr_add, round_result(t, mpfr_mul, a, b), c))},
    {"(-{a})", GIVES(-a)},
};

const std::vector<RealOperation> real_built_ins = {
    {"fma({a}, {b}, {c})", GIVES(round_fma(t, a, b, c))},
    {"sqrt({a})", GIVES(round_sqrt(t, a))},
    {"sqrt(fabs({a}))", GIVES(round_sqrt(t, std::fabs(a)))},
    {"floor({a})", GIVES(round_to_integral(a, MPFR_RNDD))},
    {"ceil({a})", GIVES(round_to_integral(a, MPFR_RNDU))},
    {"trunc({a})", GIVES(round_to_integral(a, MPFR_RNDZ))},
    {"rint({a})", GIVES(round_to_integral(a, MPFR_RNDN))},
    {"round({a})", GIVES(std::round(a))},
    {"(fmin({a}, {b}) + ({T})0)", GIVES(positive_zero(std::fmin(a, b)))},
    {"(fmax({a}, {b}) + ({T})0)", GIVES(positive_zero(std::fmax(a, b)))},
    {"(minmag({a}, {b}) + ({T})0)", GIVES(positive_zero(by_magnitude(false, a, b)))},
    {"(maxmag({a}, {b}) + ({T})0)", GIVES(positive_zero(by_magnitude(true, a, b)))},
    {"clamp({a}, ({T})-2, ({T})100)", GIVES(std::fmin(std::fmax(a, -2), 100))},
    {"fdim({a}, {b})", GIVES(round_result(t, mpfr_dim, a, b))},
    {"fmod({a}, {b})", GIVES(round_result(t, mpfr_fmod, a, b))},
    {"remainder({a}, {b})", GIVES(round_result(t, mpfr_remainder, a, b))},
    {"copysign({a}, fmax({b}, ({T})-1))", GIVES(std::copysign(a, std::fmax(b, -1)))},
    {"nextafter({a}, {b})", GIVES(next_after(t, a, b))},
    {"step({a}, {b})", GIVES(b < a ? 0 : 1)},
    {"sign({a})", GIVES(std::isnan(a) ? 0
                        : a == 0      ? a
                                      : std::copysign(1, a))},
    {"ldexp({a}, convert_int{n}_sat({b}))",
     GIVES(round_ldexp(t, a, std::clamp<int64_t>(saturate_real(int_type, std::trunc(b)), -5000, 5000)))},
    {"remquo({a}, {b}, (private int{n}[]){{(int{n})argument1}})",
     GIVES(round_result(t, mpfr_remainder, a, b))},
    {"convert_{T}(ilogb(clamp(fabs({a}), ({T})0x1p-14f, ({T})0x1p15f)))",
     GIVES(std::ilogb(std::fmin(std::fmax(std::fabs(a), 0x1p-14), 0x1p15)))},
    {"logb({a})", GIVES(std::logb(a))},
    {"fract({a}, (private {T}[]){{({T})argument1}})", GIVES(fraction_above_floor(t, a))},
    {"modf({a}, (private {T}[]){{({T})argument1}})", GIVES(signed_fraction(a))},
    {"frexp({a}, (private int{n}[]){{(int{n})argument1}})", GIVES(significand_of(a))},
    {"convert_{T}({a} < {b})", GIVES(truth(t, a < b))},
    {"convert_{T}({a} >= {b})", GIVES(truth(t, a >= b))},
    {"convert_{T}({a} != {b})", GIVES(truth(t, a != b))},
    {"convert_{T}(islessgreater({a}, {b}))", GIVES(truth(t, a<b || a> b))},
    {"convert_{T}(isequal({a}, {b}) | isgreater({b}, {c}))", GIVES(truth(t, a == b || b > c))},
    {"convert_{T}(isordered({a}, {b}))", GIVES(truth(t, !std::isunordered(a, b)))},
    {"convert_{T}(isunordered({a}, {b}))", GIVES(truth(t, std::isunordered(a, b)))},
    {"convert_{T}(isnan({a}) | isinf({b}))", GIVES(truth(t, std::isnan(a) || std::isinf(b)))},
    {"convert_{T}(isfinite({a}))", GIVES(truth(t, std::isfinite(a)))},
    {"convert_{T}(isnormal({a}))",
     GIVES(truth(t, std::isfinite(a) && a != 0 && !is_denormal(t, encode_real(t, a))))},
    {"convert_{T}(signbit(fmax({a}, ({T})-1)))", GIVES(truth(t, std::signbit(std::fmax(a, -1))))},
};

const RealOperation adding_zero{"({a} + ({T})0)", GIVES(positive_zero(a))};
const RealOperation replacing_nan{"fmax({a}, ({T})-INFINITY)", GIVES(std::isnan(a) ? -INFINITY : a)};
const RealOperation eighth{"({a} * ({T})0.125f)", GIVES(round_ldexp(t, a, -3))};

#undef GIVES

Expression apply_real(const RealOperation& operation, const Expression& a, const Expression& b,
                      const Expression& c) {
  const Type type = a.type;
  std::string text = format(fmt::runtime(operation.pattern), fmt::arg("a", a.text), fmt::arg("b", b.text),
                            fmt::arg("c", c.text), fmt::arg("T", type.name()), fmt::arg("n", type.suffix()));
  return {
      type, std::move(text),
      [type, function = operation.apply, operands = operands_in(operation.pattern, a, b, c)](WorkItem& item) {
        const auto [x, y, z] = operands(item);
        Value result{};
        for (int i = 0; i < type.lanes; ++i) {
          result[i] = encode_real(type, function(type, decode_real(type, x[i]), decode_real(type, y[i]),
                                                 decode_real(type, z[i])));
        }
        for (const Value& value : {x, y, z, result}) note_denormals(item, type, value);
        return result;
      }};
}

Expression apply_real(const RealOperation& operation, const Expression& a) {
  return apply_real(operation, a, a, a);
}

struct Rounding {
  const char* suffix;
  mpfr_rnd_t mode;
};

Rounding any_rounding(Random& random, mpfr_rnd_t by_default) {
  if (random.percent(60)) return {"", by_default};
  return random.pick<Rounding>(
      {{"_rte", MPFR_RNDN}, {"_rtz", MPFR_RNDZ}, {"_rtp", MPFR_RNDU}, {"_rtn", MPFR_RNDD}});
}

Expression to_real(const Expression& value, Type type, Rounding rounding) {
  const Type from = value.type;
  return by_lane(
      type, format("convert_{}{}({})", type.name(), rounding.suffix, value.text), value, [=](int64_t x) {
        return encode_real(type, from.is_float ? round_real(type, decode_real(from, x), rounding.mode)
                                               : round_integer(type, from, x, rounding.mode));
      });
}

/// Converts an integer to a multiple of 1/8. The integer is narrowed first, so that the conversion and the
/// scaling are exact.
Expression in_eighths(const Expression& value, Type type) {
  const Type narrow{type.bits == 16 ? 8 : 16, true, type.lanes};
  const Expression whole =
      by_lane(narrow, format("convert_{}({})", narrow.name(), value.text), value, std::identity());
  return apply_real(eighth, to_real(whole, type, {"", MPFR_RNDN}));
}

/// Reinterprets an integer as a floating-point value. Clearing the exponent's top bit rules out infinities
/// and NaNs.
Expression from_bits(Random& random, const Expression& value, Type type) {
  const Expression bits = convert(random, value, type.with_sign(false));
  const uint64_t mask = bits.type.wrap(~(uint64_t{1} << (type.bits - 2)));
  return by_lane(type,
                 format("as_{}(({})({} & ({}){:#x}UL))", type.name(), bits.type.name(), bits.text,
                        bits.type.element().name(), mask),
                 bits, [=](int64_t x) { return x & mask; });
}

}  // namespace

void note_denormals(WorkItem& item, Type type, const Value& value) {
  for (int lane = 0; lane < type.lanes && type.is_float && type.bits == 32; ++lane)
    item.saw_float_denormal |= is_denormal(type, value[lane]);
}

Expression convert_real(Random& random, const Expression& value, Type type) {
  const Type from = value.type;
  if (!from.is_float && random.percent(65))
    return random.percent(80) ? in_eighths(value, type) : from_bits(random, value, type);
  if (type.is_float) return to_real(value, type, any_rounding(random, MPFR_RNDN));
  if (random.percent(50)) return convert(random, canonical_bits(value), type);
  const Rounding rounding = any_rounding(random, MPFR_RNDZ);
  return by_lane(
      type, format("convert_{}_sat{}({})", type.name(), rounding.suffix, value.text), value,
      [=](int64_t x) { return saturate_real(type, round_to_integral(decode_real(from, x), rounding.mode)); });
}

Expression canonical_bits(const Expression& value) {
  const Type type = value.type.with_sign(false);
  const Expression number = apply_real(replacing_nan, value);
  return {type, format("as_{}({})", type.name(), number.text), number.evaluate};
}

Expression without_negative_zero(const Expression& value) { return apply_real(adding_zero, value); }

Expression any_real_operation(Random& random, const Expression& a, const Expression& b, const Expression& c) {
  return apply_real(random.pick(random.percent(50) ? arithmetic : real_built_ins), a, b, c);
}

Expression accumulate_real(Random& random, const Expression& total, const Expression& value) {
  return apply_real(random.pick(real_reductions), total, value, value);
}

// Rounds to an integer by adding and subtracting a large constant. -cl-fast-relaxed-math would cancel the
// two, but must not here, because the sum passes through volatile memory.
void write_volatile_rounding(const Scope& scope) {
  Random& random = scope.random();
  const int bits = random.pick({32, 32, scope.features().widest_float});
  const Type type = Type::floating(bits).with_lanes(random.pick({1, 1, 1, 2, 4}));
  const Expression value = in_eighths(any_value(scope, int_type.with_lanes(type.lanes), 1), type);
  const char* large = bits == 32 ? "0x1.8p23f" : "0x1.8p52";
  const std::string name = scope.new_variable("rounded", type).name;
  std::string place = name;
  if (random.percent(50)) {
    scope.line(format("volatile {} {};", type.name(), name));
  } else {
    const Variable index = scope.new_variable("x", int_type);
    assign(scope, index, index_between(scope, 0, 2, random.percent(50)), true);
    scope.line(format("{} {}[3];", type.name(), name));
    place = format("((volatile private {}*){})[{}]", type.name(), name, index.name);
  }
  scope.line(format("{} = {} + {};", place, value.text, large));
  const Type result = int_type.with_lanes(type.lanes);
  add_to_hash(
      scope,
      by_lane(result, format("convert_{}({} - {})", result.name(), place, large), value, [=](int64_t x) {
        return saturate_real(result, round_to_integral(decode_real(type, x), MPFR_RNDN));
      }));
}

void write_half_round_trip(const Scope& scope) {
  Random& random = scope.random();
  const SharedArray& shared = any_shared(scope);
  if (shared.rule != SharedArray::owned || shared.pointer.element.bits < 16) return write_store(scope);
  const Place place = own_cell(scope, shared);
  const Type half = Type::floating(16).with_lanes(place.lanes);
  const Type type =
      Type::floating(random.pick({32, 32, scope.features().widest_float})).with_lanes(place.lanes);
  const Expression value = apply_real(replacing_nan, any_value(scope, type, 1));
  const Rounding rounding = any_rounding(random, MPFR_RNDN);
  const Variable pointer = scope.new_variable("halves", half);
  scope.line(format("{0} half* {1} = ({0} half*)({2} + {3} * {4}); vstore_half{5}{6}({7}, 0, {1});",
                    place.pointer.space, pointer.name, place.pointer.name, place.cell.text, place.lanes,
                    half.suffix(), rounding.suffix, value.text),
             [=, rounded = to_real(value, half, rounding)](WorkItem& item) {
               item.variables[pointer.slot] = rounded.evaluate(item);
               item.store(place.address(item), half, item.variables[pointer.slot]);
             });
  Expression loaded = to_real(pointer.read(), Type::floating(32).with_lanes(place.lanes), rounding);
  loaded.text = format("vload_half{}(0, {})", half.suffix(), pointer.name);
  add_to_hash(scope, loaded);
}

}  // namespace weft::generator
