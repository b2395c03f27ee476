// Writes a large function without side effects, and calls of it, which the compiler should keep as calls.
#include <fmt/ranges.h>

#include "scope.h"

namespace weft::generator {
namespace {

constexpr int words = 4;
constexpr std::array<uint32_t, 4> mixer_table{3, 0x80000001, 77, 0xfffffff0};

/// One line of the function. It updates `v`, and may read `a[from]` and update `r[to]`.
struct MixerStep {
  int kind;
  int to;
  int from;
  uint32_t factor;
};

constexpr std::array mixer_patterns{
    "r[{0}] = v = v * {2}u + (uint)a[{1}];",
    "v ^= (uint)r[{0}] + (v >> 7) + (uint)a[{1}];",
    "if (v & 16) r[{0}] = v + (uint)a[{1}]; v += {2}u;",
    "for (uint j = v & 3; j > 0; --j) v = v * {2}u + j;",
    "v += mixer_table[v >> 30] + {2}u / (v | 1);",
};

void perform(const MixerStep& step, WorkItem& item, Type element, Address r, Address a, uint32_t& v) {
  const auto read = [&](Address address) { return static_cast<uint32_t>(item.load(address, element)[0]); };
  switch (step.kind) {
    case 0: v = v * step.factor + read(a); return item.store(r, element, {element.wrap(v)});
    case 1: v ^= read(r) + (v >> 7) + read(a); return;
    case 2:
      if ((v & 16) != 0) item.store(r, element, {element.wrap(v + read(a))});
      v += step.factor;
      return;
    case 3:
      for (uint32_t j = v & 3; j > 0; --j) v = v * step.factor + j;
      return;
    default: v += mixer_table[v >> 30] + step.factor / (v | 1);
  }
}

}  // namespace

Mixer write_mixer(const Scope& scope, Type element) {
  Random& random = scope.random();
  scope.line(format("constant uint mixer_table[] = {{{}}};", fmt::join(mixer_table, ", ")));
  scope.line(format("__attribute__((noinline)) uint mixer({0}* r, const {0}* a, uint v) {{", element.name()));
  const int last_kind = random.pick({1, 4});
  std::vector<MixerStep> steps(30);
  for (MixerStep& step : steps) {
    step.kind = random.between(0, random.percent(70) ? 1 : last_kind);
    step.to = random.between(0, words - 1);
    step.from = random.between(0, words - 1);
    step.factor = static_cast<uint32_t>(random.bits()) | 1;
    scope.line("  " + format(fmt::runtime(mixer_patterns[step.kind]), step.to, step.from, step.factor));
  }
  scope.line("  return v;\n}");
  return {element, [=](WorkItem& item, Address r, Address a, uint32_t v) {
            for (const MixerStep& step : steps) {
              Address to = r;
              Address from = a;
              to.offset += step.to * element.bytes();
              from.offset += step.from * element.bytes();
              perform(step, item, element, to, from, v);
            }
            return v;
          }};
}

// The two pointers may be the same, overlap or be apart.
void write_mixer_call(const Scope& scope) {
  Random& random = scope.random();
  std::vector<Pointer> arrays = scope.privates;
  std::erase_if(arrays, [&](const Pointer& one) {
    return one.element != scope.mixer->element || one.space != "private";
  });
  if (arrays.empty()) return;
  std::array<Pointer, 2> pointers;
  std::array<int, 2> starts{};
  for (size_t i = 0; i < 2; ++i) {
    pointers[i] = random.pick(arrays);
    starts[i] = random.percent(50) ? 0 : random.between(0, pointers[i].length - words);
  }
  const Expression value = any_value(scope, uint_type, 1);
  const Variable result = scope.new_variable("r", uint_type);
  scope.line(format("uint {} = mixer({} + {}, {} + {}, {});", result.name, pointers[0].name, starts[0],
                    pointers[1].name, starts[1], value.text),
             [=, run = scope.mixer->run](WorkItem& item) {
               const auto v = static_cast<uint32_t>(value.scalar(item));
               item.variables[result.slot] = {run(item, address_of(item, pointers[0], starts[0]),
                                                  address_of(item, pointers[1], starts[1]), v)};
             });
  add_to_hash(scope, result.read());
}

}  // namespace weft::generator
