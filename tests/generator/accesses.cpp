// Loads, stores and atomics, each within the rule that its array is under.
#include <algorithm>

#include "scope.h"

namespace weft::generator {
namespace {

/// `lanes` elements, from element `cell * lanes` on.
struct Place {
  Pointer pointer;
  int lanes = 1;
  Expression cell;

  Type type() const { return pointer.element.with_lanes(lanes); }
  Address address(Item& item) const { return address_of(item, pointer, cell.scalar(item) * lanes); }
};

/// The same index in another type, in which a part of it may wrap.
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

/// Empty if the place is to be reached with vloadn or vstoren.
std::string as_lvalue(Random& random, const Place& place) {
  const std::string index = subscript(random, place.cell);
  if (place.lanes == 1) return format("{}[{}]", place.pointer.name, index);
  if (place.lanes == 3 || place.pointer.movable || random.percent(40)) return "";
  return format("(({} {}*){})[{}]", place.pointer.space, place.type().name(), place.pointer.name, index);
}

Expression load(Random& random, const Place& place) {
  std::string text = as_lvalue(random, place);
  if (text.empty()) text = format("vload{}({}, {})", place.lanes, place.cell.text, place.pointer.name);
  return {place.type(), text, [=](Item& item) { return item.load(place.address(item), place.type()); }};
}

std::string store_text(Random& random, const Place& place, const Expression& value) {
  const std::string target = as_lvalue(random, place);
  if (!target.empty()) return format("{} = {};", target, value.text);
  return format("vstore{}({}, {}, {});", place.lanes, value.text, place.cell.text, place.pointer.name);
}

void store(const Scope& scope, const Place& place, const Expression& value) {
  scope.line(store_text(scope.random(), place, value),
             [=](Item& item) { item.store(place.address(item), place.type(), value.evaluate(item)); });
}

Place anywhere(const Scope& scope, Pointer pointer, bool uniform = false) {
  Random& random = scope.random();
  if (random.percent(8)) {
    pointer.name = format("(({} uchar*){})", pointer.space, pointer.name);
    pointer.length *= pointer.element.bytes();
    pointer.element = {8, false};
  }
  const int lanes = std::min(any_type(random).lanes, pointer.length < 8 ? 2 : 8);
  return {pointer, lanes, index_between(scope, 0, pointer.length / lanes - 1, uniform)};
}

/// Whose cells a work-item has.
Expression owner_of(const Shared& shared) {
  const Expression id = item_id(shared.within_group);
  const Expression count = item_count(shared.within_group);
  const std::array owners{id, id, id, combine(combine(count, '-', number(1)), '-', id),
                          combine(combine(id, '+', number(3)), '%', count)};
  return owners[shared.variant / 2 % owners.size()];
}

Place own_cell(const Scope& scope, const Shared& shared) {
  const Expression owner = owner_of(shared);
  const Expression count = item_count(shared.within_group);
  const int cells = shared.cells_per_item;
  const Expression which = scope.random().percent(50) ? number(scope.random().between(0, cells - 1))
                                                      : index_between(scope, 0, cells - 1);
  const Expression cell = shared.variant % 2 == 0 ? combine(combine(owner, '*', number(cells)), '+', which)
                                                  : combine(combine(which, '*', count), '+', owner);
  if (scope.random().percent(80)) return {shared.pointer, shared.cell_lanes, cell};
  const Expression lane = index_between(scope, 0, shared.cell_lanes - 1);
  return {shared.pointer, 1, combine(combine(cell, '*', number(shared.cell_lanes)), '+', lane)};
}

/// Where the one work-item that may use an array does so. Few places are drawn, so that they meet.
Place exclusive_cell(const Scope& scope, const Shared& shared) {
  return {shared.pointer, 1, number(scope.random().between(0, 1))};
}
int exclusive_user(const Shared& shared) { return shared.variant % 3 * 7; }

/// A load that the optimiser is free to make in all work-items, though only one may use its result.
Expression exclusive_load(const Scope& scope, const Shared& shared) {
  const Expression value = load(scope.random(), exclusive_cell(scope, shared));
  const int user = exclusive_user(shared);
  return {value.type, format("({})(LID == {} ? {} : 0)", value.type.name(), user, value.text),
          [=](Item& item) { return item.local_linear_id() == user ? value.evaluate(item) : Value{}; }};
}

void write_exclusive_store(const Scope& scope, const Shared& shared) {
  const Place place = exclusive_cell(scope, shared);
  const Expression value = any_value(scope, place.type(), 1);
  const int user = exclusive_user(shared);
  scope.line(format("if (LID == {}) {}[{}] = {};", user, shared.pointer.name, place.cell.text, value.text),
             [=](Item& item) {
               if (item.local_linear_id() == user)
                 item.store(place.address(item), place.type(), value.evaluate(item));
             });
}

/// Favours the arrays through which work-items are talking to each other.
const Shared& any_shared(const Scope& scope) {
  const Shared& first = scope.random().pick(scope.shared);
  const Shared& second = scope.random().pick(scope.shared);
  return first.within_group && first.rule != Shared::owned ? first : second;
}

struct AtomicOperation {
  const char* name;
  uint64_t (*apply)(Type, uint64_t, uint64_t);
};

constexpr std::array<AtomicOperation, 7> atomic_operations{{
    {"add", [](Type, uint64_t a, uint64_t b) { return a + b; }},
    {"sub", [](Type, uint64_t a, uint64_t b) { return a - b; }},
    {"xor", [](Type, uint64_t a, uint64_t b) { return a ^ b; }},
    {"or", [](Type, uint64_t a, uint64_t b) { return a | b; }},
    {"and", [](Type, uint64_t a, uint64_t b) { return a & b; }},
    {"min", [](Type type, uint64_t a, uint64_t b) { return type.less(a, b) ? a : b; }},
    {"max", [](Type type, uint64_t a, uint64_t b) { return type.less(a, b) ? b : a; }},
}};

void write_update(const Scope& scope, const Shared& shared) {
  const int kind = shared.variant % atomic_operations.size();
  const Type type = shared.pointer.element;
  const Place place{shared.pointer, 1,
                    index_between(scope, 0, shared.pointer.length - 1, scope.random().percent(40))};
  const Expression operand = any_value(scope, type, 1);
  scope.line(format("{}_{}({} + {}, {});", type.bits == 32 ? "atomic" : "atom", atomic_operations[kind].name,
                    shared.pointer.name, place.cell.text, operand.text),
             [=](Item& item) {
               const int64_t value = operand.scalar(item);
               item.update(place.address(item), type, kind,
                           [&](int64_t old) { return atomic_operations[kind].apply(type, old, value); });
             });
}

/// Somewhere in one of `pointers` that `moved` may point.
Place destination(const Scope& scope, const std::vector<Pointer>& pointers, const Pointer& moved) {
  std::vector<Pointer> fitting;
  std::ranges::copy_if(pointers, std::back_inserter(fitting), [&](const Pointer& other) {
    return other.element == moved.element && other.space == moved.space && other.length >= moved.length;
  });
  const Pointer& base = scope.random().pick(fitting);
  return {base, 1, index_between(scope, 0, base.length - moved.length)};
}

}  // namespace

Address address_of(Item& item, const Pointer& pointer, int64_t element) {
  const Value& value = item.variables[pointer.slot];
  return {value[0], value[1] + element * pointer.element.bytes()};
}

Shared with_any_rule(Random& random, Shared shared) {
  shared.rule =
      random.pick({Shared::owned, Shared::exclusive, Shared::read_only, Shared::read_only, Shared::atomic});
  if (shared.rule == Shared::atomic && shared.pointer.element.bits < 32) shared.rule = Shared::read_only;
  shared.variant = random.between(0, 69);
  return shared;
}

Expression any_load(const Scope& scope, bool uniform) {
  Random& random = scope.random();
  const Shared& shared = any_shared(scope);
  if (shared.rule == Shared::read_only) return load(random, anywhere(scope, shared.pointer, uniform));
  if (!uniform && shared.rule == Shared::exclusive) return exclusive_load(scope, shared);
  if (!uniform && shared.rule == Shared::owned && random.percent(30))
    return load(random, own_cell(scope, shared));
  if (!uniform && !scope.privates.empty() && random.percent(40))
    return load(random, anywhere(scope, random.pick(scope.privates)));
  const Pointer& input = random.pick(scope.inputs);
  return load(random, anywhere(scope, uniform && input.movable ? scope.inputs.front() : input, uniform));
}

void write_store(const Scope& scope) {
  Random& random = scope.random();
  const Shared& shared = any_shared(scope);
  const bool in_private = !scope.privates.empty() && random.percent(35);
  if (!in_private && shared.rule == Shared::atomic) return write_update(scope, shared);
  if (!in_private && shared.rule == Shared::exclusive) return write_exclusive_store(scope, shared);
  if (!in_private && shared.rule == Shared::read_only)
    return add_to_hash(scope, load(random, anywhere(scope, shared.pointer)));
  const Place place = in_private ? anywhere(scope, random.pick(scope.privates)) : own_cell(scope, shared);
  store(scope, place, any_value(scope, place.type(), 2));
}

// What was loaded outlives both the store that replaces it and the condition.
void write_exchange(const Scope& scope) {
  Random& random = scope.random();
  const Shared& shared = any_shared(scope);
  const bool in_private = shared.rule != Shared::owned;
  if (in_private && scope.privates.empty()) return write_store(scope);
  const Place place =
      in_private ? anywhere(scope, random.pick(scope.privates), random.percent(70)) : own_cell(scope, shared);
  const Variable old = scope.new_variable("old", place.type());
  const Expression otherwise = any_value(scope, old.type, 1);
  const Expression wanted = condition(scope);
  const Expression loaded = load(random, place);
  const Expression value = any_value(scope, old.type, 1);
  scope.line(format("{0} {1} = {2}; if ({3}) {{ {1} = {4}; {5} }}", old.type.name(), old.name, otherwise.text,
                    wanted.text, loaded.text, store_text(random, place, value)),
             [=](Item& item) {
               item.variables[old.slot] = otherwise.evaluate(item);
               if (wanted.scalar(item) == 0) return;
               item.variables[old.slot] = loaded.evaluate(item);
               item.store(place.address(item), old.type, value.evaluate(item));
             });
  add_to_hash(scope, old.read());
}

// The work-items that fail the test hold indices far outside the array.
void write_guarded_load(const Scope& scope) {
  Random& random = scope.random();
  const Pointer& pointer = random.pick(scope.inputs);
  const Expression index = random.percent(70) ? any_index(scope, 2) : any_value(scope, int_type, 1);
  const int length = random.pick({9, 50, pointer.length});
  const Expression value = load(random, {pointer, 1, index});
  add_to_hash(
      scope,
      {value.type, format("({})((uint){} < {}u ? {} : 0)", value.type.name(), index.text, length, value.text),
       [=](Item& item) {
         return uint_type.wrap(index.scalar(item)) < length ? value.evaluate(item) : Value{};
       }});
}

// Each work-item reads along a row, which may start anywhere, or updates its own cells in turn.
void write_row_walk(const Scope& scope) {
  Random& random = scope.random();
  const Shared& shared = any_shared(scope);
  const bool updates = shared.rule == Shared::owned && shared.variant % 2 == 0 && random.percent(70);
  const Pointer pointer = updates ? shared.pointer : random.pick(scope.inputs);
  const int longest = updates ? shared.cells_per_item * shared.cell_lanes : std::min(pointer.length, 19);
  const Expression start = updates ? combine(owner_of(shared), '*', number(longest))
                                   : index_between(scope, 0, pointer.length - longest);
  const Expression length =
      random.percent(30) ? number(longest) : index_between(scope, 0, longest, random.percent(80));
  const Variable hash = scope.hash;
  const std::string cell = format("{}[first + k]", pointer.name);
  scope.line(format("for ({0} first = {1}, n = {2}, k = 0; k < n; ++k) {{ {3} = {3} * 33 + (uint){4};{5} }}",
                    random.pick({"int", "uint", "size_t"}), start.text, length.text, hash.name, cell,
                    updates ? format(" {} = {};", cell, hash.name) : ""),
             [=](Item& item) {
               const int64_t first = start.scalar(item);
               int64_t& sum = item.variables[hash.slot][0];
               for (int64_t k = 0, n = length.scalar(item); k < n; ++k) {
                 const Address address = address_of(item, pointer, first + k);
                 sum = uint_type.wrap(sum * 33 + uint_type.wrap(item.load(address, pointer.element)[0]));
                 if (updates) item.store(address, pointer.element, {pointer.element.wrap(sum)});
               }
             });
}

void write_struct_copy(const Scope& scope) {
  Random& random = scope.random();
  if (scope.privates.empty()) return write_store(scope);
  const Pointer& to = random.pick(scope.privates);
  const Pointer& from = random.pick(scope.inputs);
  const int length = random.between(1, to.length);
  const Place target{to, 1, index_between(scope, 0, to.length - length)};
  const Place source{from, 1, index_between(scope, 0, from.length / 2)};
  const Type piece{std::min(to.element.bits, from.element.bits)};
  const int bytes = length * to.element.bytes();
  scope.line(
      format("{{ typedef struct {{ {} a[{}]; }} S; *(private S*)({} + {}) = *(global S*)({} + {}); }}",
             piece.name(), bytes / piece.bytes(), to.name, target.cell.text, from.name, source.cell.text),
      [=](Item& item) {
        Address written = target.address(item);
        Address read = source.address(item);
        for (int i = 0; i < bytes; ++i, ++written.offset, ++read.offset)
          item.store(written, {8}, item.load(read, {8}));
      });
}

void write_pointer_move(const Scope& scope) {
  const std::vector<Pointer>& pointers = scope.random().percent(50) ? scope.inputs : scope.privates;
  const auto moved = std::ranges::find_if(pointers, &Pointer::movable);
  if (moved == pointers.end()) return write_store(scope);
  const Place place = destination(scope, pointers, *moved);
  scope.line(format("{} = {} + {};", moved->name, place.pointer.name, place.cell.text),
             [=, slot = moved->slot](Item& item) {
               const Address address = place.address(item);
               item.variables[slot] = {address.array, address.offset};
             });
}

// Who gets which ticket is open, but the sum of their squares is not.
void write_ticket(const Scope& scope) {
  const Pointer tickets = scope.tickets;
  const Place counter{tickets, 1, index_between(scope, 1, tickets.length - 1, scope.random().percent(60))};
  scope.line(format("{{ uint t = atomic_inc({0} + {1}); atomic_add({0}, t * t); }}", tickets.name,
                    counter.cell.text),
             [=](Item& item) {
               const uint64_t ticket =
                   item.update(counter.address(item), uint_type, 0, [](int64_t old) { return old + 1; });
               item.update(address_of(item, tickets, 0), uint_type, 0,
                           [&](int64_t old) { return old + ticket * ticket; });
             });
}

void write_reduction(const Scope& scope) {
  const Shared& shared = scope.random().pick(scope.shared);
  write_barrier(scope);
  if (!shared.within_group) return;
  const Pointer array = shared.pointer;
  const Variable step = scope.new_variable("step", int_type);
  const Label top = scope.new_label();
  const Label end = scope.new_label();
  scope.line(format("for (int {0} = GROUP_ITEMS / 2; {0} > 0; {0} >>= 1) {{", step.name),
             [=](Item& item) { item.variables[step.slot] = {item.group_items() / 2}; });
  scope.place(top);
  scope.line("", [=](Item& item) {
    if (item.variables[step.slot][0] == 0) item.jump(end);
  });
  Scope body = scope;
  ++body.indent;
  body.line(format("if (LID < {0}) {1}[LID] ^= {1}[LID + {0}];", step.name, array.name), [=](Item& item) {
    const int64_t distance = item.variables[step.slot][0];
    if (item.local_linear_id() >= distance) return;
    const Address own = address_of(item, array, item.local_linear_id());
    const Address other = address_of(item, array, item.local_linear_id() + distance);
    item.store(own, array.element, {item.load(own, array.element)[0] ^ item.load(other, array.element)[0]});
  });
  write_barrier(body);
  scope.line("}", [=](Item& item) {
    item.variables[step.slot][0] >>= 1;
    item.jump(top);
  });
  scope.place(end);
}

void write_trace(const Scope& scope) { store(scope, {scope.trace, 1, item_id(false)}, scope.hash.read()); }

void write_barrier(const Scope& scope) {
  scope.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
             [](Item& item) { item.state = Item::State::at_barrier; });
}

}  // namespace weft::generator
