// What the generator's files share: the names that a statement may use, and the rules that keep it defined.
//
// Two calls that draw random numbers never share a C++ expression, whose order of evaluation is open.
#pragma once

#include <fmt/format.h>

#include "evaluate/evaluator.h"
#include "profile.h"

namespace weft::generator {

using fmt::format;

struct Expression {
  Type type;
  std::string text;  ///< Has exactly that type, and binds as tightly as a cast.
  std::function<Value(Item&)> evaluate;
  // An *index* is an int whose bounds are known, so that it can overflow nothing and stay inside an array.
  int low = 0;
  int high = 0;

  int64_t scalar(Item& item) const { return evaluate(item)[0]; }
};

template <class Function>
Expression index(std::string text, int low, int high, const Function& function) {
  return {int_type, std::move(text), [=](Item& item) { return Value{static_cast<int64_t>(function(item))}; },
          low, high};
}

/// Applies `function` to each lane of an operand. Records the float denormals that it meets.
Expression by_lane(Type type, std::string text, const Expression& operand,
                   std::function<int64_t(int64_t)> function);
/// Evaluates those of the three operands that a pattern names as {a}, {b} and {c}. The others are zeros.
std::function<std::array<Value, 3>(Item&)> operands_in(std::string_view pattern, const Expression& a,
                                                       const Expression& b, const Expression& c);
void note_denormals(Item& item, Type type, const Value& value);

struct Variable {
  Type type;
  std::string name;
  int slot = 0;
  int low = 0;
  int high = 0;
  bool uniform = false;  ///< The same in all of a group's work-items.

  Expression read() const {
    return {type, name, [slot = slot](Item& item) { return item.variables[slot]; }, low, high};
  }
};

/// A loop's second counter, which overflows on purpose. Indices are made of its bits from `shift` up.
struct Phase {
  Variable variable;
  Expression step;
  int shift = 0;
};

/// The name of an array, or a pointer into one.
struct Pointer {
  std::string name;
  std::string space;
  Type element;
  int length = 0;  ///< In elements.
  int slot = 0;
  bool movable = false;  ///< It is a variable or a cast, and so is aligned only as its elements are.
  std::optional<Expression> first_byte;  ///< Of a cast, from where the variable in `slot` points.
};

/// `lanes` elements, from element `cell * lanes` on.
struct Place {
  Pointer pointer;
  int lanes = 1;
  Expression cell;

  Type type() const { return pointer.element.with_lanes(lanes); }
  Address address(Item& item) const;
};

/// An array of cells that several work-items use, under a rule that changes only at barriers.
struct Shared {
  enum Rule {
    owned,      ///< Each work-item has its own cells.
    exclusive,  ///< One work-item has them all.
    read_only,
    atomic,
  };

  Pointer pointer;
  std::optional<Pointer> twin;  ///< Another argument under the same rule, which may be the same memory.
  bool within_group = true;     ///< Otherwise all groups use it, and so its rule never changes.
  int cell_lanes = 1;
  int cells_per_item = 1;
  Rule rule = owned;
  int variant = 0;  ///< Who has which cells, or which atomic operation is allowed.
};

/// The work-items that are known to reach a statement together.
enum class Team { item, sub_group, group };

struct Target {
  Label label = 0;
  Team team = Team::item;  ///< Must jump there together.
};

struct Helper {
  std::string name;
  Label label = 0;
  Team team = Team::item;
  std::vector<Variable> parameters;
  Pointer array;  ///< Its last parameter.
  Variable result;
};

/// What stays the same throughout a program.
struct Context {
  Random random;
  Program program;
  Geometry geometry;
  Features features;
  int statements_left = 0;
  int next_label = 0;
};

struct Scope {
  Context* context = nullptr;
  int indent = 0;
  int depth = 0;  ///< Of nested statements.
  Team team = Team::item;

