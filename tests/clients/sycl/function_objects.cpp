// Function objects with templates, unions, base classes and constant tables.
#include "check.h"

constexpr int primes[] = {2, 3, 5, 7, 11};

struct Offsets {
  std::array<short, 4> offsets;
  bool is_negative;
};

template <int factor>
struct Step : Offsets {
  int* items;
  union {
    float real;
    int bits;
  } one;

  void operator()(sycl::item<3> item) const {
    const size_t i = item.get_linear_id();
    items[i] = factor * items[i] + (is_negative ? -1 : 1) * offsets[i % 4] + primes[i % 5] + (one.bits >> 23);
  }
};

void run(sycl::queue& queue) {
  int* out = counting<int>(queue, 3 * 5 * 17);
  queue.parallel_for(sycl::range(3, 5, 17), Step<3>{{{10, 20, 30, 40}, true}, out, {.real = 1.0F}}).wait();
  for (int i = 0; i < 3 * 5 * 17; ++i) expect(out[i] == 3 * i - 10 * (i % 4 + 1) + primes[i % 5] + 127);
}
