#include "samples.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <random>

namespace weft::test {
namespace {

constexpr size_t default_random_count = 1500;
constexpr size_t every_width = 48;
constexpr int special_integers[] = {0,    1,   -1,    2,    -2,       3,       -3,     127,
                                    -127, 150, -1075, 2100, 16777217, INT_MAX, INT_MIN};

std::vector<double> special_values(const Format& format, bool few) {
  std::vector<double> values{0, format.smallest(), 1, 3, format.largest(), INFINITY};
  if (!few) {
    const double whole = std::ldexp(1, format.precision - 1);
    values.insert(values.end(), {format.smallest_normal(), format.next(0.5, 0), 0.5, format.next(1, 0),
                                 format.next(1, 2), 1.5, 2, 2.5, whole - 0.5, whole + 1, 2 * whole});
  }
  for (size_t i = 0, count = values.size(); i < count; ++i) values.push_back(-values[i]);
  values.push_back(NAN);
  return values;
}

class SampleSource {
 public:
  explicit SampleSource(const Format& format) : format_(format) {}

  Arguments next() {
    const double x = format_.nearest(first());
    const double y = format_.nearest(second(x));
    return {x, y, format_.nearest(addend(x * y)), integer(x)};
  }

 private:
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  double up_to(double size) { return between(-size, size); }
  int choice(int count) { return static_cast<int>(random_() % count); }
  double tiny() { return std::ldexp(up_to(1), -choice(format_.precision + 2)); }
  /// Returns a random base-2 exponent within the type's range, or slightly outside it.
  double any_exponent() { return up_to(format_.max_exponent + format_.precision + 3); }
  double any_value() { return format_.from_bits(random_()); }

  double first() {
    switch (choice(12)) {
      case 0: return up_to(1);
      case 1: return up_to(4);
      case 2: return up_to(30);
      case 3: return between(0, 2);
      case 4: return any_exponent();
      case 5: return any_exponent() / 4;
      case 6: return std::round(up_to(3)) / 2 + tiny();
      case 7: return std::round(std::exp2(between(0, 45))) * std::numbers::pi / 2;
      case 8: return up_to(std::exp2(between(0, 45)));
      case 9: return std::ldexp(std::round(up_to(64)), choice(8) - 4);
      default: return any_value();
    }
  }

  double second(double x) {
    switch (choice(6)) {
      case 0: return x * (1 + tiny());
      case 1: return x / std::round(up_to(100)) * 2;
      case 2: return any_exponent() / std::log2(std::abs(x));
      case 3: return format_.smallest_normal() / x * std::exp2(up_to(8));
      default: return first();
    }
  }

  /// Draws fma's addend, favouring sums that cancel and sums in which the smaller term only breaks a rounding
  /// tie.
  double addend(double product) {
    switch (choice(5)) {
      case 0: return -product;
      case 1: return -product * (1 + tiny());
      case 2: return product * std::ldexp(up_to(1), choice(6 * format_.precision) - 3 * format_.precision);
      case 3: return format_.smallest() * std::round(up_to(4));
      default: return first();
    }
  }

  int integer(double x) {
    const double in_range = any_exponent() / std::log2(std::abs(x));
    switch (choice(4)) {
      case 0: return choice(21) - 10;
      case 1: return static_cast<int>(any_exponent() * 2);
      case 2: return std::abs(in_range) < INT_MAX ? static_cast<int>(in_range) : 5;
      default: return static_cast<int>(random_()) >> choice(32);
    }
  }

  const Format& format_;
  std::mt19937_64 random_{1};
};

/// Replaces `all` with its Cartesian product with `values`, which become the given argument.
template <class T, class Values>
void combine(std::vector<Arguments>& all, T Arguments::* argument, const Values& values) {
  std::vector<Arguments> longer;
  for (Arguments sample : all) {
    for (const T value : values) {
      sample.*argument = value;
      longer.push_back(sample);
    }
  }
  all = std::move(longer);
}

}  // namespace

std::vector<Arguments> samples(const Format& format, std::string_view names) {
  const auto uses = [&](char name) { return names.find(name) != std::string_view::npos; };
  const std::vector<double> specials = special_values(format, uses('z'));
  std::vector<Arguments> all{{1, 1, 1, 1}};
  combine(all, &Arguments::x, specials);
  if (uses('y')) combine(all, &Arguments::y, specials);
  if (uses('z')) combine(all, &Arguments::z, specials);
  if (uses('n')) combine(all, &Arguments::n, special_integers);

  const char* setting = std::getenv("WEFT_TEST_SAMPLES");
  const size_t wanted = all.size() + (setting ? std::stoul(setting) : default_random_count);
  for (SampleSource sampler(format); all.size() < wanted || all.size() % every_width != 0;) {
    const Arguments sample = sampler.next();
    all.push_back({sample.x, uses('y') ? sample.y : 1, uses('z') ? sample.z : 1, uses('n') ? sample.n : 1});
  }
  return all;
}

}  // namespace weft::test
