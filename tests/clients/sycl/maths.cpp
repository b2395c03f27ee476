// SYCL's maths functions, and the standard library's, against the host's.
#include <cmath>
#include <complex>

#include "check.h"

template <class T>
std::array<T, 12> evaluate(T x, int n) {
  int exponent = 0;
  const T fraction = std::frexp(x, &exponent);
  const std::complex<T> turned =
      std::exp(std::complex<T>(0, x)) * std::complex<T>(2, x) / std::complex<T>(3, 1);
  const sycl::vec<T, 4> vector(x, 1, 2, 3);
  return {sycl::sin(x),
          sycl::exp(-x),
          sycl::pow(x, T(1.5)),
          sycl::atan2(x, T(2)),
          sycl::rsqrt(x),
          sycl::length(vector),
          std::erf(x),
          std::log1p(x),
          fraction + exponent,
          turned.real(),
          sycl::clamp(vector, T(1), T(2)).x(),
          T(sycl::popcount(n) + sycl::clz(n) + sycl::mul_hi(n << 20, n << 18) + std::abs(n - 99))};
}

template <class T>
void check(sycl::queue& queue, double tolerance) {
  constexpr int count = 500;
  auto* out = sycl::malloc_shared<std::array<T, 12>>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = evaluate(T(i[0] + 1) / 64, i[0]); }).wait();
  for (int i = 0; i < count; ++i) {
    const std::array<T, 12> expected = evaluate(T(i + 1) / 64, i);
    for (size_t k = 0; k < expected.size(); ++k)
      expect(std::abs(out[i][k] - expected[k]) <= tolerance * (1 + std::abs(expected[k])));
  }
}

void run(sycl::queue& queue) {
  check<float>(queue, 1e-5);
  check<double>(queue, 1e-12);
}
