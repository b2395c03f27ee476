#include <algorithm>
#include <cmath>
#include <random>

#include "fixture.h"
#include "harness/denormals.h"

namespace weft::test {
namespace {

using Vector = std::vector<double>;

/// Converts to a GMP float, which cannot overflow and has more precision than any result needs.
mpf_class big(double value) { return {value, 256}; }

mpf_class exact_dot(const Vector& a, const Vector& b) {
  mpf_class sum = big(0);
  for (size_t i = 0; i < a.size(); ++i) sum += big(a[i]) * big(b[i]);
  return sum;
}

class Geometry : public Builtins {
 protected:
  /// Returns random vectors. Each has a scale between 2^low and 2^high, and some of its lanes are up to 2^30
  /// times smaller than that.
  static std::vector<Vector> vectors(const Scalar& type, int width, int low, int high, int seed = 0) {
    std::mt19937 random(seed);
    std::vector<Vector> all(500);
    for (Vector& vector : all) {
      const int scale = low + static_cast<int>(random() % (high - low + 1));
      for (int lane = 0; lane < width; ++lane) {
        const int exponent = scale - static_cast<int>(lane == 0 || random() % 3 != 0 ? 0 : random() % 30);
        vector.push_back(
            type.real(type.round(std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), exponent))));
      }
    }
    return all;
  }

  /// Evaluates `expression` on the device for each pair of vectors. A scalar result is broadcast to all
  /// lanes.
  std::vector<Vector> apply(const std::string& expression, const Scalar& type, const std::vector<Vector>& a,
                            const std::vector<Vector>& b) const {
    const int width = a.front().size();
    const auto flatten = [&](const std::vector<Vector>& vectors) {
      Column column;
      for (const Vector& vector : vectors)
        for (const double lane : vector) column.push_back(type.round(lane));
      return buffer_from(type, column);
    };
    const Memory out = flatten(a);
    run(kernel_with_half(
            format("kernel void k(global {0}* p, global {0}* q) {{ const size_t i = get_global_id(0);"
                   "  const {0}{1} a = {2}, b = {3}, result = {4}; {5} }}",
                   type.name(), width_suffix(width), load_text(width, "p"), load_text(width, "q"), expression,
                   store_text(width, "result", "p"))),
        {{a.size()}}, out, flatten(b));
    std::vector<Vector> results(a.size());
    for (size_t i = 0; const Bits bits : read_column(type, out))
      results[i++ / width].push_back(type.real(bits));
    return results;
  }

  static void expect_within(double tolerance, double found, const mpf_class& exact, const Vector& input) {
    ASSERT_TRUE(std::isfinite(found) && abs(big(found) - exact) <= tolerance)
        << "got " << found << ", expected " << exact.get_d() << " for the input "
        << testing::PrintToString(input);
  }

  void check_lengths(const std::string& prefix, const Scalar& type, const std::vector<Vector>& inputs,
                     double ulps) const {
    const std::vector<Vector> lengths = apply(prefix + "length(a)", type, inputs, inputs);
    const std::vector<Vector> directions = apply(prefix + "normalize(a)", type, inputs, inputs);
    for (size_t i = 0; i < inputs.size() && !HasFailure(); ++i) {
      const mpf_class length = sqrt(exact_dot(inputs[i], inputs[i]));
      expect_within(ulps * type.ulp(length.get_d()), lengths[i][0], length, inputs[i]);
      for (size_t lane = 0; lane < inputs[i].size() && length != 0; ++lane) {
        const mpf_class exact = big(inputs[i][lane]) / length;
        expect_within(ulps * type.ulp(exact.get_d()), directions[i][lane], exact, inputs[i]);
      }
    }
  }
};
WEFT_ON_EVERY_DEVICE(Geometry);

TEST_P(Geometry, LengthAndNormalizeNeitherOverflowNorUnderflow) {
  for (const Scalar& type : offered(floating_types())) {
    const int highest = type.largest_exponent();
    // If the device flushes subnormals, the inputs must stay normal, though their squares may still
    // underflow.
    const int lowest =
        type == float_type && !keeps_float_denormals(device()) ? -80 : -highest - type.precision();
    for (const int width : {1, 2, 3, 4})
      check_lengths("", type, vectors(type, width, lowest, highest - 1), type == half_type ? 1 : 3);
  }
}

TEST_P(Geometry, FastLengthAndNormalizeAreAccurateToTenBits) {
  for (const int width : {1, 2, 3, 4})
    check_lengths("fast_", float_type, vectors(float_type, width, -20, 20), 8192);
}

TEST_P(Geometry, DotCrossAndDistanceMeetTheirErrorBounds) {
  for (const Scalar& type : offered(floating_types())) {
    for (const int width : {1, 2, 3, 4}) {
      const std::vector<Vector> a = vectors(type, width, 0, 0, 1);
      const std::vector<Vector> b = vectors(type, width, 0, 0, 2);
      const std::vector<Vector> dots = apply("dot(a, b)", type, a, b);
      const std::vector<Vector> distances = apply("distance(a, b)", type, a, b);
      const std::vector<Vector> crosses = width >= 3 ? apply("cross(a, b)", type, a, b) : a;
      for (size_t i = 0; i < a.size() && !HasFailure(); ++i) {
        expect_within((2 * width - 1) * type.ulp(1), dots[i][0], exact_dot(a[i], b[i]), a[i]);
        const mpf_class distance =
            sqrt(exact_dot(a[i], a[i]) - 2 * exact_dot(a[i], b[i]) + exact_dot(b[i], b[i]));
        expect_within(2 * width * type.ulp(distance.get_d()), distances[i][0], distance, a[i]);
        for (int lane = 0; lane < width && width >= 3; ++lane) {
          const int next = (lane + 1) % 3;
          const int last = (lane + 2) % 3;
          const mpf_class exact =
              lane == 3 ? big(0) : exact_dot({a[i][next], -a[i][last]}, {b[i][last], b[i][next]});
          expect_within(3 * type.ulp(1), crosses[i][lane], exact, a[i]);
        }
      }
    }
  }
}

TEST_P(Geometry, NormalizeHandlesZerosInfinitiesAndNans) {
  using testing::Each;
  using testing::ElementsAre;
  const std::vector<Vector> inputs{
      {0, 0, 0, 0}, {5, -INFINITY, 0, 1}, {INFINITY, INFINITY, -INFINITY, INFINITY}, {1, NAN, INFINITY, 0}};
  for (const Scalar& type : offered(floating_types())) {
    EXPECT_THAT(apply("normalize(a)", type, inputs, inputs),
                ElementsAre(Each(0), ElementsAre(0, -1, 0, 0), ElementsAre(0.5, 0.5, -0.5, 0.5),
                            Each(testing::IsNan())));
  }
}

}  // namespace
}  // namespace weft::test
