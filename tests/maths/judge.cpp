#include "judge.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "harness/advertised.h"
#include "harness/denormals.h"

namespace weft::test {
namespace {

/// Enough precision to hold a * b + c exactly, for any doubles.
constexpr mpfr_prec_t exact_bits = 4400;
constexpr mpfr_prec_t approximate_bits = 100;
/// The value that error_of returns for an input that Function::applies excludes.
constexpr double not_applicable = -1;

constexpr const char* kernel_text = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  #define vload(i, from) from[i]
  #define vstore(value, i, to) to[i] = value
  #define JOIN(a, b) a##b
  #define WITH(a, b) JOIN(a, b)
  #define N(name) WITH(name, WIDTH)
  kernel void apply(global RESULT* out, global TYPE* xs, global TYPE* ys, global TYPE* zs, global int* ns) {
    const size_t i = get_global_id(0);
    N(TYPE) x = N(vload)(i, xs), y = N(vload)(i, ys), z = N(vload)(i, zs), real;
    N(int) n = N(vload)(i, ns), integer;
    N(vstore)((EXPRESSION), i, out);
  })";

template <class T>
std::vector<T> column(const std::vector<Arguments>& inputs, T Arguments::* argument) {
  std::vector<T> values;
  values.reserve(inputs.size());
  for (const Arguments& input : inputs) values.push_back(input.*argument);
  return values;
}

bool same(double a, double b, bool either_zero) {
  return a == b ? either_zero || std::signbit(a) == std::signbit(b) : std::isnan(a) && std::isnan(b);
}

/// Returns the error of `result` in ulps. It is infinite if the specification prescribes an exact result and
/// `result` differs.
double error_of(double result, const Function& function, const Format& format, const Arguments& input) {
  Real storage(0, function.ulps == 0 ? exact_bits : approximate_bits);
  const mpfr_ptr exact = storage;
  function.reference(exact, input, format);
  const double rounded = function.gives_integer ? mpfr_get_d(exact, MPFR_RNDN) : format.nearest(exact);
  if (function.applies && !function.applies(input, rounded)) return not_applicable;

  const auto is_special = [](double value) { return value == 0 || std::isinf(value); };
  const bool special_case = is_special(input.x) || is_special(input.y) || input.n == 0;
  const bool prescribed = !mpfr_regular_p(exact) || (special_case && mpfr_cmp_d(exact, rounded) == 0);
  // A fast function that has only an absolute error bound need not handle special cases exactly.
  const bool only_absolute = function.applies && function.absolute_below > 0;
  if (function.ulps == 0 || (prescribed && !only_absolute))
    return same(result, rounded, function.either_zero) ? 0 : INFINITY;
  return format.ulps(result, exact, function.absolute_below);
}

/// Like error_of, for a device that flushes subnormals. The specification lets it treat any subnormal
/// argument or result as a zero of either sign, so this returns the smallest error among those choices.
double error_when_flushing(double result, const Function& function, const Format& format,
                           const Arguments& input) {
  const auto is_denormal = [&](double value) {
    return value != 0 && std::abs(value) < format.smallest_normal();
  };
  double least = error_of(result, function, format, input);
  if (result == 0 && !function.gives_integer) {
    Real exact;
    function.reference(exact, input, format);
    if (is_denormal(mpfr_get_d(exact, MPFR_RNDZ))) return 0;
    if (mpfr_regular_p(exact) && function.ulps > 0)
      least = std::min(least, format.ulps(std::copysign(format.smallest_normal(), mpfr_sgn(exact)), exact));
  }
  for (double Arguments::* argument : {&Arguments::x, &Arguments::y, &Arguments::z}) {
    if (!is_denormal(input.*argument)) continue;
    for (const double zero : {0.0, -0.0}) {
      Arguments flushed = input;
      flushed.*argument = zero;
      least = std::min(least, error_when_flushing(result, function, format, flushed));
    }
  }
  return least;
}

}  // namespace

std::vector<double> evaluate(const Session& session, const Function& function, const Form& form,
                             const std::vector<Arguments>& inputs) {
  const Format& format = form.format;
  std::ostringstream source;
  source << "#define TYPE " << format.name << "\n#define RESULT " << (function.gives_integer ? "int" : "TYPE")
         << "\n#define WIDTH " << (form.width == 1 ? "" : std::to_string(form.width))
         << "\n#define EXPRESSION " << function.expression << kernel_text;
  const auto reals = [&](double Arguments::* argument) {
    return session.buffer_of(format.encode(column(inputs, argument)));
  };
  const Memory out = session.buffer<uint8_t>(inputs.size() * (function.gives_integer ? 4 : format.bytes));
  session.run(session.kernel_of(source.str(), form.options), {{inputs.size() / form.width}}, out,
              reals(&Arguments::x), reals(&Arguments::y), reals(&Arguments::z),
              session.buffer_of(column(inputs, &Arguments::n)));
  if (!function.gives_integer) return format.decode(session.read<uint8_t>(out));
  const std::vector<int> integers = session.read<int>(out);
  return {integers.begin(), integers.end()};
}

testing::AssertionResult is_accurate(const Session& session, const Function& function, const Form& form,
                                     const std::vector<Arguments>& inputs) {
  if (form.format.name == "double" && !Advertised(session.device()).has("cl_khr_fp64"))
    return testing::AssertionSuccess() << "the device has no doubles";
  const std::vector<double> results = evaluate(session, function, form, inputs);
  std::vector<double> errors;
  errors.reserve(inputs.size());
  const bool flushes = form.format.name == "float" && !keeps_float_denormals(session.device());
  for (size_t i = 0; i < inputs.size(); ++i)
    errors.push_back(
        (flushes ? error_when_flushing : error_of)(results[i], function, form.format, inputs[i]));
  const size_t worst = std::ranges::max_element(errors) - errors.begin();
  if (errors[worst] == not_applicable)
    return testing::AssertionFailure() << "no sample is in the tested range of " << function.expression;
  testing::Test::RecordProperty(form.format.name + "_ulps", std::to_string(errors[worst]));
  const double bound = form.format.bytes == 2 ? function.half_ulps : function.ulps;
  if (errors[worst] <= bound) return testing::AssertionSuccess();

  const auto [x, y, z, n] = inputs[worst];
  Real exact;
  function.reference(exact, inputs[worst], form.format);
  std::ostringstream text;
  text << function.expression << " of " << form.format.name << " at width " << form.width << " is off by "
       << errors[worst] << " ulp, but the bound is " << bound << ": it returns " << std::hexfloat
       << results[worst] << " instead of " << mpfr_get_d(exact, MPFR_RNDN) << " for x = " << x
       << ", y = " << y << ", z = " << z << ", n = " << n;
  return testing::AssertionFailure() << text.str();
}

}  // namespace weft::test
