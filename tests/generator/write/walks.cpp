// Writes *walks* (short loops over rows, columns and tables), and straight-line accesses to nearby elements.
#include "scope.h"

namespace weft::generator {
namespace {

Expression fit_into_row(const Scope& scope, const Expression& index, int count) {
  if (index.high - index.low >= count || scope.random().percent(50)) return wrap_into(scope, index, count);
  return index.low >= 0 && index.high < count ? index : combine(index, '+', number(-index.low));
}

/// A strided sequence of `length` elements of an array, starting at index `start`.
struct Row {
  Pointer pointer;
  Expression start;
  Expression stride;
  int length = 0;
};

Row own_row(const Scope& scope, const SharedArray& shared) {
  const Pointer pointer = pointer_or_alias(scope, shared);
  const Expression owner = owner_of(scope, shared);
  const Expression lanes = number(shared.cell_lanes);
  const int length = shared.cells_per_item * shared.cell_lanes;
  if (shared.pattern_choice % 2 == 0)
    return {pointer, combine(owner, '*', number(length)), number(1), length};
  return {pointer, combine(owner, '*', lanes), combine(item_count(scope, shared.within_group), '*', lanes),
          shared.cells_per_item};
}

Row private_row(const Scope& scope) {
  const Pointer pointer = any_view(scope, scope.random().pick(scope.privates), false);
  return {pointer, number(0), number(1), pointer.length};
}

/// Returns a contiguous row of an input buffer, long enough for a loop that is bounded by a kernel argument.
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
  const SharedArray& shared = any_shared(scope);
  if (!scope.privates.empty() && random.percent(15)) return private_row(scope);
  if (shared.rule == SharedArray::owned && random.percent(is_written ? 65 : 15))
    return own_row(scope, shared);
  if (is_written) return own_row(scope, scope.sink);
  if (shared.rule != SharedArray::read_only) return input_row(scope);
  const int length = std::min(shared.pointer.length, 16);
  return {shared.pointer, index_between(scope, 0, shared.pointer.length - length), number(1), length};
}

/// The state of a loop that accesses one element of `row` per iteration.
struct Stream {
  Row row;
  Variable start;
  std::optional<PhaseCounter> phase;
  bool is_plain = false;           ///< The element's index is exactly the loop counter.
  std::optional<Variable> cursor;  ///< If set, a pointer variable that replaces the index.
};

Stream declare_stream(const Scope& scope, const Row& row, bool is_plain = false) {
  Stream stream{.row = row, .start = scope.new_variable("first", int_type), .is_plain = is_plain};
  stream.start.type = scope.random().pick({int_type, int_type, uint_type, ulong_type});
  const Expression& start = stream.row.start;
  assign(scope, stream.start, {stream.start.type, start.text, start.evaluate}, true);
  if (!is_plain && scope.random().percent(30)) stream.phase = declare_phase(scope, stream.row.length);
  return stream;
}

/// Returns the stream's current element. The expression's text is an lvalue, and its value in the evaluator
/// is the element's address.
Expression element_of(const Scope& scope, const Stream& stream, const Expression& iteration) {
  Random& random = scope.random();
  if (stream.cursor) return {stream.cursor->type, "*" + stream.cursor->name, stream.cursor->read().evaluate};
  const Row& row = stream.row;
  Expression column = iteration;
  if (random.percent(20)) column = combine(iteration, '+', index_between(scope, 0, 9, random.percent(60)));
  if (random.percent(8)) column = combine(column, '*', number(random.between(2, 3)));
  if (random.percent(8)) column = combine(number(column.high), '-', column);
  column =
      stream.phase ? phase_index(scope, *stream.phase, row.length) : fit_into_row(scope, column, row.length);
  const Expression offset = combine(stream.is_plain ? iteration : column, '*', row.stride);
  return {row.pointer.element,
          format(fmt::runtime(random.percent(70) ? "{}[{} + {}]" : "({} + {})[{}]"), row.pointer.name,
                 stream.start.name, offset.text),
          [pointer = row.pointer, slot = stream.start.slot, offset](WorkItem& item) {
            const Address address = address_of(item, pointer, item.variables[slot][0] + offset.scalar(item));
            return Value{address.array, address.offset};
          }};
}

Expression load_from(const Expression& element) {
  return {element.type, element.text, [=](WorkItem& item) {
            const Value address = element.evaluate(item);
            return item.load({address[0], address[1]}, element.type);
          }};
}

void store_to(const Scope& scope, const Expression& element, const Expression& value) {
  scope.line(format("{} = {};", element.text, value.text), [=](WorkItem& item) {
    const Value address = element.evaluate(item);
    item.store({address[0], address[1]}, element.type, value.evaluate(item));
  });
}

/// Declares a pointer that steps along the stream's row. The row must have an element for every iteration.
Variable declare_cursor(const Scope& scope, const Stream& stream) {
  const Pointer& pointer = stream.row.pointer;
  const Variable cursor = scope.new_variable("cursor", pointer.element);
  scope.line(format("{} {}* {} = {} + {};", pointer.space, pointer.element.name(), cursor.name, pointer.name,
                    stream.start.name),
             [=, start = stream.start.slot](WorkItem& item) {
               const Address address = address_of(item, pointer, item.variables[start][0]);
               item.variables[cursor.slot] = {address.array, address.offset};
             });
  return cursor;
}

void advance_stream(const Scope& scope, const Stream& stream) {
  if (stream.phase) advance_phase(scope, *stream.phase);
  if (!stream.cursor) return;
  scope.line(format("{} += {};", stream.cursor->name, stream.row.stride.text),
             [cursor = *stream.cursor, stride = stream.row.stride](WorkItem& item) {
               item.variables[cursor.slot][1] += stride.scalar(item) * cursor.type.bytes();
             });
}

Expression any_trip_count(const Scope& scope, const Row& row) {
  Random& random = scope.random();
  const int most = std::min(row.length, largest_argument);
  switch (random.between(0, 5)) {
    case 0: return number(random.percent(50) ? most : random.between(2, largest_argument));
    case 1: return index_between(scope, 0, most, true);
    case 2: return index_between(scope, 0, 19, random.percent(50));
    default: return argument(0);
  }
}

/// Writes a loop of `count` iterations. `body` writes its body, given the loop counter, which is in [0,
/// count).
void write_counted_loop(const Scope& outer, const Expression& count,
                        const std::function<void(const Scope&, const Expression&)>& body) {
  Random& random = outer.random();
  const Type narrow{count.high < 128 ? 8 : 16, false};
  const Type type = random.pick({int_type, int_type, int_type, uint_type, ulong_type, narrow, Type{16}});
  const Variable counter = outer.new_variable("k", type);
  const Variable limit = outer.new_variable("n", type);
  const Label top = outer.new_label();
  const Label end = outer.new_label();
  assign(outer, limit, {type, count.text, count.evaluate}, true);
  // In the evaluator, `done` counts the iterations, whether the loop counts up or down.
  const int done = outer.new_variable("", int_type).slot;
  const bool descends = random.percent(12);
  const char* head = descends             ? "for ({0} {1} = {2}; {1}-- > 0;) {{"
                     : random.percent(70) ? "for ({0} {1} = 0; {1} < {2}; ++{1}) {{"
                                          : "for ({0} {1} = 0; {1} != {2}; ++{1}) {{";
  outer.line(format(fmt::runtime(head), type.name(), counter.name, limit.name),
             [=](WorkItem& item) { item.variables[done] = {}; });
  outer.place(top);
  outer.line("", [=](WorkItem& item) {
    const int64_t iteration = item.variables[done][0]++;
    const int64_t left = item.variables[limit.slot][0] - iteration;
    item.variables[counter.slot] = {descends ? left - 1 : iteration};
    if (left == 0) item.jump(end);
  });
  Scope scope = outer;
  ++scope.indent;
  // The counter counts as an int index here. The kernel needs no cast, because its values are small and give
  // the same results in any of the counter's types.
  body(scope, {int_type, counter.name, counter.read().evaluate, 0, std::max(count.high - 1, 0)});
  if (random.percent(10)) {
    const Expression test = condition(scope, random.percent(50), 0);
    scope.optionally([&] { scope.line(format("if ({}) break;", test.text), jump_if(test, true, end)); });
  }
  outer.line("}", jump(top));
  outer.place(end);
}

}  // namespace

