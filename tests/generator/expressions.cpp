// Values of every type, and arithmetic on integers. Whatever could overflow is written in an unsigned type.
#include <algorithm>
#include <bit>

#include "reals.h"
#include "scope.h"

namespace weft::generator {
namespace {

using Lanewise = uint64_t (*)(Type, int64_t, int64_t, int64_t);

struct Operation {
  /// {a}, {b} and {c} are the operands, {T} and {E} their type and its element, and {n} its lanes. {to_T}
  /// converts to it, and {to_U} to an unsigned type that is not promoted to int. {last} numbers its top bit.
  const char* pattern;
  Lanewise apply;
  int most_bits = 64;
  int least_bits = 8;
};

uint64_t bits_of(Type type, int64_t x) { return type.with_sign(false).wrap(x); }
int shift_count(Type type, int64_t x) { return x & (type.bits - 1); }
int64_t saturate(Type type, int64_t x) { return std::clamp(x, type.lowest(), type.highest()); }
/// Neither 0 nor -1.
int64_t divisor(Type type, int64_t x) { return type.wrap((x & ~2) | 1); }

/// The low 24 bits, extended as the type would be.
int64_t low_24(Type type, int64_t x) { return Type{24, type.is_signed}.wrap(x); }
int64_t larger(Type type, int64_t a, int64_t b) { return type.less(a, b) ? b : a; }
int64_t smaller(Type type, int64_t a, int64_t b) { return type.less(a, b) ? a : b; }
uint64_t halved(Type type, int64_t x) { return type.is_signed ? x >> 1 : bits_of(type, x) >> 1; }

/// The first so many operations are those of usual reductions.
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
    {"bitselect({a}, {b}, {c})", DOES((a & ~c) | (b & c))},
    {"{to_T}(abs({a}))", DOES(t.less(a, 0) ? -bits_of(t, a) : a)},
    {"{to_T}(abs_diff({a}, {b}))", DOES(t.less(a, b) ? bits_of(t, b) - a : bits_of(t, a) - b)},
    {"rotate({a}, {b})",
     DOES(bits_of(t, a) << shift_count(t, b) | bits_of(t, a) >> shift_count(t, -bits_of(t, b)))},
    {"add_sat({a}, {b})", DOES(saturate(t, a + b)), 32},
    {"sub_sat({a}, {b})", DOES(saturate(t, a - b)), 32},
    {"mad_sat({a}, {b}, {c})", DOES(saturate(t, a* b + c)), 16},
    {"hadd({a}, {b})", DOES(halved(t, a) + halved(t, b) + (a & b & 1))},
    {"rhadd({a}, {b})", DOES(halved(t, a) + halved(t, b) + ((a | b) & 1))},
    {"mul24({to_T}({to_U}({a}) << 8) >> 8, {b} & 127)", DOES(low_24(t, a) * (b & 127)), 32, 32},
    {"mad24({a} >> 20, {b} >> 16, {c} >> 2)", DOES((a >> 20) * (b >> 16) + (c >> 2)), 32, 32},
    {"{to_T}(upsample(convert_short{n}({a}), convert_ushort{n}({b})))",
     DOES((a & 0xffff) << 16 | (b & 0xffff)), 32, 32},
    {"mad_hi({a}, {b}, {to_T}({c} >> 2 & ({E})63))",
     DOES((static_cast<uint64_t>(a) * b >> t.bits) + (c >> 2 & 63)), 32},
    {"mul_hi({a}, {b})", DOES(static_cast<uint64_t>(a) * b >> t.bits), 32},
    {"{to_T}(clz({a}) ^ {b})", DOES((std::countl_zero(bits_of(t, a)) - 64 + t.bits) ^ b)},
    {"{to_T}(popcount({a}) ^ {b})", DOES(std::popcount(bits_of(t, a)) ^ b)},
    // Exact in floating point.
    {"convert_{T}(convert_int{n}(convert_float{n}({a}) * 0.5f - convert_float{n}({b})))",
     DOES((a - 2 * b) / 2), 16},
    {"convert_{T}(convert_long{n}(convert_double{n}({a}) * 3.0 + convert_double{n}({b})))", DOES(3 * a + b),
     32},
};

#undef DOES

std::string converter(Type type) {
  return format(fmt::runtime(type.lanes == 1 ? "({})" : "convert_{}"), type.name());
}

Expression apply(const Operation& drawn, const Expression& a, const Expression& b, const Expression& c) {
  const Type type = a.type;
  const Operation& operation =
      type.bits >= drawn.least_bits && type.bits <= drawn.most_bits ? drawn : operations.front();
  const Type unpromoted{type.lanes == 1 ? std::max(type.bits, 32) : type.bits, false, type.lanes};
  std::string text = format(
      fmt::runtime(operation.pattern), fmt::arg("a", a.text), fmt::arg("b", b.text), fmt::arg("c", c.text),
      fmt::arg("T", type.name()), fmt::arg("E", type.element().name()), fmt::arg("to_T", converter(type)),
      fmt::arg("to_U", converter(unpromoted)), fmt::arg("last", type.bits - 1), fmt::arg("n", type.suffix()));
  return {type, std::move(text),
          [type, function = operation.apply, operands = operands_in(operation.pattern, a, b, c)](Item& item) {
            auto [x, y, z] = operands(item);
            for (int lane = 0; lane < type.lanes; ++lane)
              x[lane] = type.wrap(function(type, x[lane], y[lane], z[lane]));
            return x;
          }};
}

Expression change_lanes(Random& random, const Expression& value, int lanes) {
  if (value.type.lanes == lanes) return value;
  const Type type = value.type.with_lanes(lanes);
  std::vector<int> sources(lanes);
  std::string text = format("({}).s", value.text);
  for (int& source : sources) text += std::to_string(source = random.between(0, value.type.lanes - 1));
  if (value.type.lanes == 1) text = format("(({})({}))", type.name(), value.text);
  return {type, text, [=](Item& item) {
            const Value from = value.evaluate(item);
            Value result{};
            for (int lane = 0; lane < lanes; ++lane) result[lane] = from[sources[lane]];
            return result;
          }};
}

Expression change_element(Random& random, const Expression& value, Type type) {
  if (value.type == type) return value;
  if (value.type.is_float || type.is_float) return convert_real(random, value, type);
  if (random.percent(93))
    return by_lane(type, format("{}({})", converter(type), value.text), value, [](int64_t x) { return x; });
  const bool from_signed = value.type.is_signed;
  return by_lane(type, format("convert_{}_sat({})", type.name(), value.text), value, [=](int64_t x) {
    if (from_signed && x < 0) return std::max(x, type.lowest());
    return ulong_type.less(type.highest(), x) ? type.highest() : x;
  });
}

Expression shuffled(const Scope& scope, const Expression& a, const Expression& b) {
  const int lanes = a.type.lanes;
  const Expression mask = any_value(scope, a.type.with_sign(false), 0);
  return {a.type, format("shuffle2({}, {}, {})", a.text, b.text, mask.text), [=](Item& item) {
            const std::array from{a.evaluate(item), b.evaluate(item)};
            Value result = mask.evaluate(item);
            for (int64_t& lane : result) lane = from[(lane & lanes) != 0 ? 1 : 0][lane & (lanes - 1)];
            return result;
          }};
}

Expression reinterpreted(const Scope& scope, Type type, int depth) {
  Type source = any_scalar_type(scope.random());
  source.lanes = type.bits * type.lanes / source.bits;
  if (type.lanes == 3 || source.lanes < 1 || source.lanes > 8) source = type.with_sign(!type.is_signed);
  const Expression value = any_value(scope, source, depth);
  return {type, format("as_{}({})", type.name(), value.text), [=](Item& item) {
            const Value from = value.evaluate(item);
            Value result{};
            for (int bit = 0; bit < type.bits * type.lanes; bit += 8)
              result[bit / type.bits] |= (from[bit / source.bits] >> bit % source.bits & 0xff)
                                         << bit % type.bits;
            for (int64_t& lane : result) lane = type.wrap(lane);
            return result;
          }};
}

Expression vector_literal(const Scope& scope, Type type) {
  std::vector<Expression> lanes;
  std::string text;
  for (int lane = 0; lane < type.lanes; ++lane) {
    lanes.push_back(any_value(scope, type.element(), 0));
    text += (lane == 0 ? "" : ", ") + lanes.back().text;
  }
  return {type, format("(({})({}))", type.name(), text), [=](Item& item) {
            Value result{};
            for (int lane = 0; lane < type.lanes; ++lane) result[lane] = lanes[lane].scalar(item);
            return result;
          }};
}

Expression chosen_lane(const Scope& scope, Type type) {
  const Expression vector = any_value(scope, type.with_lanes(scope.random().pick({2, 3, 4, 8})), 0);
  const Expression lane = index_between(scope, 0, vector.type.lanes - 1);
  return {type, format("({})[{}]", vector.text, lane.text),
          [=](Item& item) { return Value{vector.evaluate(item)[lane.scalar(item)]}; }};
}

Expression choice(const Scope& scope, const Expression& a, const Expression& b) {
  const Type type = a.type;
  if (type.lanes > 1 && scope.random().percent(60)) {
    const Expression mask = any_value(scope, type.with_sign(true), 0);
    return {type, format("select({}, {}, {})", a.text, b.text, mask.text), [=](Item& item) {
              Value result = a.evaluate(item);
              const Value other = b.evaluate(item);
              const Value signs = mask.evaluate(item);
              for (int lane = 0; lane < type.lanes; ++lane)
                result[lane] = signs[lane] < 0 ? other[lane] : result[lane];
              return result;
            }};
  }
  const Expression test = condition(scope, false, 0);
  return {type, format("{}({} ? {} : {})", converter(type), test.text, a.text, b.text),
          [=](Item& item) { return (test.scalar(item) != 0 ? a : b).evaluate(item); }};
}

Expression leaf(const Scope& scope, Type type) {
  Random& random = scope.random();
  const int kind = random.between(0, 99);
  if (kind < 12) return constant(random, type);
  if (kind < 24) return convert(random, any_index(scope, 1), type);
  if (kind < 45) return convert(random, any_load(scope), type);
  if (kind < 48) {
    const int d = random.between(0, 2);
    const auto id = [=](Item& item) { return Value{static_cast<int64_t>(item.global_id(d))}; };
    return convert(random, {ulong_type, format("(ulong)get_global_id({})", d), id}, type);
  }
  return convert(random, random.pick(scope.data).read(), type);
}

}  // namespace

