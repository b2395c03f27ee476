// Short loops that walk through memory, and indices that wrap. Nothing here is clamped: the optimiser sees
// what it would see in a ring buffer, a table with a phase accumulator, or a row of a matrix.
#include <bit>

#include "scope.h"

namespace weft::generator {
namespace {

/// An index from 0 to `high`. `pattern` is C for it, in which {0} is the operand.
Expression index_from(const std::string& pattern, const Expression& operand, int high,
                      std::function<int64_t(int64_t)> function) {
  Expression result =
      by_lane(int_type, format(fmt::runtime(pattern), operand.text), operand, std::move(function));
  result.high = high;
  return result;
}

/// The bits of an index into a table of at most `count` entries.
int any_table_bits(Random& random, int count) {
  return std::min<int>(std::bit_width<unsigned>(count) - 1, random.pick({2, 3, 3, 4, 5, 6, 8, 8, 10}));
}

Expression fitted(const Scope& scope, const Expression& index, int count) {
  if (index.high - index.low >= count || scope.random().percent(25)) return wrap_into(scope, index, count);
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

Row input_row(const Scope& scope) {
  Random& random = scope.random();
  const Pointer& pointer = random.pick(scope.inputs);
  const Expression id = item_id(scope, false);
  const int length = random.pick({4, 5, 8, 8, 16, 19, 32, 64});
  switch (scope.features().large_buffers && random.percent(50) ? 4 : random.between(0, 9)) {
    case 0: return {pointer, combine(id, '*', argument(0)), number(1), largest_argument};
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
};

Stream declare_stream(const Scope& scope, bool is_written) {
  Stream stream{any_row(scope, is_written), scope.new_variable("first", int_type)};
  stream.start.type = scope.random().pick({int_type, int_type, uint_type, ulong_type});
  const Expression& start = stream.row.start;
  assign(scope, stream.start, {stream.start.type, start.text, start.evaluate}, true);
  if (scope.random().percent(30)) stream.phase = declare_phase(scope, stream.row.length);
  return stream;
}

/// The text is an lvalue, and the value is its address.
Expression element_of(const Scope& scope, const Stream& stream, const Expression& round) {
  Random& random = scope.random();
  const Row& row = stream.row;
  Expression column = round;
  if (random.percent(20)) column = combine(round, '+', index_between(scope, 0, 9, random.percent(60)));
  if (random.percent(8)) column = combine(column, '*', number(random.between(2, 3)));
  if (random.percent(8)) column = combine(number(column.high), '-', column);
  column = stream.phase ? phase_index(scope, *stream.phase, row.length) : fitted(scope, column, row.length);
  const Expression offset = combine(column, '*', row.stride);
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

Expression wrap_into(const Scope& scope, const Expression& value, int count) {
  Random& random = scope.random();
  const int bits = any_table_bits(random, count);
  const int mask = (1 << bits) - 1;
  if (bits == 0) return number(0);
  switch (random.between(0, 9)) {
    case 0: {
      const int divisor = std::min(count, random.pick({3, 5, 8, 12, 19, 100}));
      return index_from(format("(int)((uint){{}} % {}u)", divisor), value, divisor - 1,
                        [=](int64_t x) { return uint_type.wrap(x) % divisor; });
    }
    case 1: {
      const Expression divisor = index_between(scope, 1, std::min(count, 200), true);
      return {int_type, format("(int)((uint){} % {})", value.text, divisor.text),
              [=](Item& item) { return Value{uint_type.wrap(value.scalar(item)) % divisor.scalar(item)}; }, 0,
              divisor.high - 1};
    }
    case 2: {
      const uint32_t factor = random.percent(60) ? uint32_t{1} << (32 - bits) : random.bits();
      return index_from(
          format("(int)((uint){{}} * {:#x}u >> {})", factor, 32 - bits), value, mask,
          [=](int64_t x) { return uint_type.wrap(static_cast<uint64_t>(x) * factor) >> (32 - bits); });
    }
    case 3:
      return index_from(format("(((int)((uint){{}} << {0}) >> {0}) + {1})", 32 - bits, 1 << (bits - 1)),
                        value, mask, [=](int64_t x) { return Type{bits}.wrap(x) + (1 << (bits - 1)); });
    case 4:
      if (count >= 256) return index_from("(int)(uchar){}", value, 255, [](int64_t x) { return x & 255; });
      [[fallthrough]];
    case 5:
      if (count >= 256)
        return index_from("((char){} + 128)", value, 255, [](int64_t x) { return Type{8}.wrap(x) + 128; });
      [[fallthrough]];
    default:
      return index_from(format("(int)({{}} & {})", mask), value, mask, [=](int64_t x) { return x & mask; });
  }
}

Phase declare_phase(const Scope& scope, int count) {
  Random& random = scope.random();
  const Type type{random.pick({8, 16, 32, 32, 32, 64}), false};
  Phase phase{scope.new_variable("phase", type)};
  if (random.percent(60)) phase.shift = type.bits - std::clamp(any_table_bits(random, count), 1, type.bits);
  const int64_t step = type.wrap(random.pick<uint64_t>({1, 1, 1, 1, 2, 3, UINT64_MAX}) << phase.shift);
  phase.step = {type, format("({}){:#x}UL", type.name(), static_cast<uint64_t>(step)),
                [=](Item&) { return Value{step}; }};
  if (random.percent(20)) phase.step = random.percent(50) ? constant(random, type) : argument(1);
  assign(scope, phase.variable, any_value(scope, type, 0), true);
  return phase;
}

Expression phase_index(const Scope& scope, const Phase& phase, int count) {
  const int shift = phase.shift;
  const int bits = phase.variable.type.bits - shift;
  if (bits > 16) return wrap_into(scope, phase.variable.read(), count);
  const Expression index =
      index_from(format("(int)({{}} >> {})", shift), phase.variable.read(), (1 << bits) - 1,
                 [=](int64_t x) { return static_cast<uint64_t>(x) >> shift; });
  return index.high < count ? index : wrap_into(scope, index, count);
}

void advance_phase(const Scope& scope, const Phase& phase) {
  scope.line(format("{} += {};", phase.variable.name, phase.step.text), [=](Item& item) {
    int64_t& value = item.variables[phase.variable.slot][0];
    value = phase.variable.type.wrap(static_cast<uint64_t>(value) + phase.step.scalar(item));
  });
}

// A loop reduces one or two rows, and may store its running total to another.
void write_walk(const Scope& outer) {
  Random& random = outer.random();
  std::vector<Stream> sources;
  for (int i = random.pick({1, 1, 2}); i > 0; --i) sources.push_back(declare_stream(outer, false));
  std::optional<Stream> target;
  if (random.percent(35)) target = declare_stream(outer, true);
  const Type element = sources[0].row.pointer.element;
  const Variable total =
      outer.new_variable("total", random.percent(75) ? element : any_data_type(outer).element());
  assign(outer, total, any_value(outer, total.type, 0), true);

  write_rounds(
      outer, any_round_count(outer, sources[0].row), [&](const Scope& scope, const Expression& round) {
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
        if (target) sources.push_back(*target);
        for (const Stream& stream : sources)
          if (stream.phase) advance_phase(scope, *stream.phase);
      });
  add_to_hash(outer, total.type.is_float ? without_negative_zero(total.read()) : total.read());
}

}  // namespace weft::generator
