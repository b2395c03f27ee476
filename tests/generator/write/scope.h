// Declarations shared by the files that write a kernel. A Scope holds the variables and arrays that a
// statement may use, and the rules that keep it free of undefined behaviour.
//
// Never put two calls that draw random numbers in one C++ expression: their order of evaluation is
// unspecified, so a seed would give different kernels with different compilers.
#pragma once

#include <fmt/format.h>

#include "evaluate/evaluator.h"
#include "profile.h"

namespace weft::generator {

using fmt::format;

/// An OpenCL C expression, with a function that computes its value in the evaluator.
struct Expression {
  Type type;
  std::string text;  ///< OpenCL C of exactly `type`, which binds as tightly as a cast.
  std::function<Value(WorkItem&)> evaluate;
  // The bounds of an *index*: an int expression whose range is known, so that the generator can rule out
  // overflow and out-of-bounds accesses.
  int low = 0;
  int high = 0;

  int64_t scalar(WorkItem& item) const { return evaluate(item)[0]; }
};

template <class Function>
Expression index(std::string text, int low, int high, const Function& function) {
  return {int_type, std::move(text),
          [=](WorkItem& item) { return Value{static_cast<int64_t>(function(item))}; }, low, high};
}

/// Returns an expression that applies `function` to each lane of `operand`, and records any float subnormal
/// involved.
Expression by_lane(Type type, std::string text, const Expression& operand,
                   std::function<int64_t(int64_t)> function);
/// Returns a function that evaluates `a`, and also `b` and `c` if `pattern` contains {b} and {c}. Unused
/// operands are zero.
std::function<std::array<Value, 3>(WorkItem&)> operands_in(std::string_view pattern, const Expression& a,
                                                           const Expression& b, const Expression& c);
void note_denormals(WorkItem& item, Type type, const Value& value);

struct Variable {
  Type type;
  std::string name;
  int slot = 0;
  int low = 0;
  int high = 0;
  bool uniform = false;  ///< Has the same value in all work-items of a group.

  Expression read() const {
    return {type, name, [slot = slot](WorkItem& item) { return item.variables[slot]; }, low, high};
  }
};

/// An extra loop counter that overflows on purpose, like a phase accumulator. Its bits from `shift` up are
/// used as an index.
struct PhaseCounter {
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
  /// True for a pointer variable or a cast, which has only the alignment of its element type.
  bool movable = false;
  std::optional<Expression> first_byte;  ///< For a cast: its byte offset from the pointer in `slot`.
};

/// A memory location: `lanes` consecutive elements, starting at element `cell * lanes`.
struct Place {
  Pointer pointer;
  int lanes = 1;
  Expression cell;

  Type type() const { return pointer.element.with_lanes(lanes); }
  Address address(WorkItem& item) const;
};

/// An array that several work-items access. Its sharing rule prevents data races, and changes only at
/// barriers.
struct SharedArray {
  enum Rule {
    owned,      ///< Each work-item accesses only its own cells.
    exclusive,  ///< Only one work-item accesses the array.
    read_only,
    atomic,
  };

  Pointer pointer;
  /// A second kernel argument that may alias `pointer`, and follows the same rule.
  std::optional<Pointer> alias;
  bool within_group = true;  ///< If false, all work-groups share the array, so its rule never changes.
  int cell_lanes = 1;
  int cells_per_item = 1;
  Rule rule = owned;
  /// Selects which work-item owns which cells, or which atomic operation is allowed.
  int pattern_choice = 0;
};

/// The set of work-items that are known to reach a statement together, without divergence.
enum class Team { item, sub_group, group };

/// The destination of a break, continue, goto or return.
struct Target {
  Label label = 0;
  Team team = Team::item;  ///< The work-items that must take the jump together.
};

/// A generated function that the kernel may call.
struct Helper {
  std::string name;
  Label label = 0;
  Team team = Team::item;
  std::vector<Variable> parameters;
  Pointer array;  ///< The function's last parameter: a pointer to a private array.
  Variable result;
};

/// A generated function `uint mixer(element* r, const element* a, uint v)`, for private arrays.
struct Mixer {
  Type element;
  std::function<uint32_t(WorkItem&, Address r, Address a, uint32_t v)> run;
};

/// The generator's state for a whole program, shared by all its scopes.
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
  int depth = 0;  ///< The nesting depth of compound statements.
  Team team = Team::item;