// Writes a loop that reduces one or two rows, and may store its running total to another row.
void write_walk(const Scope& outer) {
  Random& random = outer.random();
  // Unrolling and LLVM's loop vectoriser apply only to simple loops.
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

  const Expression count = is_simple ? argument(0) : any_trip_count(outer, sources[0].row);
  for (Stream* stream : {sources.data(), target ? &*target : nullptr})
    if (stream && count.high <= stream->row.length && random.percent(25))
      stream->cursor = declare_cursor(outer, *stream);

  write_counted_loop(outer, count, [&](const Scope& scope, const Expression& iteration) {
    for (const Stream& source : sources) {
      scope.optionally([&] {
        const Expression value = convert(random, load_from(element_of(scope, source, iteration)), total.type);
        assign(scope, total,
               total.type.is_float ? accumulate_real(random, total.read(), value)
                                   : accumulate_integer(scope, total.read(), value));
      });
    }
    const Expression result = total.type.is_float ? without_negative_zero(total.read()) : total.read();
    scope.optionally([&] {
      if (!target) return;
      const Expression place = element_of(scope, *target, iteration);
      store_to(scope, place, convert(random, result, place.type));
    });
    for (const Stream& source : sources) advance_stream(scope, source);
    if (target) advance_stream(scope, *target);
  });
  add_to_hash(outer, total.type.is_float ? without_negative_zero(total.read()) : total.read());
}

