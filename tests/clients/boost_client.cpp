// Compares Boost.Compute's algorithms with the standard library's.
#define CL_TARGET_OPENCL_VERSION 200
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

namespace {

namespace bc = boost::compute;
using bc::lambda::_1;
using Host = std::vector<int>;
using Device = bc::vector<int>;

/// `on_device` and `on_host` each change a vector, and return the end of the result.
template <class OnDevice, class OnHost>
void compare(const char* name, const OnDevice& on_device, const OnHost& on_host) {
  bool is_right = true;
  for (const size_t count : {1, 31, 1000, 70'001}) {
    Host expected(count);
    std::generate(expected.begin(), expected.end(), [random = std::mt19937(count)]() mutable {
      return static_cast<int>(random() % 200) - 100;
    });
    Device data(expected);
    Host result(on_device(data) - data.begin());
    bc::copy_n(data.begin(), result.size(), result.begin());
    expected.erase(on_host(expected), expected.end());
    is_right &= result == expected;
  }
  std::cout << (is_right ? "passed " : "failed ") << name << std::endl;
}

template <class Vector>
auto only(Vector& v, ptrdiff_t value) {
  v[0] = static_cast<int>(value);
  return v.begin() + 1;
}

}  // namespace

// `lib` and `negative` stand for each library's namespace and predicate.
#define COMPARE(name, ...)                                 \
  compare(                                                 \
      name,                                                \
      [](Device& v) {                                      \
        namespace lib = bc;                                \
        const auto negative = _1 < 0;                      \
        const auto first = v.begin(), last = v.end();      \
        return __VA_ARGS__;                                \
      },                                                   \
      [](Host& v) {                                        \
        namespace lib = std;                               \
        const auto negative = [](int x) { return x < 0; }; \
        const auto first = v.begin(), last = v.end();      \
        return __VA_ARGS__;                                \
      })

int main() {
  COMPARE("sort", lib::sort(first, last), last);
  COMPARE("stable_sort", lib::stable_sort(first, last, lib::greater<int>()), last);
  COMPARE("reverse", lib::reverse(first, last), last);
  COMPARE("rotate", lib::rotate(first, first + v.size() / 3, last), last);
  COMPARE("unique", lib::sort(first, last), lib::unique(first, last));
  COMPARE("remove_if", lib::remove_if(first, last, negative));
  COMPARE("replace", lib::replace(first, last, 7, -7), last);
  COMPARE("stable_partition", lib::stable_partition(first, last, negative), last);
  COMPARE("partial_sum", lib::partial_sum(first, last, first));
  COMPARE("exclusive_scan", lib::exclusive_scan(first, last, first, 5));
  COMPARE("adjacent_difference", lib::adjacent_difference(first, last, first));
  COMPARE("next_permutation", lib::next_permutation(first, last), last);
  COMPARE("accumulate", only(v, lib::accumulate(first, last, 0)));
  COMPARE("inner_product", only(v, lib::inner_product(first, last, first, 0)));
  COMPARE("count_if", only(v, lib::count_if(first, last, negative)));
  COMPARE("find", only(v, lib::find(first, last, 99) - first));
  COMPARE("max_element", only(v, *lib::max_element(first, last)));
}
