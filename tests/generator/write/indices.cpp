// Generates index expressions. They are built from work-item ids, so that they exercise the vectoriser's
// stride analysis and its edge cases.
#include <algorithm>
#include <bit>

#include "scope.h"

namespace weft::generator {
namespace {

/// The largest magnitude of an index. The product of two indices then fits in an int.
constexpr int index_limit = 30000;

/// Builds the index `function(a, b)`. The function must be monotonic in each operand, so that its bounds
/// follow from the operands' bounds.
template <class Function>
Expression monotonic(std::string text, const Expression& a, const Expression& b, Function function) {
  const auto [low, high] = std::minmax<int64_t>(
      {function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
  return index(std::move(text), low, high,
               [=](WorkItem& item) { return function(a.scalar(item), b.scalar(item)); });
}

Expression min_or_max(bool larger, const Expression& a, const Expression& b) {
  return monotonic(format("{}({}, {})", larger ? "max" : "min", a.text, b.text), a, b,
                   [=](int64_t x, int64_t y) { return larger ? std::max(x, y) : std::min(x, y); });
}

/// Brings `value` into [low, high] by an offset, a clamp, a mask or a remainder.
Expression confine(Random& random, const Expression& value, int low, int high) {
  if (value.low >= low && value.high <= high) return value;
  if (value.high - value.low <= high - low) return combine(value, '+', number(low - value.low));
  const int count = high - low + 1;
  if (random.percent(30)) return min_or_max(false, min_or_max(true, value, number(low)), number(high));
  const Expression wrapped =
      random.percent(50) ? combine(value, '&', number(std::bit_floor<unsigned>(count) - 1))
                         : index(format("(int)((uint){} % {}u)", value.text, count), 0, count - 1,
                                 [=](WorkItem& item) { return uint_type.wrap(value.scalar(item)) % count; });
  return confine(random, wrapped, low, high);
}

Expression narrowed(const Expression& value, Type type) {
  return index(format("(int)({}){}", type.name(), value.text), type.lowest(), type.highest(),
               [=](WorkItem& item) { return type.wrap(value.scalar(item)); });
}

int any_dimension(const Scope& scope) {
  return scope.random().percent(60) ? scope.geometry().fastest
                                    : scope.random().between(0, scope.geometry().dimensions - 1);
}

Expression varying_id(const Scope& scope) {
  const Geometry& geometry = scope.geometry();
  const int d = any_dimension(scope);
  if (scope.features().sub_groups && scope.random().percent(20)) {
    return index("(int)get_sub_group_local_id()", 0, largest_sub_group - 1,
                 [](WorkItem& item) { return item.sub_group_local_id(); });
  }
  switch (scope.random().between(geometry.grouping == Geometry::unobserved ? 3 : 0, 5)) {
    case 0: return item_id(scope, true);
    case 1:
    case 2:
      return index(format("(int)get_local_id({})", d), 0, geometry.max_group_items - 1,
                   [=](WorkItem& item) { return item.local_id[d]; });
    case 3: return item_id(scope, false);
    default:
      if (geometry.offsets == Geometry::huge)
        return narrowed(
            index(format("get_global_id({})", d), 0, 0, [=](WorkItem& item) { return item.global_id(d); }),
            {8, false});
      return index(format("(int)get_global_id({})", d), 0, geometry.max_items + largest_small_offset,
                   [=](WorkItem& item) { return item.global_id(d); });
  }
}

/// Returns a call of a sub-group query whose result is uniform within each sub-group.
Expression sub_group_query(const Scope& scope) {
  const int most = scope.geometry().max_group_items;
  switch (scope.random().between(0, 4)) {
    case 0:
      return index("(int)get_sub_group_size()", 1, largest_sub_group,
                   [](WorkItem& item) { return item.sub_group_items(); });
    case 1:
      return index("(int)get_num_sub_groups()", 1, most,
                   [](WorkItem& item) { return item.sub_group_count(); });
    default:
      return index("(int)get_sub_group_id()", 0, most - 1,
                   [](WorkItem& item) { return item.sub_group_id(); });
  }
}

Expression uniform_leaf(const Scope& scope) {
  const Geometry& geometry = scope.geometry();
  if (scope.team == Team::sub_group && scope.random().percent(50)) return sub_group_query(scope);
  const int d = any_dimension(scope);
  switch (scope.random().between(geometry.grouping == Geometry::unobserved ? 2 : 0, 8)) {
    case 0:
      return index(format("(int)get_group_id({})", d), 0, geometry.max_groups - 1,
                   [=](WorkItem& item) { return item.group_id[d]; });
    case 1:
      return index(format("(int)get_local_size({})", d), 1, geometry.max_group_items,
                   [=](WorkItem& item) { return item.local_size[d]; });
    case 2:
      return index(format("(int)get_global_size({})", d), 1, geometry.max_items,
                   [=](WorkItem& item) { return item.launch.global[d]; });
    case 3:
    case 4:
    case 5: return argument(scope.random().between(0, 1));
    default: return number(scope.random().between(-3, 20));
  }
}

/// One byte of a word, as a cipher indexes its tables.
Expression byte_of_data(const Scope& scope) {
  const Expression word = convert(scope.random(), scope.random().pick(scope.data).read(), uint_type);
  const int shift = 8 * scope.random().between(0, 3);
  return index(format("(int)({} >> {} & 255)", word.text, shift), 0, 255,
               [=](WorkItem& item) { return word.scalar(item) >> shift & 255; });
}

Expression index_leaf(const Scope& scope, bool uniform) {
  Random& random = scope.random();
  if (!uniform && random.percent(6)) {
    const Expression value = wrapping_value(scope, any_scalar_type(random));
    return wrap_into(scope, convert(random, value, any_scalar_type(random)), random.pick({16, 256, 1024}));
  }
  if (!uniform && !scope.phases.empty() && random.percent(30)) {
    const PhaseCounter& phase = random.pick(scope.phases);
    return phase_index(scope, phase, random.pick({8, 64, 256, 1000}));
  }
  const std::vector<Variable>& variables = random.percent(50) ? scope.counters : scope.indices;
  if (!variables.empty() && random.percent(45)) {
    const Variable& variable = random.pick(variables);
    if (variable.uniform || !uniform) return variable.read();
  }
  if (random.percent(10)) {
    const Expression data =
        uniform || random.percent(50) ? any_load(scope, uniform) : random.pick(scope.data).read();
    return narrowed(convert(random, data, int_type), {8, random.percent(50)});
  }
  return uniform || random.percent(20) ? uniform_leaf(scope) : varying_id(scope);
}

Expression compound(const Scope& scope, int depth, bool uniform) {
  Random& random = scope.random();
  const Expression a = any_index(scope, depth - 1, uniform);
  const Expression b = any_index(scope, depth - 1, uniform || random.percent(70));
  const auto divisor = [&] {
    return random.percent(50) ? number(random.pick({2, 3, 4, 7, 16, 20, 64, 100}))
                              : confine(random, b, 1, 200);
  };
  switch (random.between(0, 15)) {
    case 0: return combine(a, '-', b);
    case 1: return combine(b, '-', a);
    case 2: return combine(a, '*', b);
    case 3:
    case 4: return combine(a, '*', number(random.pick({2, 2, 3, 4, 5, 8, 9, -1, -2})));
    case 5: return combine(a, '/', divisor());
    case 6: return combine(a, '%', divisor());
    case 7: return combine(a, '>', number(random.between(1, 6)));
    case 8:
      return combine(a, '&', random.percent(50) ? number(random.pick({1, 3, 15, 31, 63, -4, -16, -64})) : b);
    case 9: return combine(a, random.pick({'|', '^'}), b);
    case 10: return min_or_max(random.percent(50), a, b);
    case 11: {
      const Expression moved = combine(a, '+', number(random.pick({0, 100, 120, 240, -20})));
      return narrowed(moved, {8, random.percent(50)});
    }
    case 12: {
      const Expression test = condition(scope, uniform, 0);
      return index(format("({} ? {} : {})", test.text, a.text, b.text), std::min(a.low, b.low),
                   std::max(a.high, b.high),
                   [=](WorkItem& item) { return (test.scalar(item) != 0 ? a : b).scalar(item); });
    }
    default: return combine(a, '+', b);
  }
}

}  // namespace

std::string id_macros(const Geometry& geometry) {
  // Each macro uses only the dimensions and offsets that this geometry has, as a real program would.
  std::string global_id;
  std::string local_id;
  std::string group_id;
  std::string global_size;
  std::string local_size;
  const auto nest = [](std::string& id, const std::string& count, const std::string& inner) {
    id = id.empty() ? inner : format("({} * {} + {})", id, count, inner);
  };
  for (int d = geometry.dimensions - 1; d >= 0; --d) {
    const int along = (geometry.fastest + d) % geometry.dimensions;
    nest(global_id, format("get_global_size({})", along),
         geometry.offsets == Geometry::none ? format("get_global_id({})", along)
                                            : format("(get_global_id({0}) - get_global_offset({0}))", along));
    nest(local_id, format("get_local_size({})", d), format("get_local_id({})", d));
    nest(group_id, format("get_num_groups({})", d), format("get_group_id({})", d));
    global_size += format("get_global_size({}){}", d, d > 0 ? " * " : "");
    local_size += format("get_local_size({}){}", d, d > 0 ? " * " : "");
  }
  return format(
      "#define GID ((int){})\n#define LID ((int){})\n#define GROUP ((int){})\n"
      "#define ALL_ITEMS ((int)({}))\n#define GROUP_ITEMS ((int)({}))",
      global_id, local_id, group_id, global_size, local_size);
}

Expression number(int value) {
  return index(value < 0 ? format("({})", value) : std::to_string(value), value, value,
               [=](WorkItem&) { return value; });
}

Expression argument(int which) {
  return index(format("argument{}", which), 0, largest_argument,
               [=](WorkItem& item) { return item.launch.arguments[which]; });
}

Expression item_id(const Scope& scope, bool within_group) {
  const Geometry& geometry = scope.geometry();
  if (within_group)
    return index("LID", 0, geometry.max_group_items - 1,
                 [](WorkItem& item) { return item.local_linear_id(); });
  return index("GID", 0, geometry.max_items - 1, [fastest = geometry.fastest](WorkItem& item) {
    const Launch& launch = item.launch;
    uint64_t id = 0;
    for (int level = launch.dimensions - 1; level >= 0; --level) {
      const int d = (fastest + level) % launch.dimensions;
      id = id * launch.global[d] + item.global_id(d) - launch.offset[d];
    }
    return id;
  });
}

Expression item_count(const Scope& scope, bool within_group) {
  if (within_group) {
    return index("GROUP_ITEMS", 1, scope.geometry().max_group_items,
                 [](WorkItem& item) { return item.group_items(); });
  }
  return index("ALL_ITEMS", 1, scope.geometry().max_items, [](WorkItem& item) {
    return item.launch.global[0] * item.launch.global[1] * item.launch.global[2];
  });
}

Expression group_number(const Scope& scope) {
  return index("GROUP", 0, scope.geometry().max_groups - 1, [](WorkItem& item) {
    uint64_t id = 0;
    for (const int d : {2, 1, 0}) id = id * item.launch.groups(d) + item.group_id[d];
    return id;
  });
}

// The operation '>' stands for a right shift. A divisor must be positive.
Expression combine(const Expression& a, char operation, const Expression& b) {
  if ((operation == '+' && b.text == "0") || (operation == '*' && b.text == "1")) return a;
  const std::string text = format("({} {}{} {})", a.text, operation, operation == '>' ? ">" : "", b.text);
  const auto within = [&](int low, int high, auto function) {
    return index(text, low, high, [=](WorkItem& item) { return function(a.scalar(item), b.scalar(item)); });
  };
  const int all_bits = std::bit_ceil<unsigned>(std::max({a.high + 1, b.high + 1, -a.low, -b.low})) - 1;
  const int least = a.low < 0 || b.low < 0 ? ~all_bits : 0;
  switch (operation) {
    case '+': return monotonic(text, a, b, std::plus<int64_t>());
    case '-': return monotonic(text, a, b, std::minus<int64_t>());
    case '*': return monotonic(text, a, b, std::multiplies<int64_t>());
    case '/': return monotonic(text, a, b, std::divides<int64_t>());
    case '>': return monotonic(text, a, b, [](int64_t x, int64_t y) { return x >> y; });
    case '%': return within(a.low < 0 ? 1 - b.high : 0, b.high - 1, std::modulus<int64_t>());
    case '&':
      return b.low >= 0 ? within(0, b.high, std::bit_and<int64_t>())
                        : within(least, all_bits, std::bit_and<int64_t>());
    case '|': return within(least, all_bits, std::bit_or<int64_t>());
    default: return within(least, all_bits, std::bit_xor<int64_t>());
  }
}

Expression near_edge(Random& random, Type type, int distance) {
  const uint64_t edge =
      random.percent(50) ? 0 : uint64_t{1} << (std::min(type.bits, random.pick({32, 33, 64})) - 1);
  return literal(type, edge + random.between(-distance, distance));
}

Expression wrapping_value(const Scope& scope, Type type) {
  Random& random = scope.random();
  Expression id =
      !scope.counters.empty() && random.percent(30) ? random.pick(scope.counters).read() : varying_id(scope);
  Expression start = near_edge(random, type, 70);
  if (scope.geometry().offsets == Geometry::huge && random.percent(50)) {
    const int d = any_dimension(scope);
    id = index(format("get_global_id({})", d), 0, 0, [=](WorkItem& item) { return item.global_id(d); });
    start = literal(type, random.pick({0, 100, 200}));
  }
  const Type wide{std::max(type.bits, 32), false};
  const Expression step =
      literal(wide, random.pick<uint64_t>({1, 1, 1, 2, 3, 4, UINT64_MAX, uint64_t{1} << (type.bits - 3)}));
  const Expression more = random.percent(50) ? argument(0) : number(0);
  return {type,
          format("({0})(({1}){2} * {3} + ({1}){4} + {5})", type.name(), wide.name(), id.text, step.text,
                 start.text, more.text),
          [=](WorkItem& item) {
            return Value{type.wrap(static_cast<uint64_t>(id.scalar(item)) * step.scalar(item) +
                                   start.scalar(item) + more.scalar(item))};
          }};
}

Expression any_index(const Scope& scope, int depth, bool uniform) {
  const Expression value =
      depth <= 0 || scope.random().percent(25) ? index_leaf(scope, uniform) : compound(scope, depth, uniform);
  return confine(scope.random(), value, -index_limit, index_limit);
}

Expression index_between(const Scope& scope, int low, int high, bool uniform) {
  if (low == high) return number(low);
  if (!uniform && low == 0 && high >= 255 && scope.random().percent(6)) return byte_of_data(scope);
  return confine(scope.random(), any_index(scope, scope.random().pick({0, 1, 1, 2}), uniform), low, high);
}

}  // namespace weft::generator