// Writes a loop like a matrix product's: each load depends on the loop counter and on only one of the two
// ids.
void write_product(const Scope& outer) {
  Random& random = outer.random();
  const Variable total = outer.new_variable("total", random.pick(outer.inputs).element);
  assign(outer, total, any_value(outer, total.type, 0), true);
  const char* id_pattern = random.percent(60)
                               ? "(int)(get_global_id({0}) - get_global_offset({0}))"
                               : "(int)(get_group_id({0}) * get_{1}local_size({0}) + get_local_id({0}))";
  // The longest loops have several strips.
  const Expression count = combine(argument(0), '*', number(random.pick({1, 1, 3, 15})));
  const bool is_row = outer.geometry().is_long_row;
  write_counted_loop(outer, count, [&](const Scope& scope, const Expression& iteration) {
    for (int i = 0, loads = random.between(2, 3); i < loads; ++i) {
      scope.optionally([&] {
        const Pointer& input = random.pick(scope.inputs);
        const int d = is_row ? 0 : i % 2;
        const Expression id =
            index(format(fmt::runtime(id_pattern), d, scope.features().opencl_3 ? "enqueued_" : ""), 0,
                  is_row ? scope.geometry().max_items - 1 : 87,
                  [d](WorkItem& item) { return item.global_id(d) - item.launch.offset[d]; });
        const Expression stride = random.pick({argument(0), number(64), number(is_row ? 260 : 100)});
        const Expression position = is_row || random.percent(60)
                                        ? combine(combine(iteration, '*', stride), '+', id)
                                        : combine(combine(id, '*', stride), '+', iteration);
        const Expression cell =
            random.percent(85) ? position : wrap_into(scope, position, 1 << random.between(3, 12));
        const Expression value =
            convert(random,
                    {input.element, format("{}[{}]", input.name, cell.text),
                     [=](WorkItem& item) {
                       return item.load(address_of(item, input, cell.scalar(item)), input.element);
                     }},
                    total.type);
        assign(scope, total,
               total.type.is_float ? accumulate_real(random, total.read(), value)
                                   : accumulate_integer(scope, total.read(), value));
      });
    }
  });
  add_to_hash(outer, total.type.is_float ? without_negative_zero(total.read()) : total.read());
}

// Writes straight-line accesses to nearby elements. The compiler may combine them only if no access between
// them interferes.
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
