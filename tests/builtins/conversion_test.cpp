#include <cmath>

#include "fixture.h"

namespace weft::test {
namespace {

class Conversions : public Builtins {
 protected:
  void check_all(const std::vector<Scalar>& sources, const std::vector<Scalar>& targets);
};
WEFT_ON_EVERY_DEVICE(Conversions);

double round_to_integral(double value, mpfr_rnd_t mode) {
  switch (mode) {
    case MPFR_RNDN: return std::nearbyint(value);
    case MPFR_RNDU: return std::ceil(value);
    case MPFR_RNDD: return std::floor(value);
    default: return std::trunc(value);
  }
}

std::optional<Bits> converted(const Scalar& from, Bits value, const Scalar& to, mpfr_rnd_t mode,
                              bool saturates) {
  if (!from.is_floating()) {
    const mpz_class number = from.integer(value);
    return to.is_floating() ? to.round(mpq_class(number), mode)
           : saturates      ? to.saturate(number)
                            : to.wrap(number);
  }
  const double real = from.real(value);
  if (to.is_floating()) return to.round(real, mode);
  const mpz_class number = std::isnan(real)   ? 0
                           : std::isinf(real) ? std::copysign(1e30, real)
                                              : round_to_integral(real, mode);
  const bool in_range = !std::isnan(real) && number >= to.lowest() && number <= to.highest();
  return saturates || in_range ? std::optional(to.saturate(number)) : std::nullopt;
}

void Conversions::check_all(const std::vector<Scalar>& sources, const std::vector<Scalar>& targets) {
  for (const Scalar& from : sources) {
    for (const Scalar& to : targets) {
      const std::vector<std::pair<std::string, mpfr_rnd_t>> modes{
          {"", to.is_floating() ? MPFR_RNDN : MPFR_RNDZ},
          {"_rte", MPFR_RNDN},
          {"_rtz", MPFR_RNDZ},
          {"_rtp", MPFR_RNDU},
          {"_rtn", MPFR_RNDD}};
      std::vector<Case> cases;
      for (const auto& [suffix, mode] : modes) {
        for (const bool saturates : {false, true}) {
          if (saturates && to.is_floating()) continue;
          cases.push_back({format("convert_{}#{}{}(a)", to.name(), saturates ? "_sat" : "", suffix), to,
                           [=](const Row& row) { return converted(from, row.a, to, mode, saturates); }});
        }
      }
      check_cases(cases, {{from, from.samples()}});
    }
  }
}

TEST_P(Conversions, IntegersToIntegersWrapOrSaturate) { check_all(integer_types(), integer_types()); }
TEST_P(Conversions, IntegersToFloatingPointRoundInEveryMode) {
  check_all(integer_types(), offered(floating_types()));
}
TEST_P(Conversions, FloatingValuesRoundToIntegersAndSaturate) {
  check_all(offered(floating_types()), integer_types());
}
TEST_P(Conversions, FloatingValuesRoundOnceInEveryMode) {
  check_all(offered(floating_types()), offered(floating_types()));
}

}  // namespace
}  // namespace weft::test
