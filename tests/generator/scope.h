// What the generator's files share: the names that a statement may use, and the rules that keep it defined.
//
// Two calls that draw random numbers never share a C++ expression, whose order of evaluation is open.
#pragma once

#include <fmt/format.h>

#include "evaluator.h"
#include "random.h"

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

/// The name of an array, or a pointer into one.
struct Pointer {
  std::string name;
  std::string space;
  Type element;
  int length = 0;  ///< In elements.
  int slot = 0;
  bool movable = false;  ///< It is a variable, and so is aligned only as its elements are.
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
  bool within_group = true;  ///< Otherwise all groups use it, and so its rule never changes.
  int cell_lanes = 1;
  int cells_per_item = 1;
  Rule rule = owned;
  int variant = 0;  ///< Who has which cells, or which atomic operation is allowed.
};

struct Target {
  Label label = 0;
  bool collective = false;  ///< All of a group must jump there together.
};

struct Helper {
  std::string name;
  Label label = 0;
  bool collective = false;
  std::vector<Variable> parameters;
  Pointer array;  ///< Its last parameter.
  Variable result;
};

/// What stays the same throughout a program.
struct Context {
  Random random;
  Program program;
  int dimensions = 1;
  bool small_offsets = true;
  int statements_left = 0;
  int next_label = 0;
};

struct Scope {
  Context* context = nullptr;
  int indent = 0;
  int depth = 0;            ///< Of nested statements.
  bool collective = false;  ///< All of a group is here together, so there may be barriers.

  Variable hash;  ///< Gathers values, and ends up in `trace`.
  Pointer trace;
  std::vector<Variable> data;
  std::vector<Variable> indices;
  std::vector<Variable> counters;  ///< Indices that must not be assigned.
  std::vector<Pointer> inputs;
  std::vector<Pointer> privates;
  std::vector<Shared> shared;
  Pointer tickets;
  std::vector<Helper> helpers;

  std::optional<Target> break_target;
  std::optional<Target> continue_target;
  std::vector<Target> goto_targets;
  std::optional<Target> return_target;
  std::optional<Variable> result;  ///< In a helper.

  Random& random() const { return context->random; }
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

// indices.cpp. With `uniform`, the result is the same in all of a group's work-items.
extern const char* const id_macros;
Expression number(int value);
Expression item_id(bool within_group);
Expression item_count(bool within_group);
Expression group_number();
Expression combine(const Expression& a, char operation, const Expression& b);
Expression any_index(const Scope& scope, int depth, bool uniform = false);
Expression index_between(const Scope& scope, int low, int high, bool uniform = false);
Expression condition(const Scope& scope, bool uniform = false, int depth = 1);

// expressions.cpp.
Type any_scalar_type(Random& random);
Type any_type(Random& random);
Expression constant(Random& random, Type type);
Expression convert(Random& random, const Expression& value, Type type);
Expression any_value(const Scope& scope, Type type, int depth);

// accesses.cpp.
Expression any_load(const Scope& scope, bool uniform = false);
void write_store(const Scope& scope);
void write_exchange(const Scope& scope);
void write_guarded_load(const Scope& scope);
void write_row_walk(const Scope& scope);
void write_struct_copy(const Scope& scope);
void write_pointer_move(const Scope& scope);
void write_ticket(const Scope& scope);
void write_reduction(const Scope& scope);
void write_trace(const Scope& scope);
void write_barrier(const Scope& scope);
/// Draws a new rule.
Shared with_any_rule(Random& random, Shared shared);
Address address_of(Item& item, const Pointer& pointer, int64_t element);

// statements.cpp.
void assign(const Scope& scope, const Variable& variable, const Expression& value, bool declare = false);
void add_to_hash(const Scope& scope, const Expression& value);
void write_simple_statement(const Scope& scope);

// control_flow.cpp.
void write_block(const Scope& scope, int statements);

}  // namespace weft::generator
