#pragma once

#include <numeric>

#include "harness/every_device.h"

namespace weft::test {

/// A fixture for kernels in which each work-item updates one integer. Each kernel runs with and without
/// optimisation, and with a local size of 64 and one that the driver chooses.
class EveryWay : public EveryDevice {
 protected:
  static constexpr size_t items = 256;

  /// Expects `body` to change `o[i]` from `i` to `expected(i)`, where `i` is the global id. `body` may also
  /// use the argument `n` and the buffer `data`, in which `data[k]` is `k * k`.
  void expect_each(const std::string& body, const std::function<uint32_t(uint32_t)>& expected, int n = 0,
                   const std::string& options = "") const {
    std::vector<uint32_t> ids(items), wanted(items), data(16 * items);
    std::iota(ids.begin(), ids.end(), 0);
    std::ranges::transform(ids, wanted.begin(), expected);
    for (uint32_t k = 0; k < data.size(); ++k) data[k] = k * k;
    const std::string source =
        "kernel void k(global uint* o, global uint* data, int n) { int i = get_global_id(0);\n" + body + "}";
    for (const char* level : {"", " -cl-opt-disable"}) {
      const Kernel kernel = kernel_of(source, options + level);
      for (const Range& range : {Range{{items}, {64}}, Range{{items}}}) {
        const Memory out = buffer_of(ids);
        run(kernel, range, out, buffer_of(data), n);
        EXPECT_EQ(read<uint32_t>(out), wanted) << body << options << level;
      }
    }
  }
};

}  // namespace weft::test
