// Writes loads and stores. Each obeys its array's sharing rule (SharedArray::Rule), so the kernel has no data
// race.
#include <algorithm>

#include "scope.h"

namespace weft::generator {
namespace {

/// Returns the text of `index`, sometimes computed in an unsigned type where an intermediate value may wrap.
std::string subscript(Random& random, const Expression& index) {
  const int part = random.pick({1, 5, 30});
  switch (random.between(0, 9)) {
    case 0: return format("(uint){}", index.text);
    case 1: return format("(uint)({} - {}) + {}u", index.text, part, part);
    case 2: return format("(size_t)({} - {}) + {}", index.text, part, part);
    case 3: return format("(ushort)({} + 65536)", index.text);
    default: return index.text;
  }
}

/// Returns an lvalue for `place`, or an empty string if the caller should use vloadn or vstoren.
std::string as_lvalue(const Scope& scope, const Place& place) {
  Random& random = scope.random();
  const std::string index = subscript(random, place.cell);
  const bool is_volatile = scope.features().volatiles && random.percent(20);
  if (place.lanes == 1 && !is_volatile) return format("{}[{}]", place.pointer.name, index);
  if (place.lanes > 1 && (place.lanes == 3 || place.pointer.movable || random.percent(40))) return "";
  return format("(({}{} {}*){})[{}]", is_volatile ? "volatile " : "", place.pointer.space,
                place.type().name(), place.pointer.name, index);
}

Expression load(const Scope& scope, const Place& place) {
  std::string text = as_lvalue(scope, place);
  if (text.empty()) text = format("vload{}({}, {})", place.lanes, place.cell.text, place.pointer.name);
  return {place.type(), text, [=](WorkItem& item) { return item.load(place.address(item), place.type()); }};
}

std::string store_text(const Scope& scope, const Place& place, const Expression& value) {
  const std::string target = as_lvalue(scope, place);
  if (!target.empty()) return format("{} = {};", target, value.text);
  return format("vstore{}({}, {}, {});", place.lanes, value.text, place.cell.text, place.pointer.name);
}

/// Picks a cell of an array that only one work-item may access. There are just two choices, so that loads and
/// stores often hit the same cell.
Place exclusive_cell(const Scope& scope, const SharedArray& shared) {
  return {shared.pointer, 1, number(scope.random().between(0, 1) % shared.pointer.length)};
}
int exclusive_user(const SharedArray& shared) { return shared.pattern_choice % 3 * 7; }

/// Returns a load that only one work-item performs, but which the optimiser may speculate in all of them.
Expression exclusive_load(const Scope& scope, const SharedArray& shared) {
  const Expression value = load(scope, exclusive_cell(scope, shared));
  const int user = exclusive_user(shared);
  return {value.type, format("({})(LID == {} ? {} : 0)", value.type.name(), user, value.text),
          [=](WorkItem& item) { return item.local_linear_id() == user ? value.evaluate(item) : Value{}; }};
}

void write_exclusive_store(const Scope& scope, const SharedArray& shared) {
  const Place place = exclusive_cell(scope, shared);
  const Expression value = any_value(scope, place.type(), 1);
  const int user = exclusive_user(shared);
  scope.line(format("if (LID == {}) {}[{}] = {};", user, shared.pointer.name, place.cell.text, value.text),
             [=](WorkItem& item) {
               if (item.local_linear_id() == user)
                 item.store(place.address(item), place.type(), value.evaluate(item));
             });
}

}  // namespace

Address address_of(WorkItem& item, const Pointer& pointer, int64_t element) {
  const int64_t first = pointer.first_byte ? pointer.first_byte->scalar(item) : 0;
  const Value& value = item.variables[pointer.slot];
  return {value[0], value[1] + first + element * pointer.element.bytes()};
}

Address Place::address(WorkItem& item) const { return address_of(item, pointer, cell.scalar(item) * lanes); }

SharedArray with_any_rule(const Scope& scope, SharedArray shared) {
  Random& random = scope.random();
  shared.rule = random.pick({SharedArray::owned, SharedArray::exclusive, SharedArray::read_only,
                             SharedArray::read_only, SharedArray::atomic});
  const int bits = shared.pointer.element.bits;
  if (shared.rule == SharedArray::atomic &&
      (bits < 32 || (bits == 64 && !scope.features().audience.long_atomics) || !scope.features().atomics))
    shared.rule = SharedArray::read_only;
  shared.pattern_choice = random.between(0, 69);
  return shared;
}

const SharedArray& any_shared(const Scope& scope) {
  const SharedArray& first = scope.random().pick(scope.shared);
  const SharedArray& second = scope.random().pick(scope.shared);
  return first.within_group && first.rule != SharedArray::owned ? first : second;
}

Pointer pointer_or_alias(const Scope& scope, const SharedArray& shared) {
  return shared.alias && scope.random().percent(50) ? *shared.alias : shared.pointer;
}

Expression owner_of(const Scope& scope, const SharedArray& shared) {
  const Expression id = item_id(scope, shared.within_group);
  const Expression count = item_count(scope, shared.within_group);
  std::array owners{id, id, id, combine(combine(count, '-', number(1)), '-', id),
                    combine(combine(id, '+', number(3)), '%', count)};
  return owners[shared.pattern_choice / 2 % owners.size()];
}

Place own_cell(const Scope& scope, const SharedArray& shared) {
  const Pointer pointer = pointer_or_alias(scope, shared);
  const Expression owner = owner_of(scope, shared);
  const Expression count = item_count(scope, shared.within_group);
  const int cells = shared.cells_per_item;
  const Expression which = scope.random().percent(50) ? number(scope.random().between(0, cells - 1))
                                                      : index_between(scope, 0, cells - 1);
  const Expression cell = shared.pattern_choice % 2 == 0
                              ? combine(combine(owner, '*', number(cells)), '+', which)
                              : combine(combine(which, '*', count), '+', owner);
  if (scope.random().percent(80)) return {pointer, shared.cell_lanes, cell};
  const Expression lane = index_between(scope, 0, shared.cell_lanes - 1);
  return {pointer, 1, combine(combine(cell, '*', number(shared.cell_lanes)), '+', lane)};
}

Place any_place_in(const Scope& scope, Pointer pointer, bool uniform) {
  Random& random = scope.random();
  // An input buffer is long enough for most indices. Sometimes use only its start, so that they must be
  // clamped or wrapped.
  if (pointer.length > 4096 && random.percent(40)) pointer.length = random.pick({64, 300, 4096});
  pointer = any_view(scope, pointer, uniform);
  const int lanes = std::min({any_type(random).lanes, pointer.length < 8 ? 2 : 8, pointer.length});
  return {pointer, lanes, index_between(scope, 0, pointer.length / lanes - 1, uniform)};
}

void store(const Scope& scope, const Place& place, const Expression& value) {
  scope.line(store_text(scope, place, value),
             [=](WorkItem& item) { item.store(place.address(item), place.type(), value.evaluate(item)); });
}

Expression any_load(const Scope& scope, bool uniform) {
  Random& random = scope.random();
  const SharedArray& shared = any_shared(scope);
  if (shared.rule == SharedArray::read_only) return load(scope, any_place_in(scope, shared.pointer, uniform));
  if (!uniform && shared.rule == SharedArray::exclusive) return exclusive_load(scope, shared);
  if (!uniform && shared.rule == SharedArray::owned && random.percent(30))
    return load(scope, own_cell(scope, shared));
  if (!uniform && !scope.privates.empty() && random.percent(40))
    return load(scope, any_place_in(scope, random.pick(scope.privates)));
  const Pointer& input = random.pick(scope.inputs);
  return load(scope, any_place_in(scope, uniform && input.movable ? scope.inputs.front() : input, uniform));
}

void write_store(const Scope& scope) {
  Random& random = scope.random();
  const SharedArray& shared = random.percent(15) ? scope.sink : any_shared(scope);
  const bool in_private = !scope.privates.empty() && random.percent(35);
  if (!in_private && shared.rule == SharedArray::atomic) return write_update(scope, shared);
  if (!in_private && shared.rule == SharedArray::exclusive) return write_exclusive_store(scope, shared);
  if (!in_private && shared.rule == SharedArray::read_only)
    return add_to_hash(scope, load(scope, any_place_in(scope, shared.pointer)));
  const Place place = in_private ? any_place_in(scope, random.pick(scope.privates)) : own_cell(scope, shared);
  store(scope, place, any_value(scope, place.type(), 2));
}

// Writes a conditional load and store of one location. The loaded value stays live after the store and after
// the branch.
void write_exchange(const Scope& scope) {
  Random& random = scope.random();
  const SharedArray& shared = any_shared(scope);
  const bool in_private = shared.rule != SharedArray::owned;
  if (in_private && scope.privates.empty()) return write_store(scope);
  const Place place = in_private ? any_place_in(scope, random.pick(scope.privates), random.percent(70))
                                 : own_cell(scope, shared);
  const Variable old = scope.new_variable("old", place.type());
  const Expression otherwise = any_value(scope, old.type, 1);
  const Expression wanted = condition(scope);
  const Expression loaded = load(scope, place);
  const Expression value = any_value(scope, old.type, 1);
  scope.line(format("{0} {1} = {2}; if ({3}) {{ {1} = {4}; {5} }}", old.type.name(), old.name, otherwise.text,
                    wanted.text, loaded.text, store_text(scope, place, value)),
             [=](WorkItem& item) {
               item.variables[old.slot] = otherwise.evaluate(item);
               if (wanted.scalar(item) == 0) return;
               item.variables[old.slot] = loaded.evaluate(item);
               item.store(place.address(item), old.type, value.evaluate(item));
             });
  add_to_hash(scope, old.read());
}

// Writes a load behind a bounds check. The work-items that fail the check may have indices far outside the
// array.
void write_guarded_load(const Scope& scope) {
  Random& random = scope.random();
  const Pointer& pointer = random.pick(scope.inputs);
  const Expression index = random.percent(70) ? any_index(scope, 2) : any_value(scope, int_type, 1);
  const int length = random.pick({9, 50, 4096});
  const Expression value = load(scope, {pointer, 1, index});
  add_to_hash(
      scope,
      {value.type, format("({})((uint){} < {}u ? {} : 0)", value.type.name(), index.text, length, value.text),
       [=](WorkItem& item) {
         return uint_type.wrap(index.scalar(item)) < length ? value.evaluate(item) : Value{};
       }});
}

// Lets any number of work-items store the same value to a flag. That is formally a data race, but real
// programs do it.
void write_flag(const Scope& scope) {
  const Pointer& flags = scope.flags;
  const Place place{flags, 1, index_between(scope, 0, flags.length - 1, scope.random().percent(50))};
  const Expression wanted = condition(scope);
  scope.line(format("if ({}) {}[{}] = 1;", wanted.text, flags.name, place.cell.text), [=](WorkItem& item) {
    if (wanted.scalar(item) != 0)
      item.update(place.address(item), place.type(), 0, [](int64_t) { return 1; });
  });
}

void write_tree_reduction(const Scope& scope) {
  const SharedArray& shared = scope.random().pick(scope.shared);
  write_barrier(scope);
  if (!shared.within_group) return;
  const Pointer array = shared.pointer;
  const Variable step = scope.new_variable("step", int_type);
  const Label top = scope.new_label();
  const Label end = scope.new_label();
  scope.line(format("for (int {0} = GROUP_ITEMS / 2; {0} > 0; {0} >>= 1) {{", step.name),
             [=](WorkItem& item) { item.variables[step.slot] = {item.group_items() / 2}; });
  scope.place(top);
  scope.line("", [=](WorkItem& item) {
    if (item.variables[step.slot][0] == 0) item.jump(end);
  });
  Scope body = scope;
  ++body.indent;
  body.line(format("if (LID < {0}) {1}[LID] ^= {1}[LID + {0}];", step.name, array.name), [=](WorkItem& item) {
    const int64_t distance = item.variables[step.slot][0];
    if (item.local_linear_id() >= distance) return;
    const Address own = address_of(item, array, item.local_linear_id());
    const Address other = address_of(item, array, item.local_linear_id() + distance);
    item.store(own, array.element, {item.load(own, array.element)[0] ^ item.load(other, array.element)[0]});
  });
  write_barrier(body);
  scope.line("}", [=](WorkItem& item) {
    item.variables[step.slot][0] >>= 1;
    item.jump(top);
  });
  scope.place(end);
}

void write_trace(const Scope& scope) {
  store(scope, {scope.trace, 1, item_id(scope, false)}, scope.hash.read());
}

void write_barrier(const Scope& scope) {
  scope.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
             [](WorkItem& item) { item.state = WorkItem::State::at_barrier; });
}

}  // namespace weft::generator
