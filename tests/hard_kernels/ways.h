#pragma once

#include <numeric>

#include "harness/every_device.h"

namespace weft::test {

/// For kernels in which each work-item changes one number. They run optimised and not, in groups of 64 and of
/// the device's choosing.
class EveryWay : public EveryDevice {
 protected:
  static constexpr size_t items = 256;

  /// `body` changes `o[i]`, which starts as `i`, into `expected(i)`. It may read `data`, which holds `k * k`
  /// at each `k`, and `n`.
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