Expression by_lane(Type type, std::string text, const Expression& operand,
                   std::function<int64_t(int64_t)> function) {
  return {
      type, std::move(text),
      [type, from = operand.type, evaluate = operand.evaluate, function = std::move(function)](Item& item) {
        Value value = evaluate(item);
        note_denormals(item, from, value);
        for (int lane = 0; lane < type.lanes; ++lane) value[lane] = type.wrap(function(value[lane]));
        note_denormals(item, type, value);
        return value;
      }};
}

std::function<std::array<Value, 3>(Item&)> operands_in(std::string_view pattern, const Expression& a,
                                                       const Expression& b, const Expression& c) {
  const auto if_named = [&](const char* name, const Expression& operand) {
    return pattern.find(name) == std::string_view::npos ? nullptr : operand.evaluate;
  };
  return [first = a.evaluate, second = if_named("{b}", b), third = if_named("{c}", c)](Item& item) {
    return std::array{first(item), second ? second(item) : Value{}, third ? third(item) : Value{}};
  };
}

Type any_scalar_type(Random& random) { return {random.pick({8, 16, 32, 32, 32, 64}), random.percent(50)}; }

Type any_type(Random& random) {
  const Type element = any_scalar_type(random);
  return element.with_lanes(random.percent(75) ? 1 : random.pick({2, 2, 2, 3, 3, 4, 4, 4, 4, 8}));
}

