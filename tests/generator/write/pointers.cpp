// Writes pointers that are cast, reassigned, or selected at run time.
#include "scope.h"

namespace weft::generator {
namespace {

/// Casts `pointer` to another element type, starting at byte `first`. `address` is the OpenCL C expression
/// for that byte's address.
Pointer cast_to(const Pointer& pointer, Type element, const std::string& address, const Expression& first) {
  Pointer view = pointer;
  view.name = format("(({} {}*){})", pointer.space, element.name(), address);
  view.element = element;
  view.length = (pointer.length * pointer.element.bytes() - first.high) / element.bytes();
  view.movable = true;
  view.first_byte = first;
  return view;
}

/// Picks a new target for the pointer variable `moved`, inside a compatible array among `pointers`.
Place destination(const Scope& scope, const std::vector<Pointer>& pointers, const Pointer& moved) {
  std::vector<Pointer> fitting;
  std::ranges::copy_if(pointers, std::back_inserter(fitting), [&](const Pointer& other) {
    return other.element == moved.element && (other.space == moved.space || moved.space == "generic") &&
           other.length >= moved.length;
  });
  const Pointer& base = scope.random().pick(fitting);
  return {base, 1, index_between(scope, 0, base.length - moved.length)};
}

/// Picks a location, in any address space, that the work-item may read (or write, if `is_written`).
Place any_place(const Scope& scope, bool is_written) {
  Random& random = scope.random();
  const SharedArray& shared = any_shared(scope);
  if (shared.rule == SharedArray::owned && random.percent(60)) return own_cell(scope, shared);
  if (!scope.privates.empty() && random.percent(70)) {
    const Pointer& array = random.pick(scope.privates);
    return {array, 1, index_between(scope, 0, array.length - 1)};
  }
  if (is_written) return own_cell(scope, scope.sink);
  const Pointer& array = shared.rule == SharedArray::read_only ? shared.pointer : random.pick(scope.inputs);
  return {array, 1, index_between(scope, 0, array.length - 1)};
}

Expression space_of(const Pointer& generic) {
  return {
      int_type,
      format("((to_global({0}) != 0) + 2 * (to_local({0}) != 0) + 4 * (to_private({0}) != 0))", generic.name),
      [=](WorkItem& item) {
        const Array::Kind kind = item.kind_of(address_of(item, generic, 0));
        return Value{kind <= Array::scratch ? 1 : kind == Array::private_variable ? 4 : 2};
      }};
}

}  // namespace

Pointer any_view(const Scope& scope, const Pointer& pointer, bool uniform) {
  Random& random = scope.random();
  const bool is_private = pointer.space == "private";
  if (!random.percent(!scope.features().casts ? 5 : is_private ? 50 : 15)) return pointer;
  Pointer base = pointer;
  if (scope.features().generic_pointers && random.percent(30)) base.space = "generic";
  // The specification requires aligned accesses, but real programs read private arrays at any byte offset,
  // and Weft allows it.
  const int bytes = pointer.length * pointer.element.bytes();
  const bool is_lax = is_private && scope.features().flat_memory;
  Type element = any_scalar_type(random);
  element.bits = std::min(element.bits, is_lax && bytes >= 16 ? 64 : pointer.element.bits);
  const int unit = is_lax && random.percent(60) ? 1 : std::min(element.bytes(), pointer.element.bytes());
  const Expression first =
      random.percent(30)
          ? number(0)
          : combine(index_between(scope, 0, std::min(bytes / 2, 64) / unit, uniform), '*', number(unit));
  std::string address = format("({} uchar*){}", base.space, pointer.name);
  const int route = random.between(0, 9);
  if (route < 3) {
    address = "(size_t)" + address;
    // Real programs cast private addresses to global pointers, which works in the CPU's flat address space.
    if (is_lax && route == 0) base.space = "global";
  } else if (route == 3) {
    address = format("({0} uchar* private[]){{{1}, {1}}}[argument1 & 1]", base.space, address);
  }
  return cast_to(base, element, format("({} + {})", address, first.text), first);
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
  const int pieces = length * to.element.bytes() / piece.bytes();
  scope.line(
      format("{{ typedef struct {{ {} a[{}]; }} S; *({} S*)({} + {}) = *({} S*)({} + {}); }}", piece.name(),
             pieces, to.space, to.name, target.cell.text, from.space, from.name, source.cell.text),
      [=](WorkItem& item) {
        Address written = target.address(item);
        Address read = source.address(item);
        for (int i = 0; i < pieces; ++i, written.offset += piece.bytes(), read.offset += piece.bytes())
          item.store(written, piece, item.load(read, piece));
      });
}

void write_pointer_move(const Scope& scope) {
  const std::vector<Pointer>& pointers = scope.random().percent(50) ? scope.inputs : scope.privates;
  const auto moved = std::ranges::find_if(pointers, &Pointer::movable);
  if (moved == pointers.end()) return write_store(scope);
  const Place place = destination(scope, pointers, *moved);
  scope.line(format("{} = {} + {};", moved->name, place.pointer.name, place.cell.text),
             [=, slot = moved->slot](WorkItem& item) {
               const Address address = place.address(item);
               item.variables[slot] = {address.array, address.offset};
             });
}

// Writes an access through a generic pointer, which may point into a different address space in each
// work-item of a gang.
void write_generic_access(const Scope& scope) {
  Random& random = scope.random();
  const bool is_written = random.percent(50);
  std::vector<Place> places;
  Type element{64, random.percent(50)};
  for (int i = random.between(2, 3); i > 0; --i)
    element.bits =
        std::min(element.bits, places.emplace_back(any_place(scope, is_written)).pointer.element.bits);
  const Variable variable = scope.new_variable("g", element);
  const Pointer generic{variable.name, "generic", element, 1, variable.slot, true};

  scope.line(declaration(generic) + ";");
  for (const Place& place : places) {
    const Expression wanted = &place == places.data() ? number(1) : condition(scope, false, 0);
    scope.line(format("if ({}) {} = (generic {}*)({} + {} * {});", wanted.text, generic.name, element.name(),
                      place.pointer.name, place.cell.text, place.lanes),
               [=](WorkItem& item) {
                 if (wanted.scalar(item) == 0) return;
                 const Address address = place.address(item);
                 item.variables[generic.slot] = {address.array, address.offset};
               });
  }
  if (random.percent(30)) scope.optionally([&] { write_store(scope); });
  const Place chosen{generic, 1, number(0)};
  scope.optionally([&] {
    add_to_hash(scope, {element, "*" + generic.name,
                        [=](WorkItem& item) { return item.load(chosen.address(item), element); }});
  });
  if (is_written) scope.optionally([&] { store(scope, chosen, any_value(scope, element, 1)); });
  if (random.percent(30)) scope.optionally([&] { add_to_hash(scope, space_of(generic)); });
}

}  // namespace weft::generator
