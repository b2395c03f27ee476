// Tests unstructured and irreducible control flow, and loops in launches of a single work-item.
#include <bit>
#include <cmath>
#include <random>

#include "support/text.h"
#include "ways.h"

namespace weft::test {
namespace {

using Jumps = EveryWay;

/// A state machine made of gotos. Each state adds its number to a hash, and one bit of the input chooses the
/// next state.
struct StateMachine {
  uint32_t other_start;
  std::vector<std::array<uint32_t, 2>> next;

  std::string source() const {
    std::string text = concat("uint x = o[i] * 61, h = 1; if (x & 128) goto s", other_start, ";\n");
    for (size_t state = 0; state < next.size(); ++state)
      text +=
          concat("s", state, ": h = h * 5 + ", state + 1, "; if (!x) goto end; x >>= 1; if (x & 1) goto s",
                 next[state][1], "; else goto s", next[state][0], ";\n");
    return text + "end: o[i] = h;";
  }

  /// Returns the expected hash for work-item `i`.
  uint32_t operator()(uint32_t i) const {
    uint32_t x = i * 61;
    uint32_t hash = 1;
    for (uint32_t state = (x & 128) != 0 ? other_start : 0;; state = next[state][x & 1]) {
      hash = hash * 5 + state + 1;
      if (x == 0) return hash;
      x >>= 1;
    }
  }
};

TEST_P(Jumps, RandomGotoStateMachinesMatchTheHost) {
  std::mt19937 random(3);
  for (uint32_t round = 0; round < 16; ++round) {
    const auto any_state = [&] { return static_cast<uint32_t>(random() % (3 + round)); };
    StateMachine machine{any_state()};
    for (uint32_t state = 0; state < 3 + round; ++state) machine.next.push_back({any_state(), any_state()});
    expect_each(machine.source(), machine);
  }
}

TEST_P(Jumps, MayEnterALoopThroughASwitch) {
  expect_each(R"(
    uint left = o[i] + 1, sum = 0;
    switch (left % 3) {
      case 0: do { sum += left--;
      case 2: sum += left--;
      case 1: sum += left--; } while (left != 0);
    }
    o[i] = sum;)",
              [](uint32_t i) { return (i + 1) * (i + 2) / 2; });
}

TEST_P(Jumps, MayBeComputedGotos) {
  expect_each(R"(
    uint x = o[i], ones = 0;
    next: goto *(x == 0 ? &&end : x & 1 ? &&one : &&zero);
    one: ++ones;
    zero: x >>= 1; goto next;
    end: o[i] = ones;)",
              [](uint32_t i) { return std::popcount(i); });
}

TEST_P(Jumps, ASingleWorkItemsMaximumReductionIgnoresNan) {
  std::vector<float> values(100);
  std::iota(values.begin(), values.end(), 0.0F);
  values[40] = NAN;
  for (const char* extreme : {"fmax(a, x[k])", "fmax(fabs(x[k]), a)", "-fmin(-a, -x[k])"}) {
    const Memory x = buffer_of(values);
    run(kernel_of(concat(
            "kernel void k(global float* x, int n) { float a = 0; for (int k = 0; k < n; ++k) a = ", extreme,
            "; *x = a; }")),
        {{1}}, x, 100);
    EXPECT_EQ(read<float>(x)[0], 99) << extreme;
  }
}

WEFT_ON_EVERY_DEVICE(Jumps);

}  // namespace
}  // namespace weft::test
