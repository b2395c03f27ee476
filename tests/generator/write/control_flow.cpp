// Writes branches, loops, jumps and barriers. Every loop is bounded by a counter.
#include <algorithm>

#include "scope.h"

namespace weft::generator {
namespace {

constexpr int deepest_nesting = 4;

void write_body(const Scope& scope) { write_block(scope, scope.random().between(1, 3)); }

void write_if(const Scope& outer) {
  const Scope scope = enter(outer);
  const Label otherwise = scope.new_label();
  const Label end = scope.new_label();
  const Expression test = condition(scope, scope.collective());
  std::vector<size_t> frame{outer.line(format("if ({}) {{", test.text), jump_if(test, false, otherwise))};
  write_body(scope);
  const bool has_else = scope.random().percent(45);
  frame.push_back(outer.line(has_else ? "} else {" : "", jump(end)));
  outer.place(otherwise);
  if (has_else) write_body(scope);
  frame.push_back(outer.place(end, "}"));
  scope.context->program.optional_parts.push_back(frame);
}

/// The parts of `for (int counter = start; test; counter += step)`.
struct Counting {
  Variable counter;
  Expression start;
  Expression step;
  Expression test;
};

Counting draw_counting(const Scope& scope) {
  Random& random = scope.random();
  Counting loop{scope.new_variable("i", int_type), number(0), number(1)};
  Expression limit = random.percent(30)
                         ? number(random.between(2, 5))
                         : index_between(scope, 0, 4, scope.collective() || random.percent(40));
  if (!scope.collective() && random.percent(20)) {
    const bool within_group = scope.geometry().grouping != Geometry::unobserved && random.percent(70);
    loop.start = item_id(scope, within_group);
    loop.step = item_count(scope, within_group);
    limit = combine(combine(loop.step, '*', number(2)), '+', limit);
  } else if (random.percent(20)) {
    loop.start = index_between(scope, 0, 2, scope.collective());
    loop.step = number(random.between(1, 2));
  }
  loop.counter.high = std::max(limit.high, loop.start.high) + loop.step.high;
  loop.counter.uniform = scope.collective();
  const Expression count = loop.counter.read();
  const Expression also = random.percent(25) ? condition(scope, scope.collective()) : number(1);
  loop.test = {int_type,
               format("{} < {}{}", count.text, limit.text, also.text == "1" ? "" : " && " + also.text),
               [=](WorkItem& item) {
                 return Value{count.scalar(item) < limit.scalar(item) && also.scalar(item) != 0};
               }};
  return loop;
}

Action advance(const Counting& loop) {
  return [=](WorkItem& item) { item.variables[loop.counter.slot][0] += loop.step.scalar(item); };
}

void write_loop(const Scope& outer) {
  Scope scope = enter(outer);
  const Counting loop = draw_counting(scope);
  const Label top = scope.new_label();
  const Label check = scope.new_label();
  scope.break_target = {scope.new_label(), scope.team};
  scope.continue_target = {scope.new_label(), scope.team};
  scope.counters.push_back(loop.counter);

  const bool tests_first = scope.random().percent(75);
  const std::string increment = format("{} += {}", loop.counter.name, loop.step.text);
  const bool has_phase = scope.features().walks && scope.random().percent(35);
  if (has_phase) scope.phases.push_back(declare_phase(outer, 256));
  assign(outer, loop.counter, loop.start, true);
  outer.line(tests_first ? format("for (; {}; {}) {{", loop.test.text, increment) : "do {",
             jump(tests_first ? check : top));
  outer.place(top);
  write_body(scope);
  if (has_phase) advance_phase(scope, scope.phases.back());
  outer.place(scope.continue_target->label);
  outer.line("", advance(loop));
  outer.place(check);
  outer.line(tests_first ? "}" : format("}} while ({}, {});", increment, loop.test.text),
             jump_if(loop.test, true, top));
  outer.place(scope.break_target->label);
  if (outer.random().percent(30)) outer.optionally([&] { add_to_hash(outer, loop.counter.read()); });
}

/// Writes a loop that can be entered at its top or, by goto, in its middle.
void write_irreducible_loop(const Scope& outer) {
  Scope scope = enter(outer);
  const Counting loop = draw_counting(scope);
  const Label top = scope.new_label();
  const Label middle = scope.new_label();
  const Expression skips = condition(scope, scope.collective());
  scope.counters.push_back(loop.counter);

  assign(outer, loop.counter, loop.start, true);
  outer.optionally(
      [&] { outer.line(format("if ({}) goto label{};", skips.text, middle), jump_if(skips, true, middle)); });
  for (const Label label : {top, middle}) {
    outer.place(label, format("label{}:;", label));
    write_body(scope);
  }
  outer.line(format("{} += {};", loop.counter.name, loop.step.text), advance(loop));
  outer.line(format("if ({}) goto label{};", loop.test.text, top), jump_if(loop.test, true, top));
}

void write_switch(const Scope& outer) {
  Scope scope = enter(outer);
  Random& random = scope.random();
  const Expression selector = index_between(scope, 0, 7, scope.collective());
  const Label end = scope.new_label();
  scope.break_target = {end, scope.team};
  std::vector<std::pair<int, Label>> cases;
  for (int value = random.between(0, 1); value < 7; value += random.between(1, 4))
    cases.emplace_back(value, scope.new_label());
  const Label fallback = random.percent(60) ? random.pick(cases).second : end;

  outer.line(format("switch ({}) {{", selector.text), [=](WorkItem& item) {
    const auto found = std::ranges::find(cases, selector.scalar(item), &std::pair<int, Label>::first);
    item.jump(found == cases.end() ? fallback : found->second);
  });
  for (const auto& [value, label] : cases) {
    outer.place(label, format("case {}:{};", value, label == fallback ? " default:" : ""));
    write_block(scope, 1);
    if (random.percent(70)) scope.line("break;", jump(end));
  }
  outer.place(end, "}");
}

/// Writes a block whose statements, however deeply nested, may jump to its end with goto.
void write_escapable_block(const Scope& outer) {
  Scope scope = enter(outer);
  const Label end = scope.new_label();
  scope.goto_targets.push_back({end, scope.team});
  write_block(scope, 3);
  outer.place(end, format("label{}:;", end));
}

void write_return(const Scope& scope) {
  if (!scope.result) write_trace(scope);
  const Expression value = scope.result ? any_value(scope, scope.result->type, 1) : Expression{};
  scope.line(format("return {};", value.text), [=, result = scope.result](WorkItem& item) {
    if (result) item.variables[result->slot] = value.evaluate(item);
    item.leave_function();
  });
}

void write_jump(const Scope& outer) {
  const Scope scope = enter(outer);
  Random& random = scope.random();
  std::vector<std::pair<std::string, Label>> jumps;
  if (scope.break_target) jumps.emplace_back("break;", scope.break_target->label);
  if (scope.continue_target) jumps.emplace_back("continue;", scope.continue_target->label);
  for (const Target& target : scope.goto_targets)
    jumps.emplace_back(format("goto label{};", target.label), target.label);
  const bool returns = scope.return_target && random.percent(scope.result ? 50 : 20);
  if (!returns && jumps.empty()) return write_simple_statement(outer);

  const Label stay = scope.new_label();
  const Expression test = condition(scope, scope.collective());
  outer.line(format("if ({}) {{", test.text), jump_if(test, false, stay));
  write_block(scope, random.between(0, 1));
  if (returns) {
    write_return(scope);
  } else {
    const auto& [text, label] = random.pick(jumps);
    scope.line(text, jump(label));
  }
  outer.place(stay, "}");
}

/// Declares a variable that stays live across other statements, and is initialised only in the work-items
/// that later read it.
void write_partly_defined_variable(const Scope& scope) {
  Random& random = scope.random();
  const Variable defined = scope.new_variable("defined", int_type);
  const Expression value = random.percent(60) ? any_load(scope) : any_value(scope, any_data_type(scope), 1);
  const Variable variable = scope.new_variable("w", value.type);
  const auto if_defined = [&](const std::function<void()>& write) {
    const Label end = scope.new_label();
    scope.line(format("if ({}) {{", defined.name), jump_if(defined.read(), false, end));
    write();
    scope.place(end, "}");
  };

  assign(scope, defined, condition(scope), true);
  scope.line(format("{} {};", variable.type.name(), variable.name));
  if_defined([&] { assign(scope, variable, value); });
  write_body(scope);
  if_defined([&] { add_to_hash(scope, variable.read()); });
}

/// Writes statements between two barriers, with new sharing rules for the work-group's arrays.
void write_barrier_interval(const Scope& outer) {
  Scope scope = outer;
  ++scope.depth;
  for (SharedArray& shared : scope.shared)
    if (shared.within_group) shared = with_any_rule(scope, shared);
  // Forbid jumps, which would skip the second barrier, and calls, because the helper functions follow the old
  // rules.
  scope.break_target = scope.continue_target = std::nullopt;
  scope.goto_targets.clear();
  if (scope.result) scope.return_target.reset();
  scope.helpers.clear();

  outer.optionally([&] { write_barrier(outer); });
  write_block(scope, scope.random().between(1, 4));
  outer.optionally([&] { write_barrier(outer); });
}

void write_statement(const Scope& scope) {
  Random& random = scope.random();
  if (--scope.context->statements_left < 0) return write_simple_statement(scope);
  const Features& features = scope.features();
  const bool is_whole_group = scope.team == Team::group;
  const bool has_collectives = features.sub_groups || (features.group_functions && is_whole_group);
  if (scope.collective() && has_collectives && random.percent(30)) return write_collective(scope);
  if (is_whole_group && features.waiting && features.audience.independent_sub_groups && random.percent(20))
    return write_ordered_handoff(scope);
  if (is_whole_group && features.group_functions && features.local_memory && random.percent(15))
    return write_async_copy(scope);
  if (features.state_machines && scope.depth < 3 && random.percent(20)) return write_state_machine(scope);
  if (is_whole_group && random.percent(25)) {
    const int kind = random.between(0, 9);
    return kind < 5   ? write_barrier_interval(scope)
           : kind < 9 ? write_barrier(scope)
                      : write_tree_reduction(scope);
  }
  const int kind = random.between(0, 99);
  if (kind < 15) return write_jump(scope);
  if (kind < 55 || scope.depth >= deepest_nesting) return write_simple_statement(scope);
  if (kind < 59) return write_partly_defined_variable(scope);
  if (kind < 74) return write_if(scope);
  if (kind < 88) return write_loop(scope);
  if (kind < 93) return write_switch(scope);
  if (kind < 96) return write_irreducible_loop(scope);
  write_escapable_block(scope);
}

}  // namespace

Action jump(Label label) {
  return [=](WorkItem& item) { item.jump(label); };
}

Action jump_if(const Expression& test, bool outcome, Label label) {
  return [=](WorkItem& item) {
    if ((test.scalar(item) != 0) == outcome) item.jump(label);
  };
}

Scope enter(const Scope& outer) {
  Scope scope = outer;
  ++scope.indent;
  ++scope.depth;
  if (!outer.random().percent(55))
    scope.team = Team::item;
  else if (outer.collective() && outer.features().sub_groups && outer.random().percent(50))
    scope.team = Team::sub_group;
  const auto needs_more = [&](const Target& target) { return target.team > scope.team; };
  for (std::optional<Target>* target : {&scope.break_target, &scope.continue_target, &scope.return_target})
    if (*target && needs_more(**target)) target->reset();
  std::erase_if(scope.goto_targets, needs_more);
  return scope;
}

void write_block(const Scope& scope, int statements) {
  for (int i = 0; i < statements; ++i) scope.optionally([&] { write_statement(scope); });
}

}  // namespace weft::generator
