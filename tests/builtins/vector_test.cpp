// Tests vector loads, stores and shuffles.
#include "fixture.h"

namespace weft::test {
namespace {

class Vectors : public Builtins {};
WEFT_ON_EVERY_DEVICE(Vectors);

constexpr size_t items = 24;
constexpr Bits untouched = 0x55;

// Each vector is copied through constant, local, private and global memory, always misaligned by one element.
TEST_P(Vectors, LoadsAndStoresTouchOnlyTheirElements) {
  size_t turn = 0;
  for (const Scalar& type : offered(all_types())) {
    for (const int width : {3, std::array{2, 4, 8, 16}[turn++ % 4]}) {
      const Column values = type.samples();
      const Column input(values.end() - items * 17, values.end());
      const Memory out = buffer_from(type, Column(input.size(), untouched));
      run(kernel_with_half(format(R"(
            kernel void k(constant {0}* in, global {0}* out) {{
              const size_t i = get_global_id(0);
              local {0} shared[{2} * {1} + 1];
              {0} own[2 * {1} + 1];
              vstore{1}(vload{1}(i, in + 1), i, shared + 1);
              vstore{1}(vload{1}(i, shared + 1), i % 2, own + 1);
              vstore{1}(vload{1}(i % 2, own + 1), i, out + 1);
            }})",
                                  type.name(), width, items)),
          {{items}, {items}}, buffer_from(type, input), out);
      Column expected(input.size(), untouched);
      std::copy_n(input.begin() + 1, items * width, expected.begin() + 1);
      EXPECT_EQ(read_column(type, out), expected) << type.name() << width;
    }
  }
}

struct HalfForm {
  std::string infix;  ///< "a" for vloada_half and vstorea_half, and otherwise empty.
  int width;
  int stride;
};

const std::vector<HalfForm> half_forms{{"", 1, 1},  {"", 2, 2},  {"", 3, 3}, {"", 16, 16},
                                       {"a", 3, 4}, {"a", 4, 4}, {"a", 8, 8}};

TEST_P(Vectors, HalfLoadsAreExact) {
  const Column halves = half_type.samples();
  for (const auto& [infix, width, stride] : half_forms) {
    const size_t count = sample_count / stride;
    const Memory out = buffer<float>(count * width);
    const std::string loaded = format("vload{}_half{}(i, in)", infix, width_suffix(width));
    run(kernel_of(format(
            "kernel void k(global half* in, global float* out) {{ const size_t i = get_global_id(0); {} }}",
            store_text(width, loaded, "out"))),
        {{count}}, buffer_from(half_type, halves), out);
    const Column found = read_column(float_type, out);
    for (size_t i = 0; i < found.size(); ++i) {
      const Bits half = halves[i / width * stride + i % width];
      ASSERT_TRUE(float_type.same(found[i], float_type.round(half_type.real(half))))
          << loaded << " of " << half;
    }
  }
}

TEST_P(Vectors, HalfStoresRoundOnceInEveryMode) {
  const std::vector<std::pair<std::string, mpfr_rnd_t>> modes{
      {"", MPFR_RNDN}, {"_rte", MPFR_RNDN}, {"_rtz", MPFR_RNDZ}, {"_rtp", MPFR_RNDU}, {"_rtn", MPFR_RNDD}};
  for (const Scalar& type : offered({float_type, double_type})) {
    const Column values = type.samples();
    for (const auto& [infix, width, stride] : half_forms) {
      const size_t count = sample_count / stride;
      std::string stores;
      Column expected(modes.size() * sample_count, untouched);
      for (size_t start = 0; const auto& [suffix, mode] : modes) {
        stores += format("vstore{}_half{}{}({}, i, out + {});\n", infix, width_suffix(width), suffix,
                         load_text(width, "in"), start);
        for (size_t i = 0; i < count * width; ++i)
          expected[start + i / width * stride + i % width] = half_type.round(type.real(values[i]), mode);
        start += sample_count;
      }
      const Memory out = buffer_from(half_type, Column(expected.size(), untouched));
      run(kernel_of(format(
              "kernel void k(global {}* in, global half* out) {{ const size_t i = get_global_id(0); {} }}",
              type.name(), stores)),
          {{count}}, buffer_from(type, values), out);
      const Column found = read_column(half_type, out);
      for (size_t i = 0; i < found.size(); ++i)
        ASSERT_TRUE(half_type.same(found[i], expected[i]))
            << "element " << i << " from " << type.name() << " in\n"
            << stores;
    }
  }
}

TEST_P(Vectors, ShufflesUseOnlyTheLowBitsOfTheirMasks) {
  size_t turn = 0;
  for (const int from : {2, 4, 8, 16}) {
    for (const int to : {2, 4, 8, 16}) {
      const Scalar type = offered(all_types())[turn++ % offered(all_types()).size()];
      const Scalar mask_type = type.as(Scalar::unsigned_integer);
      Column values;
      Column masks;
      for (size_t i = 0; i < items * 32; ++i) {
        values.push_back(i % 251);
        masks.push_back(i * 0x9e3779b97f4a7c15 >> 7 & type.all_ones());
      }
      const Memory out = buffer_from(type, Column(2 * items * to));
      run(kernel_with_half(format(R"(
            kernel void k(global {0}{2}* in, global {1}{3}* masks, global {0}{3}* out) {{
              const size_t i = get_global_id(0);
              out[2 * i] = shuffle(in[2 * i], masks[i]);
              out[2 * i + 1] = shuffle2(in[2 * i], in[2 * i + 1], masks[i]);
            }})",
                                  type.name(), mask_type.name(), from, to)),
          {{items}}, buffer_from(type, values), buffer_from(mask_type, masks), out);
      Column expected;
      for (size_t i = 0; i < items; ++i)
        for (const int choices : {from, 2 * from})
          for (int lane = 0; lane < to; ++lane)
            expected.push_back(values[2 * i * from + masks[i * to + lane] % choices]);
      EXPECT_EQ(read_column(type, out), expected) << type.name() << " from " << from << " to " << to;
    }
  }
}

}  // namespace
}  // namespace weft::test
