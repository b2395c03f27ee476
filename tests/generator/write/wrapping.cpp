// Generates indices that wrap around, as in a ring buffer or in a table lookup with a phase accumulator. They
// are never clamped, so the optimiser sees the same code as in real programs.
#include <bit>

#include "scope.h"

namespace weft::generator {
namespace {

/// Returns an index in [0, high]. `pattern` is its OpenCL C text, with {} for the operand.
Expression index_from(const std::string& pattern, const Expression& operand, int high,
                      std::function<int64_t(int64_t)> function) {
  Expression result =
      by_lane(int_type, format(fmt::runtime(pattern), operand.text), operand, std::move(function));
  result.high = high;
  return result;
}

/// Draws the bit width of an index into a table of at most `count` entries.
int any_table_bits(Random& random, int count) {
  return std::min<int>(std::bit_width<unsigned>(count) - 1, random.pick({2, 3, 3, 4, 5, 6, 8, 8, 10}));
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
      return {
          int_type, format("(int)((uint){} % {})", value.text, divisor.text),
          [=](WorkItem& item) { return Value{uint_type.wrap(value.scalar(item)) % divisor.scalar(item)}; }, 0,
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

PhaseCounter declare_phase(const Scope& scope, int count) {
  Random& random = scope.random();
  const Type type{random.pick({8, 16, 32, 32, 32, 64}), false};
  PhaseCounter phase{scope.new_variable("phase", type)};
  if (random.percent(60)) phase.shift = type.bits - std::clamp(any_table_bits(random, count), 1, type.bits);
  phase.step = literal(type, random.pick<uint64_t>({1, 1, 1, 1, 2, 3, UINT64_MAX}) << phase.shift);
  if (random.percent(20)) phase.step = random.percent(50) ? constant(random, type) : argument(1);
  assign(scope, phase.variable, random.percent(25) ? wrapping_value(scope, type) : any_value(scope, type, 0),
         true);
  return phase;
}

Expression phase_index(const Scope& scope, const PhaseCounter& phase, int count) {
  const int shift = phase.shift;
  const int bits = phase.variable.type.bits - shift;
  if (bits > 16) return wrap_into(scope, phase.variable.read(), count);
  const Expression index =
      index_from(format("(int)({{}} >> {})", shift), phase.variable.read(), (1 << bits) - 1,
                 [=](int64_t x) { return static_cast<uint64_t>(x) >> shift; });
  return index.high < count ? index : wrap_into(scope, index, count);
}

void advance_phase(const Scope& scope, const PhaseCounter& phase) {
  scope.line(format("{} += {};", phase.variable.name, phase.step.text), [=](WorkItem& item) {
    int64_t& value = item.variables[phase.variable.slot][0];
    value = phase.variable.type.wrap(static_cast<uint64_t>(value) + phase.step.scalar(item));
  });
}

}  // namespace weft::generator
