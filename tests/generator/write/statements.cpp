// Writes simple statements: assignments, calls and updates of the hash.
#include <algorithm>

#include "scope.h"

namespace weft::generator {
namespace {

void write_assignment(const Scope& scope) {
  Random& random = scope.random();
  const Variable& variable = random.pick(scope.data);
  if (variable.type.lanes == 1 || random.percent(70))
    return assign(scope, variable, any_value(scope, variable.type, 2));
  const Expression value = any_value(scope, variable.type.element(), 2);
  const Expression lane = random.percent(70) ? number(random.between(0, variable.type.lanes - 1))
                                             : index_between(scope, 0, variable.type.lanes - 1);
  scope.line(format("{}[{}] = {};", variable.name, lane.text, value.text),
             [=](WorkItem& item) { item.variables[variable.slot][lane.scalar(item)] = value.scalar(item); });
}

void write_index_assignment(const Scope& scope) {
  const Variable& variable = scope.random().pick(scope.indices);
  if (variable.uniform && scope.team != Team::group) return write_assignment(scope);
  assign(scope, variable, index_between(scope, variable.low, variable.high, variable.uniform));
}

void write_call(const Scope& scope) {
  Random& random = scope.random();
  if (scope.helpers.empty()) return write_assignment(scope);
  const Helper helper = random.pick(scope.helpers);
  const auto array = std::ranges::find_if(scope.privates, [&](const Pointer& pointer) {
    return pointer.element == helper.array.element && pointer.length >= helper.array.length &&
           (pointer.space == "private" || helper.array.space == "generic");
  });
  if (helper.team > scope.team || array == scope.privates.end()) return write_assignment(scope);

  std::vector<Expression> arguments;
  std::string text = "ARGUMENTS";
  for (const Variable& parameter : helper.parameters) {
    arguments.push_back(parameter.high > parameter.low
                            ? index_between(scope, parameter.low, parameter.high, parameter.uniform)
                            : any_value(scope, parameter.type, 1));
    text += ", " + arguments.back().text;
  }
  const Variable result = scope.new_variable("r", helper.result.type);
  scope.line(format("{} {} = {}({}, {});", result.type.name(), result.name, helper.name, text, array->name),
             [=, array_slot = array->slot](WorkItem& item) {
               for (size_t i = 0; i < arguments.size(); ++i)
                 item.variables[helper.parameters[i].slot] = arguments[i].evaluate(item);
               item.variables[helper.array.slot] = item.variables[array_slot];
               item.call(helper.label);
             });
  scope.line("", [=](WorkItem& item) { item.variables[result.slot] = item.variables[helper.result.slot]; });
  add_to_hash(scope, result.read());
}

}  // namespace

void assign(const Scope& scope, const Variable& variable, const Expression& value, bool declare) {
  scope.line(format("{}{} = {};", declare ? variable.type.name() + " " : "", variable.name, value.text),
             [=](WorkItem& item) { item.variables[variable.slot] = value.evaluate(item); });
}

void add_to_hash(const Scope& scope, const Expression& value) {
  if (value.type.is_float) return add_to_hash(scope, canonical_bits(value));
  const Variable hash = scope.hash;
  const Type type = value.type;
  std::string text = format("{{ {} t = {};", type.name(), value.text);
  for (int lane = 0; lane < type.lanes; ++lane) {
    const std::string part = type.lanes == 1 ? "t" : format("t.s{}", lane);
    text += format(" {0} = {0} * 33 + (uint){1};", hash.name,
                   type.bits == 64 ? format("({0} ^ {0} >> 32)", part) : part);
  }
  scope.line(text + " }", [=](WorkItem& item) {
    const Value lanes = value.evaluate(item);
    int64_t& sum = item.variables[hash.slot][0];
    for (int lane = 0; lane < type.lanes; ++lane)
      sum = uint_type.wrap(sum * 33 +
                           uint_type.wrap(type.bits == 64 ? lanes[lane] ^ lanes[lane] >> 32 : lanes[lane]));
  });
}

void write_simple_statement(const Scope& scope) {
  Random& random = scope.random();
  const Features& features = scope.features();
  if (scope.mixer && random.percent(25)) return write_mixer_call(scope);
  if (features.walks && random.percent(10)) return write_walk(scope);
  if (features.volatiles && random.percent(8)) return write_volatile_rounding(scope);
  if (features.floats && random.percent(5)) return write_half_round_trip(scope);
  if (features.generic_pointers && random.percent(10)) return write_generic_access(scope);
  if (features.waiting && random.percent(6)) return write_lock(scope);
  if (features.atomics && random.percent(4)) return write_ticket(scope);
  const int kind = random.between(0, 99);
  if (kind < 2) return write_flag(scope);
  if (kind < 8) return write_neighbours(scope);
  if (kind < 27) return write_assignment(scope);
  if (kind < 38) return write_index_assignment(scope);
  if (kind < 58) return write_store(scope);
  if (kind < 64) return write_exchange(scope);
  if (kind < 75) return add_to_hash(scope, any_load(scope));
  if (kind < 81) return add_to_hash(scope, any_index(scope, 2));
  if (kind < 85) return write_guarded_load(scope);
  if (kind < 87) return write_struct_copy(scope);
  if (kind < 91) return write_pointer_move(scope);
  write_call(scope);
}

}  // namespace weft::generator
