// Generates expressions of every type: constants, variables, conversions, swizzles, shuffles and selects.
#include <algorithm>

#include "evaluate/reals.h"
#include "scope.h"

namespace weft::generator {
namespace {

Expression change_lanes(Random& random, const Expression& value, int lanes) {
  if (value.type.lanes == lanes) return value;
  const Type type = value.type.with_lanes(lanes);
  std::vector<int> sources(lanes);
  std::string text = format("({}).s", value.text);
  for (int& source : sources) text += std::to_string(source = random.between(0, value.type.lanes - 1));
  if (value.type.lanes == 1) text = format("(({})({}))", type.name(), value.text);
  return {type, text, [=](WorkItem& item) {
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
  return {a.type, format("shuffle2({}, {}, {})", a.text, b.text, mask.text), [=](WorkItem& item) {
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
  return {type, format("as_{}({})", type.name(), value.text), [=](WorkItem& item) {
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
  return {type, format("(({})({}))", type.name(), text), [=](WorkItem& item) {
            Value result{};
            for (int lane = 0; lane < type.lanes; ++lane) result[lane] = lanes[lane].scalar(item);
            return result;
          }};
}

Expression chosen_lane(const Scope& scope, Type type) {
  const Expression vector = any_value(scope, type.with_lanes(scope.random().pick({2, 3, 4, 8})), 0);
  const Expression lane = index_between(scope, 0, vector.type.lanes - 1);
  return {type, format("({})[{}]", vector.text, lane.text),
          [=](WorkItem& item) { return Value{vector.evaluate(item)[lane.scalar(item)]}; }};
}

Expression choice(const Scope& scope, const Expression& a, const Expression& b) {
  const Type type = a.type;
  if (type.lanes > 1 && scope.random().percent(60)) {
    const Expression mask = any_value(scope, type.with_sign(true), 0);
    return {type, format("select({}, {}, {})", a.text, b.text, mask.text), [=](WorkItem& item) {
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
          [=](WorkItem& item) { return (test.scalar(item) != 0 ? a : b).evaluate(item); }};
}

Expression leaf(const Scope& scope, Type type) {
  Random& random = scope.random();
  const int kind = random.between(0, 99);
  if (kind < 12) return constant(random, type);
  if (kind < 24) return convert(random, any_index(scope, 1), type);
  if (kind < 45) return convert(random, any_load(scope), type);
  if (kind >= 92) return convert(random, wrapping_value(scope, any_scalar_type(random)), type);
  if (kind < 48) {
    const int d = random.between(0, 2);
    const auto id = [=](WorkItem& item) { return Value{static_cast<int64_t>(item.global_id(d))}; };
    return convert(random, {ulong_type, format("(ulong)get_global_id({})", d), id}, type);
  }
  return convert(random, random.pick(scope.data).read(), type);
}

}  // namespace

std::string converter(Type type) {
  return format(fmt::runtime(type.lanes == 1 ? "({})" : "convert_{}"), type.name());
}

Expression by_lane(Type type, std::string text, const Expression& operand,
                   std::function<int64_t(int64_t)> function) {
  return {type, std::move(text),
          [type, from = operand.type, evaluate = operand.evaluate,
           function = std::move(function)](WorkItem& item) {
            Value value = evaluate(item);
            note_denormals(item, from, value);
            for (int lane = 0; lane < type.lanes; ++lane) value[lane] = type.wrap(function(value[lane]));
            note_denormals(item, type, value);
            return value;
          }};
}

std::function<std::array<Value, 3>(WorkItem&)> operands_in(std::string_view pattern, const Expression& a,
                                                           const Expression& b, const Expression& c) {
  const auto if_named = [&](const char* name, const Expression& operand) {
    return pattern.find(name) == std::string_view::npos ? nullptr : operand.evaluate;
  };
  return [first = a.evaluate, second = if_named("{b}", b), third = if_named("{c}", c)](WorkItem& item) {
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
  return Type::floating(random.pick({16, 32, 32, 32, scope.features().widest_float})).with_lanes(type.lanes);
}

Expression literal(Type type, uint64_t bits) {
  return {type, format("({}){:#x}UL", type.name(), static_cast<uint64_t>(type.with_sign(false).wrap(bits))),
          [value = type.wrap(bits)](WorkItem&) { return Value{value}; }};
}

Expression constant(Random& random, Type type) {
  if (type.is_float) {
    const int64_t bits = any_real(type, random.bits());
    const Type element = type.element();
    const std::string text = format("as_{}(({}){:#x}UL)", element.name(), element.with_sign(false).name(),
                                    static_cast<uint64_t>(bits));
    return change_lanes(random, {element, text, [=](WorkItem&) { return Value{bits}; }}, type.lanes);
  }
  const int64_t value = type.wrap(
      random.pick<uint64_t>({random.bits(), random.bits() % 16, random.bits() % 300, -(random.bits() % 16),
                             random.pick<uint64_t>({0, static_cast<uint64_t>(type.lowest()),
                                                    static_cast<uint64_t>(type.highest())})}));
  return change_lanes(random, literal(type.element(), value), type.lanes);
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
  return type.is_float ? any_real_operation(random, a, b, c) : any_integer_operation(scope, a, b, c);
}

}  // namespace weft::generator
