// A whole program: its arrays, helper functions, kernel and launches.
#include <algorithm>

#include "scope.h"

namespace weft::generator {
namespace {

constexpr int input_length = 4096;
constexpr int helper_array_length = 4;

Launch draw_launch(Context& context, bool ragged) {
  Random& random = context.random;
  for (;;) {
    Launch launch{.dimensions = context.dimensions};
    const bool has_offset = !context.small_offsets || random.percent(40);
    uint64_t group_items = 1;
    uint64_t groups = 1;
    for (int d = 0; d < launch.dimensions; ++d) {
      const uint64_t size =
          random.percent(65) ? 1 << random.between(d == 0 ? 1 : 0, 7) : random.between(1, d == 0 ? 70 : 7);
      launch.local[d] = size;
      launch.global[d] = size * random.between(1, 3);
      if (ragged && random.percent(35)) launch.global[d] -= random.bits() % size;
      if (has_offset) launch.offset[d] = random.between(0, largest_small_offset);
      if (!context.small_offsets)
        launch.offset[d] += random.pick<size_t>({0x7fffff00, 0xfffffc00, SIZE_MAX / 4});
      group_items *= size;
      groups *= launch.groups(d);
    }
    launch.arguments = {random.between(0, largest_argument), random.between(0, 5)};
    if (group_items > 1 && group_items <= most_group_items && groups <= most_groups &&
        group_items * groups <= most_items)
      return launch;
  }
}

Pointer add_array(const Scope& scope, const char* prefix, Array::Kind kind, Type element, int length) {
  const Variable variable = scope.new_variable(prefix, element);
  Array array{variable.name, kind, length * element.bytes()};
  if (kind == Array::input || kind == Array::output)
    for (int i = 0; i < array.bytes; ++i) array.initial.push_back(scope.random().bits());
  std::vector<Array>& arrays = scope.context->program.arrays;
  arrays.push_back(std::move(array));
  const char* space = kind == Array::private_variable ? "private"
                      : arrays.back().initial.empty() ? "local"
                                                      : "global";
  return {variable.name, space, element, length, variable.slot};
}

void point_at_arrays(const Scope& scope, const std::vector<Pointer>& pointers) {
  const std::vector<Array>& arrays = scope.context->program.arrays;
  for (const Pointer& pointer : pointers) {
    const int64_t number = std::ranges::find(arrays, pointer.name, &Array::name) - arrays.begin();
    scope.line("", [=](Item& item) { item.variables[pointer.slot] = {number, 0}; });
  }
}

std::string declaration(const Pointer& pointer) {
  return format("{} {}* {}", pointer.space, pointer.element.name(), pointer.name);
}

std::string array_declaration(const Pointer& pointer) {
  return format("{} {} {}[{}] __attribute__((aligned({})))", pointer.space, pointer.element.name(),
                pointer.name, pointer.length, 8 * pointer.element.bytes());
}

/// Sets every `step`th element from `first` on.
void fill(const Scope& scope, const Pointer& array, const Expression& first, const Expression& step,
          const Expression& seed) {
  scope.line(format("for (int j = {}; j < {}; j += {}) {}[j] = (j + {}) * 0x9e3779b97f4a7c15UL;", first.text,
                    array.length, step.text, array.name, seed.text),
             [=](Item& item) {
               for (int64_t j = first.scalar(item); j < array.length; j += step.scalar(item))
                 item.store(address_of(item, array, j), array.element,
                            {static_cast<int64_t>((j + seed.scalar(item)) * 0x9e3779b97f4a7c15U)});
             });
}

void declare_private_array(Scope& scope, Type element) {
  Random& random = scope.random();
  const Pointer array =
      add_array(scope, "a", Array::private_variable, element, random.pick({4, 5, 8, 11, 16, 40}));
  point_at_arrays(scope, {array});
  scope.optionally([&] {
    if (random.percent(60)) {
      scope.line(array_declaration(array) + ";");
      return fill(scope, array, number(0), number(1), item_id(false));
    }
    scope.line(array_declaration(array) + " = {1, 2, 3};", [=](Item& item) {
      for (int j = 0; j < array.length; ++j)
        item.store(address_of(item, array, j), element, {j < 3 ? j + 1 : 0});
    });
  });
  scope.privates.push_back(array);
}

void declare_pointer(const Scope& scope, std::vector<Pointer>& pointers, int length) {
  const Pointer base = pointers.back();
  const Variable variable = scope.new_variable("p", base.element);
  pointers.push_back({variable.name, base.space, base.element, length, variable.slot, true});
  scope.optionally([&] {
    scope.line(format("{} = {};", declaration(pointers.back()), base.name),
               [=](Item& item) { item.variables[variable.slot] = item.variables[base.slot]; });
  });
}

Variable new_index(const Scope& scope, bool uniform) {
  Variable variable = scope.new_variable(uniform ? "u" : "x", int_type);
  variable.low = -200;
  variable.high = 1500;
  variable.uniform = uniform;
  return variable;
}

void declare_variables(Scope& scope, int count) {
  Random& random = scope.random();
  scope.hash = scope.new_variable("hash", uint_type);
  assign(scope, scope.hash, constant(random, uint_type), true);
  for (int i = 0; i < count; ++i) {
    const Variable variable = scope.new_variable("v", any_type(random));
    scope.optionally([&] { assign(scope, variable, constant(random, variable.type), true); });
    scope.data.push_back(variable);
    scope.optionally([&] { assign(scope, variable, convert(random, any_load(scope), variable.type)); });
  }
  for (int i = 0; i < count / 2 + 1; ++i) {
    const Variable variable = new_index(scope, scope.collective && i == 1);
    scope.optionally([&] { assign(scope, variable, number(i), true); });
    scope.optionally([&] {
      assign(scope, variable, index_between(scope, variable.low, variable.high, variable.uniform));
    });
    scope.indices.push_back(variable);
  }
}

void hash_variables(const Scope& scope) {
  for (const std::vector<Variable>* variables : {&scope.data, &scope.indices})
    for (const Variable& variable : *variables)
      scope.optionally([&] { add_to_hash(scope, variable.read()); });
}

Helper write_helper(const Scope& outer, Type private_element) {
  Scope scope = outer;
  scope.collective = outer.collective && scope.random().percent(40);
  const Variable array = scope.new_variable("array", private_element);
  Helper helper{.label = scope.new_label(), .collective = scope.collective};
  helper.name = format("helper{}", helper.label);
  helper.parameters = {scope.new_variable("v", any_type(scope.random())), new_index(scope, scope.collective)};
  helper.array = {array.name, "private", private_element, helper_array_length, array.slot, true};
  helper.result = scope.new_variable("", any_type(scope.random()));
  scope.data = {helper.parameters[0]};
  scope.indices = {helper.parameters[1]};
  scope.privates = {helper.array};
  scope.result = helper.result;
  scope.return_target = {0, scope.collective};
  scope.indent = 1;
  scope.depth = 2;

  outer.optionally([&] {
    outer.place(helper.label, format("{} {}(PARAMETERS, {} {}, int {}, {}) {{", helper.result.type.name(),
                                     helper.name, scope.data[0].type.name(), scope.data[0].name,
                                     scope.indices[0].name, declaration(helper.array)));
    declare_variables(scope, 1);
    scope.context->statements_left = 5;
    write_block(scope, scope.random().between(1, 3));
    hash_variables(scope);
    const Expression value = convert(scope.random(), scope.hash.read(), helper.result.type);
    scope.line(format("return {};", value.text), [=](Item& item) {
      item.variables[helper.result.slot] = value.evaluate(item);
      item.leave_function();
    });
    outer.line("}");
  });
  return helper;
}

Shared add_shared(const Scope& scope, Array::Kind kind, bool within_group) {
  Random& random = scope.random();
  const Type cell = any_type(random);
  Shared shared{.within_group = within_group,
                .cell_lanes = std::min(cell.lanes, 4),
                .cells_per_item = random.pick({1, 1, 2, 3})};
  shared.variant = random.between(0, 69);
  const int length =
      (within_group ? most_group_items : most_items) * shared.cells_per_item * shared.cell_lanes;
  const int copies = within_group && kind == Array::output ? most_groups : 1;
  shared.pointer =
      add_array(scope, kind == Array::output ? "out" : "tile", kind, cell.element(), copies * length);
  shared.pointer.length = length;
  return shared;
}

/// Adds the arrays that all functions see to the scope, and returns them in order.
std::vector<Pointer> add_arrays(Scope& scope) {
  Random& random = scope.random();
  for (int i = 0; i < 2; ++i)
    scope.inputs.push_back(add_array(scope, "in", Array::input, any_scalar_type(random), input_length));
  scope.trace = add_array(scope, "trace", Array::output, uint_type, most_items);
  scope.tickets = add_array(scope, "tickets", Array::output, uint_type, 5);
  for (int i = 0; i < 2; ++i) scope.shared.push_back(add_shared(scope, Array::output, false));
  const Type counter{random.pick({32, 32, 64}), random.percent(50)};
  scope.shared.push_back({.pointer = add_array(scope, "totals", Array::output, counter, 24),
                          .within_group = false,
                          .rule = Shared::atomic,
                          .variant = random.between(0, 69)});
  if (scope.collective)
    for (const Array::Kind kind : {Array::output, Array::local_argument, Array::local_variable})
      scope.shared.push_back(add_shared(scope, kind, true));

  std::vector<Pointer> all = scope.inputs;
  all.insert(all.end(), {scope.trace, scope.tickets});
  for (const Shared& shared : scope.shared) all.push_back(shared.pointer);
  return all;
}

void prepare_group_arrays(const Scope& scope) {
  for (const Shared& shared : scope.shared) {
    const Pointer pointer = shared.pointer;
    if (pointer.space == "local") {
      scope.optionally([&] { fill(scope, pointer, item_id(true), item_count(true), group_number()); });
    } else if (shared.within_group) {
      scope.line(
          format("{} += GROUP * {};", pointer.name, pointer.length), [=, group = group_number()](Item& item) {
            item.variables[pointer.slot][1] = group.scalar(item) * pointer.length * pointer.element.bytes();
          });
    }
  }
  scope.optionally([&] { write_barrier(scope); });
}

void write_kernel_body(Scope scope, Type private_element) {
  Random& random = scope.random();
  if (scope.collective) prepare_group_arrays(scope);
  for (int i = random.between(0, 2); i > 0; --i)
    declare_private_array(scope, random.percent(70) ? private_element : any_scalar_type(random));
  if (!scope.helpers.empty()) declare_private_array(scope, private_element);
  if (!scope.privates.empty() && random.percent(30))
    declare_pointer(scope, scope.privates, helper_array_length);
  if (random.percent(50)) declare_pointer(scope, scope.inputs, input_length / 2);
  declare_variables(scope, random.between(2, 4));

  scope.context->statements_left = random.between(6, 22);
  // The specification forbids leaving while others go on to a barrier, but programs do it, and Weft allows
  // it.
  scope.return_target = {0, scope.collective && random.percent(85)};
  write_block(scope, random.between(2, 6));
  scope.collective = false;
  scope.return_target = {0, false};
  write_block(scope, random.between(1, 2));

  hash_variables(scope);
  for (int i = 0; i < 2; ++i) scope.optionally([&] { add_to_hash(scope, any_load(scope)); });
  write_trace(scope);
}

}  // namespace

Program generate(uint64_t seed, int launch_count) {
  Context context{.random = Random(seed)};
  Random& random = context.random;
  context.dimensions = random.pick({1, 1, 1, 2, 2, 3});
  context.small_offsets = random.percent(92);
  const bool ragged = random.percent(50);
  context.program.options = ragged ? "-w -cl-std=CL3.0" : "-w -cl-std=CL1.2";

  Scope scope{.context = &context, .collective = random.percent(55)};
  const std::vector<Pointer> arrays = add_arrays(scope);
  const bool has_local_variable = scope.collective;
  std::string kernel_parameters;
  std::string arguments;
  for (const Pointer& array : arrays) {
    if (!has_local_variable || &array != &arrays.back()) kernel_parameters += declaration(array) + ", ";
    arguments += array.name + ", ";
  }
  scope.line(id_macros);
  scope.line(format("#define ARGUMENTS {}argument0, argument1", arguments));
  scope.line(format("#define PARAMETERS {}{}int argument0, int argument1", kernel_parameters,
                    has_local_variable ? declaration(arrays.back()) + ", " : ""));

  const Type private_element = any_scalar_type(random);
  for (int i = random.pick({0, 0, 1, 2}); i > 0; --i)
    scope.helpers.push_back(write_helper(scope, private_element));

  context.program.entry = scope.new_label();
  scope.place(context.program.entry,
              format("kernel void generated({}int argument0, int argument1) {{", kernel_parameters));
  scope.indent = 1;
  point_at_arrays(scope, arrays);
  if (has_local_variable) scope.line(array_declaration(arrays.back()) + ";");
  write_kernel_body(scope, private_element);
  scope.indent = 0;
  scope.line("}", [](Item& item) { item.leave_function(); });

  for (int i = 0; i < launch_count; ++i) context.program.launches.push_back(draw_launch(context, ragged));
  return std::move(context.program);
}

}  // namespace weft::generator
