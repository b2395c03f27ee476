// Generates arithmetic on every integer type. Operations that could overflow are done in an unsigned type.
#include <bit>

#include "scope.h"

namespace weft::generator {
namespace {

using Lanewise = uint64_t (*)(Type, int64_t, int64_t, int64_t);

struct Operation {
  /// The operation in OpenCL C. {a}, {b} and {c} are the operands, {T} is their type, {E} its element type,
  /// {n} its vector suffix and {last} the index of its top bit. {to_T} converts to {T}, and {to_U} to an
  /// unsigned type that is not promoted to int.
  const char* pattern;
  Lanewise apply;
  int max_bits = 64;
  int min_bits = 8;
};

uint64_t bits_of(Type type, int64_t x) { return type.with_sign(false).wrap(x); }
int shift_count(Type type, int64_t x) { return x & (type.bits - 1); }
int64_t saturate(Type type, int64_t x) { return std::clamp(x, type.lowest(), type.highest()); }
/// Turns `x` into a safe divisor, which is neither 0 nor -1.
int64_t divisor(Type type, int64_t x) { return type.wrap((x & ~2) | 1); }

/// Returns the low 24 bits of `x`, sign-extended if the type is signed.
int64_t low_24(Type type, int64_t x) { return Type{24, type.is_signed}.wrap(x); }
int64_t larger(Type type, int64_t a, int64_t b) { return type.less(a, b) ? b : a; }
int64_t smaller(Type type, int64_t a, int64_t b) { return type.less(a, b) ? a : b; }
uint64_t halved(Type type, int64_t x) { return type.is_signed ? x >> 1 : bits_of(type, x) >> 1; }

int64_t add_saturated(Type type, int64_t a, int64_t b) {
  const int64_t sum = type.wrap(bits_of(type, a) + b);
  const bool falls = type.less(b, 0);
  return type.less(sum, a) == falls ? sum : falls ? type.lowest() : type.highest();
}

int64_t subtract_saturated(Type type, int64_t a, int64_t b) {
  const int64_t difference = type.wrap(bits_of(type, a) - b);
  const bool rises = type.less(b, 0);
  return type.less(a, difference) == rises ? difference : rises ? type.highest() : type.lowest();
}

uint64_t high_product(Type type, uint64_t a, uint64_t b) {
  if (type.bits < 64) return a * b >> type.bits;
  const uint64_t low = UINT32_MAX;
  const uint64_t middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  const uint64_t high =
      (a >> 32) * (b >> 32) + (middle >> 32) + (((a & low) * (b >> 32) + (middle & low)) >> 32);
  return high - (type.less(a, 0) ? b : 0) - (type.less(b, 0) ? a : 0);
}

uint64_t reversed(Type type, uint64_t x) {
  uint64_t result = 0;
  for (int bit = 0; bit < type.bits; ++bit) result = result << 1 | (x >> bit & 1);
  return result;
}

/// The number of entries at the start of `operations` that are typical reduction steps.
constexpr int reduction_count = 6;

#define DOES(...)                                                    \
  []([[maybe_unused]] Type t, int64_t a, [[maybe_unused]] int64_t b, \
     [[maybe_unused]] int64_t c) -> uint64_t { return __VA_ARGS__; }

const std::vector<Operation> operations = {
    {"{to_T}({to_U}({a}) + {to_U}({b}))", DOES(bits_of(t, a) + b)},
    {"{to_T}({to_U}({a}) * 33u + {to_U}({b}))", DOES(bits_of(t, a) * 33 + b), 64, 32},
    {"{to_T}({to_U}({a}) + {to_U}({b}))", DOES(bits_of(t, a) + b)},
    {"{to_T}({a} ^ {b})", DOES(a ^ b)},
    {"min({a}, {b})", DOES(smaller(t, a, b))},
    {"max({a}, {b})", DOES(larger(t, a, b))},
    {"{to_T}({to_U}({a}) - {to_U}({b}))", DOES(bits_of(t, a) - b)},
    {"{to_T}({to_U}({a}) * {to_U}({b}))", DOES(bits_of(t, a) * b)},
    {"{to_T}(({a} >> 1) - ({b} >> 2))",
     DOES(t.is_signed ? (a >> 1) - (b >> 2) : (bits_of(t, a) >> 1) - (bits_of(t, b) >> 2))},
    {"{to_T}({a} ^ ~{b})", DOES(a ^ ~b)},
    {"{to_T}({a} & {b})", DOES(a & b)},
    {"{to_T}({a} | {b})", DOES(a | b)},
    {"{to_T}({to_U}({a}) << ({b} & ({E}){last}))", DOES(bits_of(t, a) << shift_count(t, b))},
    {"{to_T}({a} >> ({b} & ({E}){last}))",
     DOES(t.is_signed ? a >> shift_count(t, b) : bits_of(t, a) >> shift_count(t, b))},
    {"{to_T}({a} / (({b} & ({E})~2L) | ({E})1))",
     DOES(t.is_signed ? a / divisor(t, b) : bits_of(t, a) / divisor(t, b))},
    {"{to_T}({a} % (({b} & ({E})~2L) | ({E})1))",
     DOES(t.is_signed ? a % divisor(t, b) : bits_of(t, a) % divisor(t, b))},
    {"{to_T}({a} < {b})", DOES(t.less(a, b) ? (t.lanes == 1 ? 1 : -1) : 0)},
    {"clamp({a}, {to_T}({b} & ({E})15), {to_T}({c} & ({E})127 | ({E})16))",
     DOES(smaller(t, larger(t, a, b & 15), (c & 127) | 16))},
    {"select({a}, {b}, {c})", DOES((t.lanes == 1 ? c != 0 : (c >> (t.bits - 1) & 1) != 0) ? b : a)},
    {"bitselect({a}, {b}, {c})", DOES((a & ~c) | (b & c))},
    {"{to_T}(abs({a}))", DOES(t.less(a, 0) ? -bits_of(t, a) : a)},
    {"{to_T}(abs_diff({a}, {b}))", DOES(t.less(a, b) ? bits_of(t, b) - a : bits_of(t, a) - b)},
    {"rotate({a}, {b})",
     DOES(bits_of(t, a) << shift_count(t, b) | bits_of(t, a) >> shift_count(t, -bits_of(t, b)))},
    {"add_sat({a}, {b})", DOES(add_saturated(t, a, b))},
    {"sub_sat({a}, {b})", DOES(subtract_saturated(t, a, b))},
    {"mad_sat({a}, {b}, {c})",
     DOES(t.is_signed ? saturate(t, a* b + c) : smaller(ulong_type, bits_of(t, a) * b + c, t.highest())), 32},
    {"hadd({a}, {b})", DOES(halved(t, a) + halved(t, b) + (a & b & 1))},
    {"rhadd({a}, {b})", DOES(halved(t, a) + halved(t, b) + ((a | b) & 1))},
    {"mul24({to_T}({to_U}({a}) << 8) >> 8, {b} & 127)", DOES(low_24(t, a) * (b & 127)), 32, 32},
    {"mad24({a} >> 20, {b} >> 16, {c} >> 2)", DOES((a >> 20) * (b >> 16) + (c >> 2)), 32, 32},
    {"{to_T}(upsample(convert_short{n}({a}), convert_ushort{n}({b})))",
     DOES((a & 0xffff) << 16 | (b & 0xffff)), 32, 32},
    {"mad_hi({a}, {b}, {to_T}({c} >> 2 & ({E})63))", DOES(high_product(t, a, b) + (c >> 2 & 63))},
    {"mul_hi({a}, {b})", DOES(high_product(t, a, b))},
    {"{to_T}(clz({a}) ^ {b})", DOES((std::countl_zero(bits_of(t, a)) - 64 + t.bits) ^ b)},
    {"{to_T}(popcount({a}) ^ {b})", DOES(std::popcount(bits_of(t, a)) ^ b)},
    // These two go through floating point, where every step is exact.
    {"convert_{T}(convert_int{n}(convert_float{n}({a}) * 0.5f - convert_float{n}({b})))",
     DOES((a - 2 * b) / 2), 16},
    {"convert_{T}(convert_long{n}(convert_double{n}({a}) * 3.0 + convert_double{n}({b})))", DOES(3 * a + b),
     32},
};

const std::vector<Operation> newer_operations = {
    {"ctz({a})", DOES(std::min(std::countr_zero(bits_of(t, a)), t.bits))},
    {"bit_reverse({a})", DOES(reversed(t, a))},
    {"bitfield_insert({a}, {b}, 2, 5)", DOES((a & ~0x7c) | (b & 31) << 2)},
    {"{to_T}(bitfield_extract_signed({a}, 3, 4))", DOES(Type{4}.wrap(a >> 3))},
    {"{to_T}(bitfield_extract_unsigned({a}, 1, 7))", DOES(a >> 1 & 127)},
};

#undef DOES

Expression apply(const Scope& scope, const Operation& drawn, const Expression& a, const Expression& b,
                 const Expression& c) {
  const Type type = a.type;
  const bool has_types = scope.features().audience.doubles ||
                         std::string_view(drawn.pattern).find("double") == std::string_view::npos;
  const Operation& operation =
      has_types && type.bits >= drawn.min_bits && type.bits <= drawn.max_bits ? drawn : operations.front();
  const Type unpromoted{type.lanes == 1 ? std::max(type.bits, 32) : type.bits, false, type.lanes};
  std::string text = format(
      fmt::runtime(operation.pattern), fmt::arg("a", a.text), fmt::arg("b", b.text), fmt::arg("c", c.text),
      fmt::arg("T", type.name()), fmt::arg("E", type.element().name()), fmt::arg("to_T", converter(type)),
      fmt::arg("to_U", converter(unpromoted)), fmt::arg("last", type.bits - 1), fmt::arg("n", type.suffix()));
  return {
      type, std::move(text),
      [type, function = operation.apply, operands = operands_in(operation.pattern, a, b, c)](WorkItem& item) {
        auto [x, y, z] = operands(item);
        for (int lane = 0; lane < type.lanes; ++lane)
          x[lane] = type.wrap(function(type, x[lane], y[lane], z[lane]));
        return x;
      }};
}

}  // namespace

Expression any_integer_operation(const Scope& scope, const Expression& a, const Expression& b,
                                 const Expression& c) {
  const bool is_newer = scope.features().newer_extensions && scope.random().percent(10);
  return apply(scope, scope.random().pick(is_newer ? newer_operations : operations), a, b, c);
}

Expression accumulate_integer(const Scope& scope, const Expression& total, const Expression& value) {
  if (scope.random().percent(20)) return any_integer_operation(scope, total, value, value);
  return apply(scope, operations[scope.random().between(0, reduction_count - 1)], total, value, value);
}

}  // namespace weft::generator
