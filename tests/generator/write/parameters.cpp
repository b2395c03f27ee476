// Chooses a kernel's buffers and local arrays.
#include "scope.h"

namespace weft::generator {
namespace {

/// An input buffer holds a row of this many elements for each work-item.
constexpr int longest_input_row = 128;
constexpr int lock_count = 3;
/// Buffer sizes above the driver's thresholds for prefetching and for streaming stores.
constexpr size_t large_input_bytes = 9 << 20;
constexpr size_t large_output_bytes = 65 << 20;
/// CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bytes.
constexpr int sub_buffer_alignment = 128;

SharedArray add_shared(const Scope& scope, const char* prefix, Array::Kind kind, bool within_group) {
  Random& random = scope.random();
  const Geometry& geometry = scope.geometry();
  const Type cell = any_type(random);
  SharedArray shared{
      .within_group = within_group,
      .cell_lanes = std::min(cell.lanes, 4),
      .cells_per_item = cell.lanes == 1 ? random.pick({1, 1, 1, 2, 3, 8, 12}) : random.pick({1, 1, 2, 3})};
  shared.pattern_choice = random.between(0, 69);
  const int length = (within_group ? geometry.max_group_items : geometry.max_items) * shared.cells_per_item *
                     shared.cell_lanes;
  const int copies = within_group && kind == Array::output ? geometry.max_groups : 1;
  shared.pointer = add_array(scope, prefix, kind, cell.element(), copies * length);
  shared.pointer.length = length;
  return shared;
}

/// Adds a second argument that, in some launches, is the same buffer as `shared` or a sub-buffer of it. The
/// kernel advances the first pointer to where the second starts.
void add_alias(const Scope& scope, SharedArray& shared) {
  const Pointer& first = shared.pointer;
  shared.alias = add_array(scope, "twin", Array::output, first.element, first.length);
  Array& alias = array_of(scope, *shared.alias);
  Array& original = array_of(scope, first);
  alias.overlaps = &original - scope.context->program.arrays.data();
  alias.origin = scope.random().pick({0, sub_buffer_alignment});
  original.bytes += alias.origin;
}

void add_inputs(Scope& scope) {
  Random& random = scope.random();
  const Features& features = scope.features();
  const int length = std::max(scope.geometry().max_items, 512) * longest_input_row;
  for (int i = 0; i < 2; ++i) {
    const bool is_float = features.floats && random.percent(i == 0 ? 90 : 30);
    const Type element = is_float
                             ? Type::floating(random.pick({16, 32, 32, 32, scope.features().widest_float}))
                             : any_scalar_type(random);
    scope.inputs.push_back(add_array(scope, "in", Array::input, element, length));
    Array& input = array_of(scope, scope.inputs.back());
    if (features.large_buffers && random.percent(60))
      input.padded = large_input_bytes;
    else if (i == 1 && features.overlaps && !is_float && random.percent(30))
      input.overlaps = 0;
    else if (!features.generic_pointers && random.percent(10))
      scope.inputs.back().space = "constant";
  }
}

void add_synchronization(Scope& scope, std::vector<Pointer>& all) {
  const Features& features = scope.features();
  if (features.atomics) {
    const Type counter{scope.random().pick({32, 32, features.audience.long_atomics ? 64 : 32}),
                       scope.random().percent(50)};
    scope.shared.push_back({.pointer = add_array(scope, "totals", Array::output, counter, 24),
                            .within_group = false,
                            .rule = SharedArray::atomic,
                            .pattern_choice = scope.random().between(0, 69)});
    all.push_back(scope.shared.back().pointer);
    all.push_back(scope.tickets = add_array(scope, "tickets", Array::output, uint_type, 5));
  }
  if (!features.waiting) return;
  all.push_back(scope.locks = add_array(scope, "locks", Array::scratch, uint_type, lock_count));
  all.push_back(scope.locked = add_array(scope, "locked", Array::output, uint_type, lock_count));
  scope.mailboxes = {add_array(scope, "mail", Array::scratch, uint_type, 2 * scope.geometry().max_groups)};
  if (features.local_memory)
    scope.mailboxes.push_back(add_array(scope, "mail", Array::local_argument, uint_type, 2));
  all.insert(all.end(), scope.mailboxes.begin(), scope.mailboxes.end());
}

}  // namespace

std::string declaration(const Pointer& pointer) {
  return format("{} {}* {}", pointer.space, pointer.element.name(), pointer.name);
}

std::string array_declaration(const Pointer& pointer) {
  return format("{} {} {}[{}] __attribute__((aligned({})))", pointer.space, pointer.element.name(),
                pointer.name, pointer.length, 8 * pointer.element.bytes());
}

Pointer add_array(const Scope& scope, const char* prefix, Array::Kind kind, Type element, int length) {
  const Variable variable = scope.new_variable(prefix, element);
  const Array array{variable.name, kind, element, length * element.bytes(), scope.random().bits()};
  scope.context->program.arrays.push_back(array);
  const char* space = kind == Array::private_variable ? "private" : array.is_buffer() ? "global" : "local";
  return {variable.name, space, element, length, variable.slot};
}

void point_at_arrays(const Scope& scope, const std::vector<Pointer>& pointers) {
  for (const Pointer& pointer : pointers) {
    const int64_t number = &array_of(scope, pointer) - scope.context->program.arrays.data();
    scope.line("", [=](WorkItem& item) { item.variables[pointer.slot] = {number, 0}; });
  }
}

Array& array_of(const Scope& scope, const Pointer& pointer) {
  return *std::ranges::find(scope.context->program.arrays, pointer.name, &Array::name);
}

std::vector<Pointer> add_parameters(Scope& scope) {
  const Features& features = scope.features();
  add_inputs(scope);
  std::vector<Pointer> all = scope.inputs;
  all.push_back(scope.trace =
                    add_array(scope, "trace", Array::output, uint_type, scope.geometry().max_items));
  scope.sink = add_shared(scope, "sink", Array::output, false);
  all.push_back(scope.sink.pointer);
  for (const Pointer* output : {&scope.trace, &scope.sink.pointer})
    if (features.large_buffers) array_of(scope, *output).padded = large_output_bytes;

  all.push_back(scope.flags = add_array(scope, "flags", Array::output, any_scalar_type(scope.random()), 200));
  if (features.planted_fault) {
    const Type element{scope.random().pick({16, 32, 32, 64})};
    all.push_back(scope.victim =
                      add_array(scope, "victim", Array::output, element, 2 * scope.geometry().max_items));
  }

  const auto add = [&](const char* prefix, Array::Kind kind, bool within_group) {
    all.push_back(scope.shared.emplace_back(add_shared(scope, prefix, kind, within_group)).pointer);
  };
  add("out", Array::output, false);
  if (features.overlaps) {
    add_alias(scope, scope.shared.back());
    all.push_back(*scope.shared.back().alias);
  } else {
    add("out", Array::output, false);
  }
  add_synchronization(scope, all);
  // Add a buffer with a part for each work-group, unless the driver chooses the local size: the buffer would
  // then have to fit both the largest number of groups and the largest group.
  if (features.barriers && scope.geometry().grouping != Geometry::chosen) add("out", Array::output, true);
  if (features.local_memory) {
    add("tile", Array::local_argument, true);
    add("tile", Array::local_variable, true);
  }
  return all;
}

}  // namespace weft::generator
