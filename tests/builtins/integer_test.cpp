// Tests the integer functions, and select, bitselect, any and all.
#include <algorithm>
#include <bit>

#include "fixture.h"

namespace weft::test {
namespace {

class Integers : public Builtins {};
WEFT_ON_EVERY_DEVICE(Integers);

using Number = const mpz_class&;

/// Returns a case whose expected result is `function` on unbounded integers, saturated for a _sat built-in
/// and wrapped otherwise.
Case exact(const std::string& expression, const Scalar& type,
           mpz_class (*function)(Number, Number, Number, int bits)) {
  const bool saturates = expression.find("_sat") != std::string::npos;
  return {expression, expression.starts_with("abs") ? type.as(Scalar::unsigned_integer) : type,
          [=](const Row& row) {
            const mpz_class value =
                function(type.integer(row.a), type.integer(row.b), type.integer(row.c), type.bits);
            return saturates ? type.saturate(value) : type.wrap(value);
          }};
}

#define IS(value)                                                                         \
  type,                                                                                   \
      []([[maybe_unused]] Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number c, \
         [[maybe_unused]] int bits) -> mpz_class { return value; }

TEST_P(Integers, ArithmeticIsExact) {
  for (const Scalar& type : integer_types()) {
    check_cases({exact("abs(a)", IS(abs(a))), exact("abs_diff(a, b)", IS(abs(a - b))),
                 exact("add_sat(a, b)", IS(a + b)), exact("sub_sat(a, b)", IS(a - b)),
                 exact("hadd(a, b)", IS((a + b) >> 1)), exact("rhadd(a, b)", IS((a + b + 1) >> 1)),
                 exact("min(a, b)", IS(std::min(a, b))), exact("max(a, b)", IS(std::max(a, b))),
                 exact("clamp(a, min(b, c), max(b, c))", IS(std::clamp(a, std::min(b, c), std::max(b, c)))),
                 exact("mul_hi(a, b)", IS(a * b >> bits)), exact("mad_hi(a, b, c)", IS((a * b >> bits) + c)),
                 exact("mad_sat(a, b, c)", IS(a * b + c))},
                three_arguments_of(type));
  }
}

TEST_P(Integers, BitsAreCountedAndRotated) {
  for (const Scalar& type : integer_types()) {
    const auto rotated = [=](const Row& row) {
      const mpz_class shifted = type.as(Scalar::unsigned_integer).integer(row.a)
                                << static_cast<int>(row.b % type.bits);
      return type.wrap(shifted | shifted >> type.bits);
    };
    check_cases(
        {{"clz(a)", type, [=](const Row& row) { return type.bits - std::bit_width(row.a); }},
         {"ctz(a)", type, [=](const Row& row) { return std::min(std::countr_zero(row.a), type.bits); }},
         {"popcount(a)", type, [](const Row& row) { return std::popcount(row.a); }},
         {"rotate(a, b)", type, rotated}},
        three_arguments_of(type));
  }
}

TEST_P(Integers, UpsampleJoinsTwoHalves) {
  for (const Scalar& type : integer_types()) {
    if (type.bits == 64) continue;
    check_cases({{"upsample(a, b)",
                  {type.kind, 2 * type.bits},
                  [=](const Row& row) { return row.a << type.bits | row.b; }}},
                {{type, type.samples(0)}, {type.as(Scalar::unsigned_integer), type.samples(1)}});
  }
}

TEST_P(Integers, Mul24AndMad24GiveTheLow32Bits) {
  for (const Scalar& type : {int_type, int_type.as(Scalar::unsigned_integer)})
    check_cases({exact("mul24(a >> 8, b >> 8)", IS((a >> 8) * (b >> 8))),
                 exact("mad24(a >> 8, b >> 8, c)", IS((a >> 8) * (b >> 8) + c))},
                three_arguments_of(type));
}

TEST_P(Integers, MinMaxAndClampApplyScalarLimitsToEveryLane) {
  for (const Scalar& type : integer_types()) {
    const std::string name = type.name();
    check_cases({exact(format("min(a, ({})9)", name), IS(std::min<mpz_class>(a, 9))),
                 exact(format("max(a, ({})9)", name), IS(std::max<mpz_class>(a, 9))),
                 exact(format("clamp(a, ({0})2, ({0})100)", name), IS(std::clamp<mpz_class>(a, 2, 100)))},
                three_arguments_of(type), 4);
  }
}

TEST_P(Integers, SelectTestsAScalarForZeroAndALaneForItsTopBit) {
  for (const Scalar& type : offered(all_types())) {
    const auto selected = [=](const Row& row) {
      return (row.width == 1 ? row.c : row.c & type.top_bit()) != 0 ? row.b : row.a;
    };
    const auto choice_as = [&](Scalar::Kind kind) {
      return format("select(a, b, as_{}#(c))", type.as(kind).name());
    };
    check_cases(
        {{choice_as(Scalar::signed_integer), type, selected},
         {choice_as(Scalar::unsigned_integer), type, selected},
         {"bitselect(a, b, c)", type, [](const Row& row) { return (row.a & ~row.c) | (row.b & row.c); }}},
        three_arguments_of(type));
  }
}

TEST_P(Integers, AnyAndAllTestTheTopBitsOfTheLanes) {
  for (const auto& [bits, width] : {std::pair{8, 16}, {8, 1}, {16, 3}, {32, 1}, {32, 4}, {64, 2}, {64, 8}}) {
    const Scalar type{Scalar::signed_integer, bits};
    const Column values = type.samples(2);
    const Memory out = buffer<int>(sample_count / width);
    run(kernel_of(format("kernel void k(global {0}* in, global int* out) {{"
                         "  const size_t i = get_global_id(0); out[i] = any({1}) + 2 * all({1}); }}",
                         type.name(), load_text(width, "in"))),
        {{sample_count / width}}, buffer_from(type, values), out);
    std::vector<int> expected;
    for (auto first = values.begin(); first != values.end(); first += width) {
      const int set =
          std::count_if(first, first + width, [&](Bits value) { return value >= type.top_bit(); });
      expected.push_back(set == width ? 3 : std::min(set, 1));
    }
    EXPECT_EQ(read<int>(out), expected) << type.name() << width;
  }
}

}  // namespace
}  // namespace weft::test

#undef IS
