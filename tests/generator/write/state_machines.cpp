// Writes random control-flow graphs of labels and gotos. Most are irreducible, with overlapping loops that
// have several entries.
#include "scope.h"

namespace weft::generator {
namespace {

struct Machine {
  std::vector<Label> states;
  Label end = 0;
  Variable fuel;  ///< Decremented in each state, so that the machine terminates.
  Variable tape;  ///< Bits that select the transitions. Each state shifts them right by one.
};

Expression tape_bit(const Machine& machine, int bit) {
  return by_lane(int_type, format("({} >> {} & 1)", machine.tape.name, bit), machine.tape.read(),
                 [=](int64_t x) { return x >> bit & 1; });
}

void write_goto_if(const Scope& scope, const Expression& test, Label label) {
  scope.optionally(
      [&] { scope.line(format("if ({}) goto label{};", test.text, label), jump_if(test, true, label)); });
}

void write_transitions(const Scope& scope, const Machine& machine) {
  Random& random = scope.random();
  if (random.percent(12)) {
    const std::array targets{random.pick(machine.states), random.pick(machine.states),
                             random.pick(machine.states)};
    scope.optionally([&] {
      scope.line(
          format("switch ({} & 3) {{ case 0: goto label{}; case 1: goto label{}; case 2: goto label{}; }}",
                 machine.tape.name, targets[0], targets[1], targets[2]),
          [=](WorkItem& item) {
            const int64_t symbol = item.variables[machine.tape.slot][0] & 3;
            if (symbol < 3) item.jump(targets[symbol]);
          });
    });
  } else if (random.percent(90)) {
    const Expression test =
        random.percent(75) ? tape_bit(machine, 0) : condition(scope, scope.collective(), 0);
    write_goto_if(scope, test, random.pick(machine.states));
  }
  const Label next = random.pick(machine.states);
  if (random.percent(75)) scope.optionally([&] { scope.line(format("goto label{};", next), jump(next)); });
}

void write_state(const Scope& scope, const Machine& machine, Label state, bool has_statement) {
  const Variable hash = scope.hash;
  scope.line(format("if (--{} < 0) goto label{}; {} >>= 1; {} = {} * 5 + {};", machine.fuel.name, machine.end,
                    machine.tape.name, hash.name, hash.name, state),
             [=](WorkItem& item) {
               if (--item.variables[machine.fuel.slot][0] < 0) return item.jump(machine.end);
               item.variables[machine.tape.slot][0] >>= 1;
               item.variables[hash.slot][0] = uint_type.wrap(item.variables[hash.slot][0] * 5 + state);
             });
  if (has_statement) write_block(scope, 1);
  write_transitions(scope, machine);
}

}  // namespace

void write_state_machine(const Scope& outer) {
  Scope scope = enter(outer);
  ++scope.depth;
  Random& random = scope.random();
  const bool uniform = scope.collective();
  Machine machine{.end = scope.new_label(),
                  .fuel = scope.new_variable("fuel", int_type),
                  .tape = scope.new_variable("tape", uint_type)};
  for (int i = random.pick({2, 3, 3, 4, 5, 5, 7, 10}); i > 0; --i)
    machine.states.push_back(scope.new_label());
  scope.goto_targets.push_back({random.pick(machine.states), scope.team});

  assign(outer, machine.fuel,
         combine(index_between(scope, 0, 7, uniform || random.percent(40)), '+', number(3)), true);
  const Expression seed = uniform ? any_index(scope, 1, true) : any_value(scope, uint_type, 0);
  assign(outer, machine.tape,
         by_lane(uint_type, format("(uint){} * 0x9e3779b9u >> 12", seed.text), seed,
                 [](int64_t x) { return uint_type.wrap(static_cast<uint64_t>(x) * 0x9e3779b9) >> 12; }),
         true);
  for (int i = random.pick({0, 1, 1, 2}); i > 0; --i)
    write_goto_if(outer, tape_bit(machine, 16 + i), random.pick(machine.states));
  for (const Label state : machine.states) {
    outer.place(state, format("label{}: {{", state));
    scope.optionally(
        [&] { write_state(scope, machine, state, random.between(1, machine.states.size()) <= 2); });
    outer.line("}");
  }
  outer.place(machine.end, format("label{}:;", machine.end));
}

}  // namespace weft::generator
