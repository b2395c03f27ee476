// Tests that exactly specified built-ins give the same bits on every target. It covers the built-ins that
// depend on 64-bit integers, or on runtime helpers on 32-bit processors.
//
// Each digest is a hash of Weft's own results on x86-64. tests/builtins and tests/maths check the same
// functions against GMP and MPFR, on other inputs.
#include <bit>
#include <numeric>
#include <random>

#include "harness/denormals.h"
#include "harness/every_device.h"

namespace weft::test {
namespace {

/// The kernel that evaluates EXPRESSION. `a` and `b` are longs of any magnitude, `f` is a normal float, and
/// `d` is a finite double. `n` is an exponent for which ldexp(f, n) is not denormal.
constexpr const char* source = R"(
  #define JOIN(a, b) a##b
  #define WITH(a, b) JOIN(a, b)
  #define N(name) WITH(name, WIDTH)
  #define TO(type) N(convert_##type)
  #define AS(type) N(as_##type)
  #define CONVERT(type, mode) WITH(TO(type), mode)
  #define MODES(how, type, x) (how(CONVERT(type, _rte)(x)) + 3 * how(CONVERT(type, _rtz)(x)) + \
                               5 * how(CONVERT(type, _rtp)(x)) + 7 * how(CONVERT(type, _rtn)(x)))
  #define SATURATED(type, x) (AS(ulong)(CONVERT(type, _sat_rte)(x)) + 3 * AS(ulong)(CONVERT(type, _sat)(x)) + \
                              5 * AS(ulong)(CONVERT(type, _sat_rtp)(x)) + 7 * AS(ulong)(CONVERT(type, _sat_rtn)(x)))
  kernel void k(global N(ulong)* out, global N(long)* as, global N(long)* bs) {
    const size_t i = get_global_id(0);
    const N(long) a = as[i] >> (bs[i] & 63), b = bs[i] >> (as[i] & 63);
    const N(ulong) ua = AS(ulong)(a), ub = AS(ulong)(b);
    const N(int) exponent = 1 + TO(int)(AS(ulong)(bs[i]) % 254);
    const N(int) n = 1 + TO(int)(AS(ulong)(as[i]) % 300) - exponent;
    const N(float) f = AS(float)(TO(int)(as[i]) & ~0x7f800000 | exponent << 23);
    const N(double) d = AS(double)(as[i] & ~(1L << 52));
    N(int) e;
    out[i] = TO(ulong)((EXPRESSION));
  })";

struct Case {
  const char* expression;
  uint64_t digest;
  bool has_float_denormals = false;
};

constexpr Case cases[] = {
    {"AS(uint)(ldexp(f, n))", 0xbd29c93aa1b59bee},
    {"AS(uint)(ldexp(f, n - 150))", 0x13ef52659d42b35a, true},
    {"AS(ulong)(ldexp(d, n * 7))", 0x6fb9b55b6639b93a},
    {"AS(ulong)(ldexp(AS(double)(ua >> 2), TO(int)(b)))", 0x76e124ff93bf6066},
    {"AS(uint)(frexp(f, &e))", 0x8bbb4a8c28e7917c},
    {"frexp(f, &e), e", 0x556f3f57d948634d},
    {"frexp(AS(float)(TO(uint)(ua) >> 2), &e), e", 0x0bb06b859193a980, true},
    {"AS(ulong)(frexp(AS(double)(ua >> 2), &e))", 0xb112d57d0a9f79be},
    {"frexp(d, &e), e", 0x1f50b58568daacab},
    {"mul_hi(a, b)", 0x20dd8ddb2ae03b5a},
    {"mul_hi(ua, ub)", 0xd4d1be8ecb1eb5b9},
    {"mul_hi(TO(int)(a), TO(int)(b))", 0x49cd350197b657cd},
    {"mul_hi(TO(uint)(a), TO(uint)(b))", 0x51da5c60cf5838a1},
    {"mul_hi(TO(char)(a), TO(char)(b))", 0xc318c94a4abec03b},
    {"upsample(TO(int)(a), TO(uint)(b))", 0xd64e4b174dca7528},
    {"upsample(TO(short)(a), TO(ushort)(b))", 0x88ecd151432d88e0},
    {"upsample(TO(char)(a), TO(uchar)(b))", 0xbc231b8ddece5e26},
    {"MODES(AS(uint), float, a)", 0x8cf2f600756b397d},
    {"MODES(AS(uint), float, ua)", 0x6605a016d4fd9cb9},
    {"MODES(AS(ulong), double, a)", 0x24e8bf3bf7b7224d},
    {"MODES(AS(ulong), double, ua)", 0xb709fb291df1307d},
    {"SATURATED(long, f)", 0xc4813ec010029642},
    {"SATURATED(ulong, f)", 0x056d6a9b55f98e42},
    {"SATURATED(long, TO(double)(a) * 2.3)", 0xa10abd2974edc1f6},
    {"SATURATED(ulong, TO(double)(a) * 4.3)", 0xa066eebabadf7174},
    {"CONVERT(int, _sat)(a) ^ TO(int)(CONVERT(char, _sat)(b))", 0x78cd3aeca1d875da},
};

uint64_t digest_of(const std::vector<cl_ulong>& values) {
  uint64_t digest = 0;
  for (const uint64_t value : values) digest = (std::rotl(digest, 29) ^ value) * 0x9e3779b97f4a7c15;
  return digest;
}

class SameBits : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(SameBits);

TEST_P(SameBits, ResultsMatchTheDigestsFromX8664) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  constexpr size_t count = 1 << 14;
  std::mt19937_64 random(1);
  const auto random_buffer = [&] {
    std::vector<cl_ulong> values(count);
    for (cl_ulong& value : values) value = random();
    return buffer_of(values);
  };
  const Memory as = random_buffer();
  const Memory bs = random_buffer();

  for (const auto& [expression, digest, has_float_denormals] : cases) {
    if (has_float_denormals && !keeps_float_denormals(device())) continue;
    for (const auto& [width, suffix] : {std::pair(1, ""), std::pair(4, "4")}) {
      const Memory out = buffer<cl_ulong>(count);
      run(kernel_of(std::string("#define EXPRESSION ") + expression + "\n#define WIDTH " + suffix + source,
                    "-w"),
          {{count / width}}, out, as, bs);
      EXPECT_EQ(digest_of(read<cl_ulong>(out)), digest) << expression << " at width " << width;
    }
  }
}

TEST_P(SameBits, LoadsAndStoresPreserveEveryHalf) {
  std::vector<cl_half> all(1 << 16);
  std::iota(all.begin(), all.end(), 0);
  for (const std::string move :
       {"vstore2(vload4(i / 2, in).hi, i | 1, out); vstore2(vload2(i & ~1, in), i & ~1, out);",
        "half2 x = 0; for (int k = 0; k <= i % 3; ++k) x = vload2(k == i % 3 ? i : 0, in); vstore2(x, i, "
        "out);"}) {
    for (const char* options : {"", "-cl-opt-disable"}) {
      const Memory out = buffer<cl_half>(all.size());
      run(kernel_of("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                    "kernel void k(global half* out, global half* in) { int i = get_global_id(0);" +
                        move + "}",
                    options),
          {{all.size() / 2}}, out, buffer_of(all));
      EXPECT_TRUE(read<cl_half>(out) == all) << move << options;
    }
  }
}

}  // namespace
}  // namespace weft::test
