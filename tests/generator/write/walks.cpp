// Short loops that walk along rows, columns and tables, and runs of accesses to nearby elements.
#include "scope.h"

namespace weft::generator {
namespace {

Expression fitted(const Scope& scope, const Expression& index, int count) {
  if (index.high - index.low >= count || scope.random().percent(50)) return wrap_into(scope, index, count);
  return index.low >= 0 && index.high < count ? index : combine(index, '+', number(-index.low));
}

/// `length` elements, from `start` on and `stride` apart.
struct Row {
  Pointer pointer;
  Expression start;
  Expression stride;
  int length = 0;
};

Row own_row(const Scope& scope, const Shared& shared) {
  const Pointer pointer = any_name_of(scope, shared);
  const Expression owner = owner_of(scope, shared);
  const Expression lanes = number(shared.cell_lanes);
  const int length = shared.cells_per_item * shared.cell_lanes;
  if (shared.variant % 2 == 0) return {pointer, combine(owner, '*', number(length)), number(1), length};
  return {pointer, combine(owner, '*', lanes), combine(item_count(scope, shared.within_group), '*', lanes),
          shared.cells_per_item};
}

Row private_row(const Scope& scope) {
  const Pointer pointer = any_view(scope, scope.random().pick(scope.privates), false);
  return {pointer, number(0), number(1), pointer.length};
}

/// As long as any argument.
Row plain_row(const Scope& scope) {
  const Pointer& pointer = scope.random().pick(scope.inputs);
  const Expression width = scope.random().pick({argument(0), number(40), number(64), number(0)});
  return {pointer, combine(item_id(scope, false), '*', width), number(1), largest_argument};
}

Row input_row(const Scope& scope) {
  Random& random = scope.random();
  const Pointer& pointer = random.pick(scope.inputs);
  const Expression id = item_id(scope, false);
  const int length = random.pick({4, 5, 8, 8, 16, 19, 32, 64});
  switch (scope.features().large_buffers && random.percent(50) ? 4 : random.between(0, 9)) {
    case 0: return plain_row(scope);
    case 1:
    case 2: return {pointer, number(0), number(1), random.pick({64, 256, 256, 1024})};
    case 3: return {pointer, index_between(scope, 0, pointer.length - 256), number(1), 256};
    case 4: return {pointer, id, item_count(scope, false), length};
    case 5: return {pointer, id, number(random.pick({1, 2, 64, 100})), length};
    default: return {pointer, combine(id, '*', number(length)), number(1), length};
  }
}

Row any_row(const Scope& scope, bool is_written) {
  Random& random = scope.random();
  const Shared& shared = any_shared(scope);
  if (!scope.privates.empty() && random.percent(15)) return private_row(scope);
  if (shared.rule == Shared::owned && random.percent(is_written ? 65 : 15)) return own_row(scope, shared);
  if (is_written) return own_row(scope, scope.sink);
  if (shared.rule != Shared::read_only) return input_row(scope);
  const int length = std::min(shared.pointer.length, 16);
  return {shared.pointer, index_between(scope, 0, shared.pointer.length - length), number(1), length};
}

/// One element of a row in each round of a loop.
struct Stream {
  Row row;
  Variable start;
  std::optional<Phase> phase;
  bool is_plain = false;           ///< Its index is the round's number.
  std::optional<Variable> cursor;  ///< A pointer to the element.
};

Stream declare_stream(const Scope& scope, const Row& row, bool is_plain = false) {
  Stream stream{.row = row, .start = scope.new_variable("first", int_type), .is_plain = is_plain};
  stream.start.type = scope.random().pick({int_type, int_type, uint_type, ulong_type});
  const Expression& start = stream.row.start;
  assign(scope, stream.start, {stream.start.type, start.text, start.evaluate}, true);
  if (!is_plain && scope.random().percent(30)) stream.phase = declare_phase(scope, stream.row.length);
  return stream;
}

/// The text is an lvalue, and the value is its address.
Expression element_of(const Scope& scope, const Stream& stream, const Expression& round) {
  Random& random = scope.random();
  if (stream.cursor) return {stream.cursor->type, "*" + stream.cursor->name, stream.cursor->read().evaluate};
  const Row& row = stream.row;
  Expression column = round;
  if (random.percent(20)) column = combine(round, '+', index_between(scope, 0, 9, random.percent(60)));
  if (random.percent(8)) column = combine(column, '*', number(random.between(2, 3)));
  if (random.percent(8)) column = combine(number(column.high), '-', column);
  column = stream.phase ? phase_index(scope, *stream.phase, row.length) : fitted(scope, column, row.length);
  const Expression offset = combine(stream.is_plain ? round : column, '*', row.stride);
  return {row.pointer.element,
          format(fmt::runtime(random.percent(70) ? "{}[{} + {}]" : "({} + {})[{}]"), row.pointer.name,
                 stream.start.name, offset.text),
          [pointer = row.pointer, slot = stream.start.slot, offset](Item& item) {
            const Address address = address_of(item, pointer, item.variables[slot][0] + offset.scalar(item));
            return Value{address.array, address.offset};
          }};
}

Expression load_from(const Expression& element) {
  return {element.type, element.text, [=](Item& item) {
            const Value address = element.evaluate(item);
            return item.load({address[0], address[1]}, element.type);
          }};
}

void store_to(const Scope& scope, const Expression& element, const Expression& value) {
  scope.line(format("{} = {};", element.text, value.text), [=](Item& item) {
    const Value address = element.evaluate(item);
    item.store({address[0], address[1]}, element.type, value.evaluate(item));
  });
}

/// Takes the place of an index for a row that is at least as long as the loop.
Variable declare_cursor(const Scope& scope, const Stream& stream) {
  const Pointer& pointer = stream.row.pointer;
  const Variable cursor = scope.new_variable("cursor", pointer.element);
  scope.line(format("{} {}* {} = {} + {};", pointer.space, pointer.element.name(), cursor.name, pointer.name,
                    stream.start.name),
             [=, start = stream.start.slot](Item& item) {
               const Address address = address_of(item, pointer, item.variables[start][0]);
               item.variables[cursor.slot] = {address.array, address.offset};
             });
  return cursor;
}

void advance_stream(const Scope& scope, const Stream& stream) {
  if (stream.phase) advance_phase(scope, *stream.phase);
  if (!stream.cursor) return;
  scope.line(format("{} += {};", stream.cursor->name, stream.row.stride.text),
             [cursor = *stream.cursor, stride = stream.row.stride](Item& item) {
               item.variables[cursor.slot][1] += stride.scalar(item) * cursor.type.bytes();
             });
}

Expression any_round_count(const Scope& scope, const Row& row) {
  Random& random = scope.random();
  const int most = std::min(row.length, largest_argument);
  switch (random.between(0, 5)) {
    case 0: return number(random.percent(50) ? most : random.between(2, largest_argument));
    case 1: return index_between(scope, 0, most, true);
    case 2: return index_between(scope, 0, 19, random.percent(50));
    default: return argument(0);
  }
}

/// Writes a loop in which `body` gets the counter, which is below `count`.
void write_rounds(const Scope& outer, const Expression& count,
                  const std::function<void(const Scope&, const Expression&)>& body) {
  Random& random = outer.random();
  const Type type =
      random.pick({int_type, int_type, int_type, uint_type, ulong_type, Type{8, false}, Type{16}});
  const Variable counter = outer.new_variable("k", type);
  const Variable limit = outer.new_variable("n", type);
  const Label top = outer.new_label();
  const Label end = outer.new_label();
  assign(outer, limit, {type, count.text, count.evaluate}, true);
  // `done` counts the rounds, whichever way the counter goes.
  const int done = outer.new_variable("", int_type).slot;
  const bool descends = random.percent(12);
  const char* head = descends             ? "for ({0} {1} = {2}; {1}-- > 0;) {{"
                     : random.percent(70) ? "for ({0} {1} = 0; {1} < {2}; ++{1}) {{"
                                          : "for ({0} {1} = 0; {1} != {2}; ++{1}) {{";
  outer.line(format(fmt::runtime(head), type.name(), counter.name, limit.name),
             [=](Item& item) { item.variables[done] = {}; });
  outer.place(top);
  outer.line("", [=](Item& item) {
    const int64_t round = item.variables[done][0]++;
    const int64_t left = item.variables[limit.slot][0] - round;
    item.variables[counter.slot] = {descends ? left - 1 : round};
    if (left == 0) item.jump(end);
  });
  Scope scope = outer;
  ++scope.indent;
  // Unsigned arithmetic on the counter gives the same small numbers, so it keeps its own type in the text.
  body(scope, {int_type, counter.name, counter.read().evaluate, 0, std::max(count.high - 1, 0)});
  if (random.percent(10)) {
    const Expression test = condition(scope, random.percent(50), 0);
    scope.optionally([&] { scope.line(format("if ({}) break;", test.text), jump_if(test, true, end)); });
  }
  outer.line("}", jump(top));
  outer.place(end);
}

}  // namespace

// A loop reduces one or two rows, and may store its running total to another.
void write_walk(const Scope& outer) {
  Random& random = outer.random();
  // Unrolling and LLVM's own loop vectoriser take only simple loops.
  const bool is_simple = random.percent(45);
  std::vector<Stream> sources;
  if (is_simple) {
    const Row row = plain_row(outer);
    sources.push_back(declare_stream(outer, row, random.percent(50)));
  }
  for (int i = is_simple ? 0 : random.pick({1, 1, 2}); i > 0; --i)
    sources.push_back(declare_stream(outer, any_row(outer, false)));
  std::optional<Stream> target;
  if (random.percent(is_simple ? 10 : 55)) target = declare_stream(outer, any_row(outer, true));
  const Type element = sources[0].row.pointer.element;
  const Variable total =
      outer.new_variable("total", random.percent(75) ? element : any_data_type(outer).element());
  assign(outer, total, any_value(outer, total.type, 0), true);

  const Expression count = is_simple ? argument(0) : any_round_count(outer, sources[0].row);
  for (Stream* stream : {sources.data(), target ? &*target : nullptr})
    if (stream && count.high <= stream->row.length && random.percent(25))
      stream->cursor = declare_cursor(outer, *stream);

  write_rounds(outer, count, [&](const Scope& scope, const Expression& round) {
    for (const Stream& source : sources) {
      scope.optionally([&] {
        const Expression value = convert(random, load_from(element_of(scope, source, round)), total.type);
        assign(scope, total,
               total.type.is_float ? accumulate_real(random, total.read(), value)
                                   : accumulate_integer(scope, total.read(), value));
      });
    }
    const Expression result = total.type.is_float ? without_negative_zero(total.read()) : total.read();
    scope.optionally([&] {
      if (!target) return;
      const Expression place = element_of(scope, *target, round);
      store_to(scope, place, convert(random, result, place.type));
    });
    for (const Stream& source : sources) advance_stream(scope, source);
    if (target) advance_stream(scope, *target);
  });
  add_to_hash(outer, total.type.is_float ? without_negative_zero(total.read()) : total.read());
}

// Straight-line accesses to nearby elements, which may be joined only if nothing between them interferes.
void write_neighbours(const Scope& scope) {
  Random& random = scope.random();
  const Stream source = declare_stream(scope, any_row(scope, false));
  const Stream target = declare_stream(scope, any_row(scope, true));
  const Variable base = scope.new_variable("base", int_type);
  const Expression start = random.percent(60) ? number(0) : index_between(scope, 0, random.pick({3, 255}));
  assign(scope, base, start, true);
  const Expression first{int_type, base.name, base.read().evaluate, start.low, start.high};
  const int store_percent = random.pick({0, 40, 100});
  const bool reads_target = target.row.pointer.slot != scope.sink.pointer.slot && random.percent(60);
  for (int i = 0, count = random.between(2, 6); i < count; ++i) {
    scope.optionally([&] {
      if (random.percent(10)) write_store(scope);
      const bool stores = random.percent(store_percent);
      const Stream& stream = stores || reads_target ? target : source;
      const int column = (random.percent(75) ? i : random.between(0, 7)) % stream.row.length;
      const Expression element = element_of(scope, stream, combine(first, '+', number(column)));
      if (stores)
        store_to(scope, element, convert(random, scope.hash.read(), element.type));
      else
        add_to_hash(scope, load_from(element));
      advance_stream(scope, stream);
    });
  }
}

}  // namespace weft::generator
