// Plants a fault for the driver's checks to find. Whether it occurs depends on the data, so only the
// evaluator can tell.
#include "scope.h"

namespace weft::generator {
namespace {

Pointer declare_array(const Scope& scope, Array::Kind kind, int length) {
  const Pointer array = add_array(scope, "planted", kind, scope.victim.element, length);
  point_at_arrays(scope, {array});
  scope.line(array_declaration(array) + ";");
  return array;
}

/// A barrier whose flags may leave out the array's address space.
void write_any_barrier(const Scope& scope, const Pointer& array) {
  const bool is_right = scope.random().percent(60);
  scope.line(format("barrier(CLK_{}_MEM_FENCE);", (array.space == "local") == is_right ? "LOCAL" : "GLOBAL"),
             [=](WorkItem& item) {
               item.state = is_right ? WorkItem::State::at_barrier : WorkItem::State::awaits_group;
             });
}

/// Each work-item's value differs from every other, so that no race is between equal values.
void write_unique_value(const Scope& scope, const Pointer& array, const Expression& cell,
                        const Expression& wanted, int round) {
  const Expression value = combine(combine(item_id(scope, false), '*', number(4)), '+', number(round));
  scope.line(format("if ({}) {}[{}] = {};", wanted.text, array.name, cell.text, value.text),
             [=](WorkItem& item) {
               if (wanted.scalar(item) != 0)
                 item.store(address_of(item, array, cell.scalar(item)), array.element, value.evaluate(item));
             });
}

Expression element_of(const Pointer& array, const Expression& cell) {
  return {array.element, format("{}[{}]", array.name, cell.text), [=](WorkItem& item) {
            return item.load(address_of(item, array, cell.scalar(item)), array.element);
          }};
}

Expression load_if(const Expression& wanted, const Expression& value) {
  return {value.type, format("({})({} ? {} : 0)", value.type.name(), wanted.text, value.text),
          [=](WorkItem& item) { return wanted.scalar(item) != 0 ? value.evaluate(item) : Value{}; }};
}

/// A cell that is often the work-item's own, and sometimes another's.
Expression nearby_cell(const Scope& scope, const Pointer& array) {
  const bool is_local = array.space == "local";
  Expression id = item_id(scope, is_local);
  switch (scope.random().between(0, 5)) {
    case 0: return index_between(scope, 0, array.length - 1);
    case 1: return combine(id, '+', number(scope.random().pick({1, 4, 16}) % (array.length / 2 + 1)));
    case 2: return combine(combine(item_count(scope, is_local), '-', number(1)), '-', id);
    default: return id;
  }
}

void plant_race(const Scope& scope) {
  Random& random = scope.random();
  Pointer array = scope.victim;
  if (scope.features().local_memory && random.percent(70)) {
    array = declare_array(scope, Array::local_variable, 2 * scope.geometry().max_group_items);
    scope.line(format("for (int j = LID; j < {}; j += GROUP_ITEMS) {}[j] = 0;", array.length, array.name),
               [=](WorkItem& item) {
                 for (int j = item.local_linear_id(); j < array.length; j += item.group_items())
                   item.store(address_of(item, array, j), array.element, {});
               });
    write_barrier(scope);
  }
  if (array.element.bits == 32 && random.percent(25)) {
    const Expression updates = condition(scope);
    const Expression updated = nearby_cell(scope, array);
    const Expression read = element_of(array, nearby_cell(scope, array));
    scope.line(format("if ({}) atomic_inc({} + {}); else {} ^= {};", updates.text, array.name, updated.text,
                      scope.hash.name, read.text),
               [=, hash = scope.hash](WorkItem& item) {
                 if (updates.scalar(item) != 0)
                   item.update(address_of(item, array, updated.scalar(item)), array.element, 0,
                               [](int64_t old) { return old + 1; });
                 else
                   item.variables[hash.slot][0] ^= read.scalar(item);
               });
    return;
  }
  const int writer = random.between(1, 2);
  for (int round = 1; round <= 2; ++round) {
    const Expression cell = nearby_cell(scope, array);
    const Expression wanted = random.percent(50) ? number(1) : condition(scope);
    if (round == writer || random.percent(30))
      write_unique_value(scope, array, cell, wanted, round);
    else
      add_to_hash(scope, load_if(wanted, element_of(array, cell)));
    if (round == 1 && scope.team == Team::group && random.percent(60)) write_any_barrier(scope, array);
  }
}

/// Returns a scalar variable that only some work-items initialise.
Expression partly_initialized_variable(const Scope& scope) {
  const Variable variable = scope.new_variable("planted", scope.victim.element);
  const Expression wanted = condition(scope);
  scope.line(format("{0} {1}; if ({2}) {1} = 5;", variable.type.name(), variable.name, wanted.text),
             [=](WorkItem& item) { item.variables[variable.slot] = {wanted.scalar(item)}; });
  return {variable.type, variable.name, [=](WorkItem& item) {
            if (item.variables[variable.slot][0] == 0)
              item.note_fault("the kernel reads the uninitialised " + variable.name);
            return Value{5};
          }};
}

/// Returns an element of an array in which each work-item has initialised some of its own cells.
Expression partly_initialized_element(const Scope& scope, Array::Kind kind) {
  const bool is_private = kind == Array::private_variable;
  const bool is_local = kind == Array::local_variable;
  Pointer array = scope.victim;
  if (kind == Array::output)
    array_of(scope, array).starts_uninitialized = true;
  else
    array = declare_array(scope, kind, is_private ? 2 : 2 * scope.geometry().max_group_items);
  const Expression first = is_private ? number(0) : combine(item_id(scope, is_local), '*', number(2));
  write_unique_value(scope, array, first, number(1), 1);
  write_unique_value(scope, array, combine(first, '+', number(1)), condition(scope), 2);
  return element_of(array, combine(first, '+', index_between(scope, 0, 1)));
}

void plant_uninitialized_value(const Scope& scope) {
  Random& random = scope.random();
  const int kind = random.between(0, scope.features().local_memory ? 4 : 2);
  const Expression source = kind == 0
                                ? partly_initialized_variable(scope)
                                : partly_initialized_element(scope, kind == 1   ? Array::private_variable
                                                                    : kind == 2 ? Array::output
                                                                                : Array::local_variable);
  const std::pair<const char*, uint32_t (*)(uint32_t)> changes[] = {
      {"(uint){}", [](uint32_t x) { return x; }},
      {"((uint){} * 3 + 1)", [](uint32_t x) { return x * 3 + 1; }},
      {"max((uint){}, 2u)", [](uint32_t x) { return std::max(x, 2U); }},
      {"(uint)((float){} + 2)", [](uint32_t x) { return x + 2; }},
      {"((uint4)(1, {}, 2, 3).wzyx + 1).z", [](uint32_t x) { return x + 1; }},
      {"(uint)as_uchar4((uint){} << 8).y", [](uint32_t x) { return x & 255; }},
  };
  const auto [pattern, change] = changes[random.between(0, std::size(changes) - 1)];
  const std::string value = format(fmt::runtime(pattern), source.text);
  const auto evaluate = [=](WorkItem& item) { return change(source.scalar(item)); };
  const Expression own = item_id(scope, false);
  const Pointer trace = scope.trace;
  const Variable hash = scope.hash;
  switch (random.between(0, 2)) {
    case 0:
      scope.line(format("if ({} > 7) ++{};", value, hash.name), [=](WorkItem& item) {
        item.variables[hash.slot][0] =
            uint_type.wrap(item.variables[hash.slot][0] + (evaluate(item) > 7 ? 1 : 0));
      });
      break;
    case 1:
      scope.line(format("{} ^= (uint[]){{1, 2, 4}}[{} % 3];", hash.name, value),
                 [=](WorkItem& item) { item.variables[hash.slot][0] ^= 1 << evaluate(item) % 3; });
      break;
    default:
      scope.line(format("{}[{}] = {};", trace.name, own.text, value), [=](WorkItem& item) {
        item.store(address_of(item, trace, own.scalar(item)), uint_type, {evaluate(item)});
      });
  }
}

}  // namespace

void plant_fault(const Scope& scope) {
  scope.random().percent(50) ? plant_race(scope) : plant_uninitialized_value(scope);
}

}  // namespace weft::generator