  Variable hash;  ///< Gathers values, and ends up in `trace`.
  Pointer trace;
  std::vector<Variable> data;
  std::vector<Variable> indices;
  std::vector<Variable> counters;  ///< Indices that must not be assigned.
  std::vector<Phase> phases;
  std::vector<Pointer> inputs;
  std::vector<Pointer> privates;
  std::vector<Shared> shared;
  Shared sink;  ///< Is never read.
  Pointer flags;
  Pointer tickets;
  Pointer locks;
  Pointer locked;  ///< A counter for each lock.
  std::vector<Pointer> mailboxes;
  std::vector<Helper> helpers;

  std::optional<Target> break_target;
  std::optional<Target> continue_target;
  std::vector<Target> goto_targets;
  std::optional<Target> return_target;
  std::optional<Variable> result;  ///< In a helper.

  Random& random() const { return context->random; }
  const Geometry& geometry() const { return context->geometry; }
  const Features& features() const { return context->features; }
  /// Whether a branch must be uniform, to keep the team together.
  bool collective() const { return team != Team::item; }
  Label new_label() const { return context->next_label++; }
  Variable new_variable(const std::string& prefix, Type type) const {
    const int slot = context->program.variable_count++;
    return {type, prefix + std::to_string(slot), slot};
  }

