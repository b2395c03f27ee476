// Prints how many million elements a second Boost.Compute sorts, on the first OpenCL device.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <cstdio>
#include <random>

#include "best_time.h"

namespace {

namespace compute = boost::compute;

template <class Key>
void measure(const char* name, size_t count, compute::command_queue& queue) {
  std::mt19937 random(1);
  std::vector<Key> keys(count);
  for (Key& key : keys) key = static_cast<Key>(random() >> 1);
  const compute::vector<Key> unsorted(keys.begin(), keys.end(), queue);
  compute::vector<Key> sorted(count, queue.get_context());
  const double seconds = best_time([&] {
    compute::copy(unsorted.begin(), unsorted.end(), sorted.begin(), queue);
    compute::sort(sorted.begin(), sorted.end(), queue);
    queue.finish();
  });

  std::vector<Key> got(count);
  compute::copy(sorted.begin(), sorted.end(), got.begin(), queue);
  std::sort(keys.begin(), keys.end());
  if (got != keys) throw std::runtime_error(std::string(name) + " were sorted wrongly");
  std::printf("%s %g\n", name, static_cast<double>(count) / seconds / 1e6);
}

}  // namespace

int main() try {
  compute::command_queue queue = compute::system::default_queue();
  measure<int>("ints", 1 << 21, queue);
  measure<float>("floats", 1 << 18, queue);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