Type any_data_type(const Scope& scope) {
  Random& random = scope.random();
  const Type type = any_type(random);
  if (!scope.features().floats || random.percent(35)) return type;
  return Type::floating(random.pick({16, 32, 32, 32, 64})).with_lanes(type.lanes);
}

Expression constant(Random& random, Type type) {
  if (type.is_float) {
    const int64_t bits = any_real(type, random.bits());
    const Type element = type.element();
    const std::string text =
        format("as_{}(({}){:#x}UL)", element.name(), element.with_sign(false).name(), bits_of(type, bits));
    return change_lanes(random, {element, text, [=](Item&) { return Value{bits}; }}, type.lanes);
  }
  const int64_t value = type.wrap(
      random.pick<uint64_t>({random.bits(), random.bits() % 16, random.bits() % 300, -(random.bits() % 16),
                             random.pick<uint64_t>({0, static_cast<uint64_t>(type.lowest()),
                                                    static_cast<uint64_t>(type.highest())})}));
  const Expression scalar{type.element(), format("({}){:#x}UL", type.element().name(), bits_of(type, value)),
                          [=](Item&) { return Value{value}; }};
  return change_lanes(random, scalar, type.lanes);
}

Expression convert(Random& random, const Expression& value, Type type) {
  if (value.type.lanes == 1)
    return change_lanes(random, change_element(random, value, type.element()), type.lanes);
  return change_element(random, change_lanes(random, value, type.lanes), type);
}

Expression any_value(const Scope& scope, Type type, int depth) {
  Random& random = scope.random();
  if (depth <= 0 || random.percent(10)) return leaf(scope, type);
  const int kind = random.between(0, 99);
  if (kind < 6 && !type.is_float) return reinterpreted(scope, type, depth - 1);
  if (kind < 11) return type.lanes > 1 ? vector_literal(scope, type) : chosen_lane(scope, type);
  if (kind < 25 && scope.features().floats)
    return convert(random, any_value(scope, any_data_type(scope).with_lanes(type.lanes), depth), type);
  const Expression a = any_value(scope, type, depth - 1);
  const Expression b = any_value(scope, type, depth - 2);
  if (kind >= 90) return choice(scope, a, b);
  if (kind >= 86 && type.lanes % 2 == 0) return shuffled(scope, a, b);
  const Expression c = leaf(scope, type);
  return type.is_float ? any_real_operation(random, a, b, c) : apply(random.pick(operations), a, b, c);
}

Expression accumulate(Random& random, const Expression& total, const Expression& value) {
  if (total.type.is_float) return accumulate_real(random, total, value);
  const int count = random.percent(80) ? reduction_count : static_cast<int>(operations.size());
  return apply(operations[random.between(0, count - 1)], total, value, value);
}

}  // namespace weft::generator