  Variable hash;  ///< Accumulates computed values. The kernel finally stores it in the `trace` buffer.
  Pointer trace;
  std::vector<Variable> data;
  std::vector<Variable> indices;
  std::vector<Variable> counters;  ///< Loop counters: indices that statements must not assign.
  std::vector<PhaseCounter> phases;
  std::vector<Pointer> inputs;
  std::vector<Pointer> privates;
  std::vector<SharedArray> shared;
  SharedArray sink;  ///< An output buffer that the kernel never reads.
  Pointer flags;
  Pointer victim;  ///< A buffer that only a planted fault uses.
  Pointer tickets;
  Pointer locks;
  Pointer locked;  ///< For each lock, a counter that it protects.
  std::vector<Pointer> mailboxes;
  std::vector<Helper> helpers;
  std::optional<Mixer> mixer;

  std::optional<Target> break_target;
  std::optional<Target> continue_target;
  std::vector<Target> goto_targets;
  std::optional<Target> return_target;
  std::optional<Variable> result;  ///< The return value, inside a helper function.

  Random& random() const { return context->random; }
  const Geometry& geometry() const { return context->geometry; }
  const Features& features() const { return context->features; }
  /// True if branch conditions must be uniform, so that `team` does not diverge.
  bool collective() const { return team != Team::item; }
  Label new_label() const { return context->next_label++; }
  Variable new_variable(const std::string& prefix, Type type) const {
    const int slot = context->program.variable_count++;
    return {type, prefix + std::to_string(slot), slot};
  }

  /// line() and place() append a step to the program, and return its index.
  size_t line(std::string text, std::function<void(WorkItem&)> action = {}) const {
    context->program.steps.push_back({indent, std::move(text), std::move(action)});
    return context->program.steps.size() - 1;
  }
  size_t place(Label label, std::string text = "") const {
    context->program.steps.push_back({indent, std::move(text), {}, label});
    return context->program.steps.size() - 1;
  }
  /// Calls `write`, and marks the steps that it appends as a part that the shrinker may remove.
  void optionally(const std::function<void()>& write) const {
    std::vector<size_t> part;
    size_t step = context->program.steps.size();
    write();
    while (step < context->program.steps.size()) part.push_back(step++);
    context->program.optional_parts.push_back(std::move(part));
  }
};

// indices.cpp. With `uniform`, the result has the same value in all work-items of the scope's team.
std::string id_macros(const Geometry& geometry);
Expression number(int value);
Expression argument(int which);
Expression item_id(const Scope& scope, bool within_group);
Expression item_count(const Scope& scope, bool within_group);
Expression group_number(const Scope& scope);
Expression combine(const Expression& a, char operation, const Expression& b);
/// Returns a constant within `distance` of a point where signed or unsigned arithmetic wraps.
Expression near_edge(Random& random, Type type, int distance);
/// Returns `start + stride * id` in an integer scalar type, for a work-item id or a loop counter. The start
/// is chosen so that the value soon wraps.
Expression wrapping_value(const Scope& scope, Type type);
Expression any_index(const Scope& scope, int depth, bool uniform = false);
Expression index_between(const Scope& scope, int low, int high, bool uniform = false);

// conditions.cpp.
Expression condition(const Scope& scope, bool uniform = false, int depth = 1);

// wrapping.cpp.
/// Reduces any integer to [0, count) as real programs do: with a mask, a remainder, shifts or a narrowing
/// cast.
Expression wrap_into(const Scope& scope, const Expression& value, int count);
/// Declares a phase counter for indexing a table of `count` entries.
PhaseCounter declare_phase(const Scope& scope, int count);
Expression phase_index(const Scope& scope, const PhaseCounter& phase, int count);
void advance_phase(const Scope& scope, const PhaseCounter& phase);

// walks.cpp.
void write_walk(const Scope& outer);
void write_product(const Scope& outer);
void write_neighbours(const Scope& scope);

// expressions.cpp.
Type any_scalar_type(Random& random);
Type any_type(Random& random);
/// Unlike any_scalar_type and any_type, may return a floating-point type.
Type any_data_type(const Scope& scope);
/// Returns a constant of an integer scalar type.
Expression literal(Type type, uint64_t bits);
Expression constant(Random& random, Type type);
Expression convert(Random& random, const Expression& value, Type type);
Expression any_value(const Scope& scope, Type type, int depth);
/// Returns the text that converts to `type`: a cast for a scalar, and convert_T for a vector.
std::string converter(Type type);

// integers.cpp.
Expression any_integer_operation(const Scope& scope, const Expression& a, const Expression& b,
                                 const Expression& c);
/// Returns one step of a reduction, such as `total + value`.
Expression accumulate_integer(const Scope& scope, const Expression& total, const Expression& value);

