// Helpers for the tests of work-group and sub-group reductions and scans.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <span>

#include "harness/every_device.h"

namespace weft::test {

/// Returns unsorted integers of both signs, small enough that their sums are exact in every type.
inline std::vector<int> scattered_values(size_t count) {
  std::vector<int> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<int>((i * 37 + 11) % 23) - 11;
  return values;
}

struct Operation {
  std::string name;
  std::function<int(int, int)> combine;
  int identity;  ///< The operation's identity element, saturated to int.

  int total(std::span<const int> values) const {
    int total = identity;
    for (const int value : values) total = combine(total, value);
    return total;
  }
};

inline const Operation basic_operations[] = {
    {"add", std::plus<>(), 0},
    {"min", [](int a, int b) { return std::min(a, b); }, std::numeric_limits<int>::max()},
    {"max", [](int a, int b) { return std::max(a, b); }, std::numeric_limits<int>::min()},
};

/// Returns OpenCL C statements that store three results for each work-item: PREFIX_reduce_NAME(x), the
/// inclusive scan and the exclusive scan.
inline std::string collective_calls(const std::string& prefix, const Operation& operation) {
  std::string calls;
  int slot = 0;
  for (const char* kind : {"_reduce_", "_scan_inclusive_", "_scan_exclusive_"}) {
    calls += "out[3 * id + " + std::to_string(slot++) + "] = convert_int_sat(" + prefix + kind +
             operation.name + "(x));\n";
  }
  return calls;
}

/// Appends to `expected` the reduction, the inclusive scan and the exclusive scan for the work-item at
/// `index`, in a group whose inputs are `values`.
inline void expect_collectives(const Operation& operation, std::span<const int> values, size_t index,
                               std::vector<int>& expected) {
  expected.insert(expected.end(), {operation.total(values), operation.total(values.first(index + 1)),
                                   operation.total(values.first(index))});
}

}  // namespace weft::test
