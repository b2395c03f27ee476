// Generates conditions on indices and on data. Each evaluates to 0 or 1.
#include "scope.h"

namespace weft::generator {
namespace {

Expression compare(Random& random, const Expression& a, const Expression& b) {
  const std::string operation = random.pick({"<", "<", "<=", ">", ">=", "==", "!="});
  const bool if_less = operation[0] == '<' || operation == "!=";
  const bool if_greater = operation[0] == '>' || operation == "!=";
  const bool if_equal = operation.back() == '=' && operation != "!=";
  return index(format("({} {} {})", a.text, operation, b.text), 0, 1, [=](WorkItem& item) {
    const int64_t x = a.scalar(item);
    const int64_t y = b.scalar(item);
    return x == y ? if_equal : a.type.less(x, y) ? if_less : if_greater;
  });
}

Expression data_condition(const Scope& scope) {
  Random& random = scope.random();
  if (random.percent(25)) {
    const Expression value = wrapping_value(scope, any_scalar_type(random));
    const Type type = random.percent(60) ? value.type : any_scalar_type(random);
    const Expression left = convert(random, value, type);
    return compare(random, left, convert(random, near_edge(random, value.type, 40), type));
  }
  const Type data = random.pick(scope.data).type;
  const Type type = data.with_sign(data.is_signed);
  const Expression a = any_value(scope, type.with_sign(type.is_signed || type.lanes > 1), 1);
  if (type.lanes == 1) return compare(random, a, any_value(scope, type, 0));
  const bool all = random.percent(40);
  return index(format("{}({})", all ? "all" : "any", a.text), 0, 1, [=](WorkItem& item) {
    const Value value = a.evaluate(item);
    const int negative =
        std::count_if(value.begin(), value.begin() + type.lanes, [](int64_t x) { return x < 0; });
    return all ? negative == type.lanes : negative > 0;
  });
}

}  // namespace

Expression condition(const Scope& scope, bool uniform, int depth) {
  Random& random = scope.random();
  if (depth > 0 && random.percent(25)) {
    const Expression a = condition(scope, uniform, depth - 1);
    const Expression b = condition(scope, uniform, depth - 1);
    const bool both = random.percent(50);
    return index(format("({} {} {})", a.text, both ? "&&" : "||", b.text), 0, 1,
                 [=](WorkItem& item) { return (a.scalar(item) != 0) == both ? b.scalar(item) != 0 : !both; });
  }
  uniform = uniform || random.percent(20);
  if (!uniform && random.percent(30)) return data_condition(scope);
  const Expression a = any_index(scope, 1, uniform);
  if (random.percent(30))
    return compare(random, combine(a, '&', number(random.pick({1, 2, 3, 5, 24}))), number(1));
  const Expression b = any_index(scope, depth, uniform || random.percent(75));
  if (random.percent(80)) return compare(random, a, b);
  const Type type = random.pick({uint_type, ulong_type});
  const Expression left = convert(random, a, type);
  return compare(random, left, convert(random, b, type));
}

}  // namespace weft::generator
