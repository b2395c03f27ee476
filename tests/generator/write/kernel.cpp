// Writes a whole program: its variables, helper functions, kernel and launches.
#include <fmt/ranges.h>

#include <algorithm>

#include "scope.h"

namespace weft::generator {
namespace {

constexpr int helper_array_length = 4;

/// Works around two faults of llvm-spirv 15. It emits the weak compare-exchange in a SPIR-V version that does
/// not have it. It also rejects the 2-bit and 3-bit selectors that Clang makes for a switch of known range,
/// so each selector gets a run-time zero added.
constexpr const char* translator_workarounds =
    R"(#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define switch(selector) switch ((selector) + (argument1 >> 8)))";

/// Writes a loop that initialises every `step`th element of `array`, starting at `first`.
void fill(const Scope& scope, const Pointer& array, const Expression& first, const Expression& step,
          const Expression& seed) {
  scope.line(format("for (int j = {}; j < {}; j += {}) {}[j] = (j + {}) * 0x9e3779b97f4a7c15UL;", first.text,
                    array.length, step.text, array.name, seed.text),
             [=](WorkItem& item) {
               for (int64_t j = first.scalar(item); j < array.length; j += step.scalar(item))
                 item.store(address_of(item, array, j), array.element,
                            {static_cast<int64_t>((j + seed.scalar(item)) * 0x9e3779b97f4a7c15U)});
             });
}

void declare_private_array(Scope& scope, Type element) {
  Random& random = scope.random();
  const Pointer array = add_array(scope, "a", Array::private_variable, element,
                                  random.percent(4) ? 150 : random.pick({4, 5, 8, 11, 16, 40}));
  point_at_arrays(scope, {array});
  scope.optionally([&] {
    if (random.percent(60)) {
      scope.line(array_declaration(array) + ";");
      return fill(scope, array, number(0), number(1), item_id(scope, false));
    }
    scope.line(array_declaration(array) + " = {1, 2, 3};", [=](WorkItem& item) {
      for (int j = 0; j < array.length; ++j)
        item.store(address_of(item, array, j), element, {j < 3 ? j + 1 : 0});
    });
  });
  scope.privates.push_back(array);
}

/// Picks the address space for a pointer variable that points into `space`: that space, or generic.
std::string any_space_for(const Scope& scope, const std::string& space) {
  return scope.features().generic_pointers && scope.random().percent(60) ? "generic" : space;
}

void declare_pointer(const Scope& scope, std::vector<Pointer>& pointers, int length) {
  const Pointer base = pointers.back();
  const Variable variable = scope.new_variable("p", base.element);
  pointers.push_back(
      {variable.name, any_space_for(scope, base.space), base.element, length, variable.slot, true});
  scope.optionally([&] {
    scope.line(format("{} = {};", declaration(pointers.back()), base.name),
               [=](WorkItem& item) { item.variables[variable.slot] = item.variables[base.slot]; });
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
    const Variable variable = scope.new_variable("v", any_data_type(scope));
    scope.optionally([&] {
      if (scope.features().volatiles && random.percent(35)) scope.line("volatile");
      assign(scope, variable, constant(random, variable.type), true);
    });
    scope.data.push_back(variable);
    scope.optionally([&] { assign(scope, variable, convert(random, any_load(scope), variable.type)); });
  }
  for (int i = 0; i < count / 2 + 1; ++i) {
    const Variable variable = new_index(scope, scope.collective() && i == 1);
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
  if (!scope.random().percent(40)) scope.team = Team::item;
  const Variable array = scope.new_variable("array", private_element);
  Helper helper{.label = scope.new_label(), .team = scope.team};
  helper.name = format("helper{}", helper.label);
  helper.parameters = {scope.new_variable("v", any_data_type(scope)), new_index(scope, scope.collective())};
  helper.array = {
      array.name, any_space_for(scope, "private"), private_element, helper_array_length, array.slot, true};
  helper.result = scope.new_variable("", any_data_type(scope));
  scope.data = {helper.parameters[0]};
  scope.indices = {helper.parameters[1]};
  scope.privates = {helper.array};
  scope.result = helper.result;
  scope.return_target = {0, scope.team};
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
    scope.line(format("return {};", value.text), [=](WorkItem& item) {
      item.variables[helper.result.slot] = value.evaluate(item);
      item.leave_function();
    });
    outer.line("}");
  });
  return helper;
}

/// Writes a statement that advances a pointer argument of the kernel by `elements`.
void advance_argument(const Scope& scope, const Pointer& pointer, const Expression& elements) {
  scope.line(format("{} += {};", pointer.name, elements.text), [=](WorkItem& item) {
    item.variables[pointer.slot][1] += elements.scalar(item) * pointer.element.bytes();
  });
}

void prepare_shared_arrays(const Scope& scope) {
  for (const SharedArray& shared : scope.shared) {
    const Pointer& pointer = shared.pointer;
    const int origin = shared.alias ? array_of(scope, *shared.alias).origin : 0;
    if (origin != 0) advance_argument(scope, pointer, number(origin / pointer.element.bytes()));
    if (pointer.space == "local") {
      scope.optionally(
          [&] { fill(scope, pointer, item_id(scope, true), item_count(scope, true), group_number(scope)); });
    } else if (shared.within_group) {
      advance_argument(scope, pointer, combine(group_number(scope), '*', number(pointer.length)));
    }
  }
  if (scope.features().local_memory) scope.optionally([&] { write_barrier(scope); });
}

/// Writes the early return with which most real kernels start.
void write_bounds_check(const Scope& scope) {
  Random& random = scope.random();
  const int dimension = random.between(0, scope.geometry().dimensions - 1);
  const bool is_signed = random.percent(50);
  const bool is_upper = random.percent(70);
  const int shift = random.pick({0, 0, 1, -20, INT32_MAX - 40});
  const int limit = random.pick({0, 10, 100, 300});
  scope.optionally([&] {
    scope.line(format("if (({0})((uint)get_global_id({1}) + ({2})) {3} ({0})(argument0 + {4})) return;",
                      is_signed ? "int" : "uint", dimension, shift, is_upper ? ">=" : "<", limit),
               [=](WorkItem& item) {
                 const int64_t value =
                     (is_signed ? int_type : uint_type).wrap(item.global_id(dimension) + shift);
                 if ((value >= argument(0).scalar(item) + limit) == is_upper) item.leave_function();
               });
  });
}

/// A GPU may have only 32 KiB of local memory. Exchanges within warps and the collectives need some of it
/// too.
bool fits_every_gpu(const Program& program) {
  int bytes = 0;
  for (const Array& array : program.arrays)
    if (array.kind == Array::local_argument || array.kind == Array::local_variable) bytes += array.bytes;
  return bytes <= 20 << 10;
}

void write_kernel_body(Scope scope, Type private_element) {
  Random& random = scope.random();
  const Features& features = scope.features();
  if (!features.barriers && !features.waiting && random.percent(25)) write_bounds_check(scope);
  prepare_shared_arrays(scope);
  for (int i = random.between(features.casts ? 1 : 0, 2); i > 0; --i)
    declare_private_array(scope, random.percent(70) ? private_element : any_scalar_type(random));
  if (!scope.helpers.empty() || scope.mixer) declare_private_array(scope, private_element);
  if (!scope.privates.empty() && random.percent(30))
    declare_pointer(scope, scope.privates, helper_array_length);
  if (random.percent(50)) declare_pointer(scope, scope.inputs, scope.inputs.back().length / 2);
  // Some optimisations apply only to short kernels.
  const bool is_short = scope.geometry().min_items > 1000 || scope.geometry().is_matrix || random.percent(45);
  declare_variables(scope, is_short ? 1 : random.between(2, 3));

  if (features.local_memory && (features.audience.for_gpu || features.required_sub_group_size % 32 == 0) &&
      random.percent(12))
    scope.optionally([&] { write_warp_exchanges(scope); });

  scope.context->statements_left = is_short ? random.between(1, 4) : random.between(5, 14);
  // The specification forbids returning while other work-items go on to a barrier, but real programs do it
  // and Weft allows it. Collectives and ordered handoffs do need every work-item.
  const bool needs_everyone =
      features.sub_groups || features.group_functions || features.waiting || features.audience.for_checker;
  scope.return_target = {0, needs_everyone || random.percent(85) ? scope.team : Team::item};
  write_block(scope, is_short ? random.between(1, 3) : random.between(2, 5));
  if (scope.geometry().is_matrix || (scope.geometry().is_long_row && random.percent(60)))
    scope.optionally([&] { write_product(scope); });
  if (features.walks) scope.optionally([&] { write_walk(scope); });
  if (features.planted_fault) plant_fault(scope);
  scope.team = Team::item;
  scope.return_target = {0, Team::item};
  if (!features.planted_fault) write_block(scope, 1);

  for (int i = 0; scope.mixer && i < 2; ++i) scope.optionally([&] { write_mixer_call(scope); });
  hash_variables(scope);
  scope.optionally([&] { add_to_hash(scope, any_load(scope)); });
  if (features.large_buffers) {
    const Place place = own_cell(scope, scope.sink);
    scope.optionally([&] { store(scope, place, any_value(scope, place.type(), 0)); });
  }
  write_trace(scope);
}

std::string kernel_attributes(const Context& context) {
  std::string text;
  if (const auto size = context.geometry.required_local_size)
    text += format("__attribute__((reqd_work_group_size({}))) ", fmt::join(*size, ", "));
  if (const int size = context.features.required_sub_group_size; size != 0)
    text += format("__attribute__((intel_reqd_sub_group_size({}))) ", size);
  return text;
}

void write_program(Scope scope) {
  Random& random = scope.random();
  Program& program = scope.context->program;
  const std::vector<Pointer> arrays = add_parameters(scope);
  std::string kernel_parameters;
  std::string helper_parameters;
  std::string arguments;
  for (const Pointer& array : arrays) {
    if (array_of(scope, array).kind != Array::local_variable) {
      kernel_parameters += format("{} {}* {}{}, ", array.space, array.element.name(),
                                  scope.features().restrict_pointers ? "restrict " : "", array.name);
    }
    helper_parameters += declaration(array) + ", ";
    arguments += array.name + ", ";
  }
  if (scope.features().floats)
    scope.line("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL FP_CONTRACT OFF");
  scope.line(id_macros(scope.geometry()));
  scope.line(format("#define ARGUMENTS {}argument0, argument1", arguments));
  scope.line(format("#define PARAMETERS {}int argument0, int argument1", helper_parameters));

  const Type private_element = any_scalar_type(random);
  if (random.percent(8)) scope.mixer = write_mixer(scope, private_element);
  for (int i = random.pick({0, 0, 0, 0, 0, 1, 1, 2}); i > 0; --i)
    scope.helpers.push_back(write_helper(scope, private_element));

  program.entry = scope.new_label();
  scope.place(program.entry, format("{}kernel void generated({}int argument0, int argument1) {{",
                                    kernel_attributes(*scope.context), kernel_parameters));
  scope.indent = 1;
  point_at_arrays(scope, arrays);
  for (const Pointer& array : arrays)
    if (array_of(scope, array).kind == Array::local_variable) scope.line(array_declaration(array) + ";");
  write_kernel_body(scope, private_element);
  scope.indent = 0;
  scope.line("}", [](WorkItem& item) { item.leave_function(); });
}

}  // namespace

Program generate(uint64_t seed, int launch_count, Audience audience) {
  Context context{.random = Random(seed)};
  const Geometry& geometry = context.geometry = draw_geometry(context.random);
  const Features& features = context.features = draw_features(context.random, geometry, audience);
  context.features.planted_fault = audience.for_checker && seed % 2 == 0;
  if (audience.for_spirv) context.program.steps.push_back({.text = translator_workarounds});
  write_program({.context = &context, .team = features.barriers ? Team::group : Team::item});

  Program& program = context.program;
  if (audience.for_gpu && !fits_every_gpu(program))
    return generate(context.random.bits(), launch_count, audience);
  program.options = build_options(features);
  program.launches = draw_launches(context.random, geometry, features, launch_count);
  program.observes_groups = geometry.grouping != Geometry::unobserved;
  program.has_planted_fault = features.planted_fault;
  program.uses_sub_groups = features.sub_groups;
  program.may_be_scalar = features.unoptimized || features.debug_info || features.volatiles ||
                          features.waiting || features.required_sub_group_size == 1 || audience.for_checker ||
                          geometry.grouping == Geometry::of_one || geometry.max_items < largest_sub_group;
  return std::move(program);
}

}  // namespace weft::generator