  /// These append a step, and return its number.
  size_t line(std::string text, std::function<void(Item&)> action = {}) const {
    context->program.steps.push_back({indent, std::move(text), std::move(action)});
    return context->program.steps.size() - 1;
  }
  size_t place(Label label, std::string text = "") const {
    context->program.steps.push_back({indent, std::move(text), {}, label});
    return context->program.steps.size() - 1;
  }
  /// Lets the shrinker leave out all that `write` appends.
  void optionally(const std::function<void()>& write) const {
    std::vector<size_t> part;
    size_t step = context->program.steps.size();
    write();
    while (step < context->program.steps.size()) part.push_back(step++);
    context->program.optional_parts.push_back(std::move(part));
  }
};

// indices.cpp. With `uniform`, the result is the same in all of the scope's team.
std::string id_macros(const Geometry& geometry);
Expression number(int value);
Expression argument(int which);
Expression item_id(const Scope& scope, bool within_group);
Expression item_count(const Scope& scope, bool within_group);
Expression group_number(const Scope& scope);
Expression combine(const Expression& a, char operation, const Expression& b);
/// A number within `distance` of where the type overflows, with a sign or without.
Expression near_edge(Random& random, Type type, int distance);
/// An id or a counter with a stride, from a start at which it soon overflows an integer scalar type.
Expression overflowing(const Scope& scope, Type type);
Expression any_index(const Scope& scope, int depth, bool uniform = false);
Expression index_between(const Scope& scope, int low, int high, bool uniform = false);

// conditions.cpp.
Expression condition(const Scope& scope, bool uniform = false, int depth = 1);

// wrapping.cpp.
/// Brings any integer into [0, count) as programs do: by a mask, a remainder, shifts or a narrow type.
Expression wrap_into(const Scope& scope, const Expression& value, int count);
/// Declares one that suits a table of `count` entries.
Phase declare_phase(const Scope& scope, int count);
Expression phase_index(const Scope& scope, const Phase& phase, int count);
void advance_phase(const Scope& scope, const Phase& phase);

// walks.cpp.
void write_walk(const Scope& outer);
void write_neighbours(const Scope& scope);

// expressions.cpp.
Type any_scalar_type(Random& random);
Type any_type(Random& random);
/// May be a floating-point type, unlike the two above.
Type any_data_type(const Scope& scope);
/// Of an integer scalar type.
Expression literal(Type type, uint64_t bits);
Expression constant(Random& random, Type type);
Expression convert(Random& random, const Expression& value, Type type);
Expression any_value(const Scope& scope, Type type, int depth);
/// A cast for a scalar type, and otherwise the name of a conversion.
std::string converter(Type type);

// integers.cpp.
Expression any_integer_operation(const Scope& scope, const Expression& a, const Expression& b,
                                 const Expression& c);
/// One step of a reduction, such as `total + value`.
Expression accumulate_integer(const Scope& scope, const Expression& total, const Expression& value);

// floats.cpp.
Expression convert_real(Random& random, const Expression& value, Type type);
/// A float's bits, as an unsigned integer. All NaNs give the same.
Expression canonical_bits(const Expression& value);
/// fmin and fmax may give either zero, so their results pass through this.
Expression without_negative_zero(const Expression& value);
Expression any_real_operation(Random& random, const Expression& a, const Expression& b, const Expression& c);
/// The total must pass through without_negative_zero in the end.
Expression accumulate_real(Random& random, const Expression& total, const Expression& value);
void write_guarded_rounding(const Scope& scope);
void write_half_round_trip(const Scope& scope);

// accesses.cpp.
Address address_of(Item& item, const Pointer& pointer, int64_t element);
/// Favours the arrays through which work-items are talking to each other.
const Shared& any_shared(const Scope& scope);
Pointer any_name_of(const Scope& scope, const Shared& shared);
/// Whose cells a work-item has.
Expression owner_of(const Scope& scope, const Shared& shared);
Place own_cell(const Scope& scope, const Shared& shared);
Place anywhere(const Scope& scope, Pointer pointer, bool uniform = false);
Expression any_load(const Scope& scope, bool uniform = false);
void store(const Scope& scope, const Place& place, const Expression& value);
void write_store(const Scope& scope);
void write_exchange(const Scope& scope);
void write_guarded_load(const Scope& scope);
void write_flag(const Scope& scope);
void write_reduction(const Scope& scope);
void write_trace(const Scope& scope);
void write_barrier(const Scope& scope);
/// Draws a new rule.
Shared with_any_rule(const Scope& scope, Shared shared);

// pointers.cpp.
/// Sometimes casts the pointer: to another type, to any byte, through an integer or memory, or to a generic
/// pointer.
Pointer any_view(const Scope& scope, const Pointer& pointer, bool uniform);
void write_struct_copy(const Scope& scope);
void write_pointer_move(const Scope& scope);
void write_generic_access(const Scope& scope);

// atomics.cpp.
void write_update(const Scope& scope, const Shared& shared);
void write_ticket(const Scope& scope);
void write_lock(const Scope& scope);
void write_relay(const Scope& scope);

// collectives.cpp.
/// Appends `text`, at which each member of the team offers `value` and gets what `combine` makes of all the
/// offers. That is also given the member's own place among them.
void write_meeting(const Scope& scope, Team team, const std::string& text, const Expression& value,
                   const Variable& result,
                   const std::function<Value(Item&, const std::vector<Value>&, int)>& combine);
void write_collective(const Scope& scope);
void write_async_copy(const Scope& scope);

// statements.cpp.
void assign(const Scope& scope, const Variable& variable, const Expression& value, bool declare = false);
void add_to_hash(const Scope& scope, const Expression& value);
void write_simple_statement(const Scope& scope);

// control_flow.cpp.
using Action = std::function<void(Item&)>;
Action jump(Label label);
Action jump_if(const Expression& test, bool outcome, Label label);
/// The scope inside a compound statement. If it is still collective, the statement's tests must be uniform.
Scope enter(const Scope& outer);
void write_block(const Scope& scope, int statements);

// state_machines.cpp.
void write_state_machine(const Scope& outer);

// parameters.cpp.
std::string declaration(const Pointer& pointer);
std::string array_declaration(const Pointer& pointer);
Pointer add_array(const Scope& scope, const char* prefix, Array::Kind kind, Type element, int length);
Array& array_of(const Scope& scope, const Pointer& pointer);
/// Adds the arrays that all functions see to the scope, and returns them in order.
std::vector<Pointer> add_parameters(Scope& scope);

}  // namespace weft::generator