// floats.cpp.
Expression convert_real(Random& random, const Expression& value, Type type);
/// Returns the bits of a floating-point value as an unsigned integer. All NaNs give the same bits.
Expression canonical_bits(const Expression& value);
/// Turns -0 into +0. Needed after fmin and fmax, which may return a zero of either sign.
Expression without_negative_zero(const Expression& value);
Expression any_real_operation(Random& random, const Expression& a, const Expression& b, const Expression& c);
/// Returns one step of a floating-point reduction. The caller must apply without_negative_zero to the final
/// total.
Expression accumulate_real(Random& random, const Expression& total, const Expression& value);
void write_volatile_rounding(const Scope& scope);
void write_half_round_trip(const Scope& scope);

// accesses.cpp.
Address address_of(WorkItem& item, const Pointer& pointer, int64_t element);
/// Picks a shared array, favouring those through which a group's work-items currently communicate.
const SharedArray& any_shared(const Scope& scope);
Pointer pointer_or_alias(const Scope& scope, const SharedArray& shared);
/// Returns the index of the cells that the current work-item owns: a permutation of the work-item ids.
Expression owner_of(const Scope& scope, const SharedArray& shared);
Place own_cell(const Scope& scope, const SharedArray& shared);
Place any_place_in(const Scope& scope, Pointer pointer, bool uniform = false);
Expression any_load(const Scope& scope, bool uniform = false);
void store(const Scope& scope, const Place& place, const Expression& value);
void write_store(const Scope& scope);
void write_exchange(const Scope& scope);
void write_guarded_load(const Scope& scope);
void write_flag(const Scope& scope);
void write_tree_reduction(const Scope& scope);
void write_trace(const Scope& scope);
void write_barrier(const Scope& scope);
/// Returns a copy of `shared` with a new random sharing rule.
SharedArray with_any_rule(const Scope& scope, SharedArray shared);

// pointers.cpp.
/// Returns `pointer`, or sometimes a cast of it: to another element type, at a byte offset, by way of an
/// integer or of memory, or to the generic address space.
Pointer any_view(const Scope& scope, const Pointer& pointer, bool uniform);
void write_struct_copy(const Scope& scope);
void write_pointer_move(const Scope& scope);
void write_generic_access(const Scope& scope);

// atomics.cpp.
void write_update(const Scope& scope, const SharedArray& shared);
void write_ticket(const Scope& scope);
void write_lock(const Scope& scope);
void write_ordered_handoff(const Scope& scope);

// collectives.cpp.
/// Appends the collective operation `text`. In the evaluator, each work-item of `team` contributes `value`,
/// and its `result` is `combine(work-item, all contributions, its index in the team)`.
void write_collective_step(const Scope& scope, Team team, const std::string& text, const Expression& value,
                           const Variable& result,
                           const std::function<Value(WorkItem&, const std::vector<Value>&, int)>& combine);
void write_collective(const Scope& scope);
void write_warp_exchanges(const Scope& scope);
void write_async_copy(const Scope& scope);

// statements.cpp.
void assign(const Scope& scope, const Variable& variable, const Expression& value, bool declare = false);
void add_to_hash(const Scope& scope, const Expression& value);
void write_simple_statement(const Scope& scope);

// control_flow.cpp.
using Action = std::function<void(WorkItem&)>;
Action jump(Label label);
Action jump_if(const Expression& test, bool outcome, Label label);
/// Returns the scope for the body of a compound statement. If that scope is collective(), the statement's
/// conditions must be uniform.
Scope enter(const Scope& outer);
void write_block(const Scope& scope, int statements);

// faults.cpp.
/// Writes code that, depending on the data, has a data race or uses an uninitialised value. No
/// synchronisation may follow it.
void plant_fault(const Scope& scope);

// subroutines.cpp.
Mixer write_mixer(const Scope& scope, Type element);
void write_mixer_call(const Scope& scope);

// state_machines.cpp.
void write_state_machine(const Scope& outer);

// parameters.cpp.
std::string declaration(const Pointer& pointer);
std::string array_declaration(const Pointer& pointer);
Pointer add_array(const Scope& scope, const char* prefix, Array::Kind kind, Type element, int length);
/// Makes the evaluator's pointers point at their arrays.
void point_at_arrays(const Scope& scope, const std::vector<Pointer>& pointers);
Array& array_of(const Scope& scope, const Pointer& pointer);
/// Adds to the scope the arrays that the kernel and all helper functions can access, and returns them in
/// parameter order.
std::vector<Pointer> add_parameters(Scope& scope);

}  // namespace weft::generator
