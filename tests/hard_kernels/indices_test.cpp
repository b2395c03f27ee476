// Tests indices and offsets that wrap, overflow or are otherwise not affine.
#include <bit>

#include "ways.h"

namespace weft::test {
namespace {

class Indices : public EveryWay {
 protected:
  /// Checks a kernel that sums `data[index]` for `k` from 0 to 39, with several types of `k`. `at(i, k)`
  /// computes the same index on the host.
  void expect_sum(const std::string& index, const std::function<uint32_t(uint32_t, uint32_t)>& at) const {
    const auto sum = [&](uint32_t i) {
      uint32_t total = 0;
      for (uint32_t k = 0; k < 40; ++k) total += at(i, k) * at(i, k);
      return total;
    };
    const std::string body =
        "uint sum = 0; for (COUNTER k = 0; k < n; ++k) sum += data[" + index + "]; o[i] = sum;";
    for (const char* counter : {"-DCOUNTER=int", "-DCOUNTER=uint", "-DCOUNTER=size_t"})
      expect_each(body, sum, 40, counter);
  }
};

TEST_P(Indices, MayWrapUnderAMask) {
  expect_sum("i * 8 + (k & 7)", [](uint32_t i, uint32_t k) { return i * 8 + k % 8; });
  expect_sum("(o[i] * 9 + k) & 31", [](uint32_t i, uint32_t k) { return (i * 9 + k) % 32; });
}

TEST_P(Indices, MayWrapUnderARemainder) {
  expect_sum("i * 16 + k % 16", [](uint32_t i, uint32_t k) { return i * 16 + k % 16; });
  expect_sum("i * 12 + k % 12", [](uint32_t i, uint32_t k) { return i * 12 + k % 12; });
}

TEST_P(Indices, MayWrapInANarrowType) {
  expect_sum("(uchar)(i * 5 + k)", [](uint32_t i, uint32_t k) { return (i * 5 + k) % 256; });
}

TEST_P(Indices, MayBeTheHighBitsOfAPhaseThatOverflows) {
  const auto sum = [](uint32_t i) {
    uint32_t total = 0;
    for (uint32_t k = 0; k < 100; ++k) total += (i * 4 + k) % 256 * ((i * 4 + k) % 256);
    return total;
  };
  expect_each(R"(
    uint phase = o[i], sum = 0;
    phase = rotate(phase & 63, 26u) | data[0];
    for (int k = 0; k < n; ++k, phase += 1u << 24) sum += data[phase >> 24];
    o[i] = sum;)",
              sum, 100);
}

TEST_P(Indices, MayBeUnsignedInALoopAlongARow) {
  expect_sum("(uint)i * 11u + (uint)k", [](uint32_t i, uint32_t k) { return i * 11 + k; });
}

TEST_P(Indices, MaskedStoreIndicesWrapAround) {
  expect_each(
      "for (int k = 0; k < n; ++k) data[i * 16 + (k & 7)] = k; o[i] = data[i * 16 + 3] + data[i * 16 + 8];",
      [](uint32_t i) { return 11 + (i * 16 + 8) * (i * 16 + 8); }, 16);
}

TEST_P(Indices, MayOverflowInWorkItemsThatDoNotUseThem) {
  expect_each(
      "long wide = i >= 5 ? (long)((i - 5) + n) : 0; o[i] = wide >> 32;",
      [](uint32_t i) { return i >= 5 ? UINT32_MAX : 0; }, INT32_MIN);
}

TEST_P(Indices, AnIndexConvertedFromAnOutOfRangeFloatFitsItsType) {
  expect_each("uchar at = 200.0f + o[i] * 3.0f; o[i] = data[at] <= 255 * 255;", [](uint32_t) { return 1; });
}

// The remaining tests access private arrays through casts.

TEST_P(Indices, MayAddressAMisalignedWordInAPrivateArray) {
  if (is_gpu()) GTEST_SKIP() << "a GPU rounds down or faults on a misaligned 32-bit access";
  expect_each(R"(
    uint words[10];
    uchar* bytes = (uchar*)words;
    for (int j = 0; j < 40; ++j) bytes[j] = i % 200 + j;
    o[i] = *(uint*)(bytes + (o[i] + 1) % 30);)",
              [](uint32_t i) { return (i % 200 + (i + 1) % 30) * 0x01010101 + 0x03020100; });
  expect_each(R"(
    uint words[10];
    for (int j = 0; j < 10; ++j) words[j] = 0;
    *(ushort*)((uchar*)words + 4 * (o[i] % 9) + 3) = 0xabcd;
    o[i] = words[o[i] % 9] + words[o[i] % 9 + 1];)",
              [](uint32_t) { return 0xcd0000ab; });
}

TEST_P(Indices, MayAddressAMisalignedVectorInAPrivateArray) {
  if (is_gpu()) GTEST_SKIP() << "a GPU rounds down or faults on a misaligned vector access";
  expect_each(
      R"(
    uint words[20];
    for (int j = 0; j < 20; ++j) words[j] = i + j;
    uint4 four = *(uint4*)(words + o[i] % 16) * n;
    o[i] = four.x + four.y + four.z + four.w;)",
      [](uint32_t i) { return 3 * (4 * (i + i % 16) + 6); }, 3);
}

TEST_P(Indices, MayAddressPrivateMemoryThroughAPunnedGlobalPointer) {
  if (is_gpu()) GTEST_SKIP() << "on a GPU, a global pointer cannot address private memory";
  expect_each("uint a[4] = {i, i + 1, i + 2, i + 3}; o[i] = ((global uint*)(size_t)a)[o[i] & 3];",
              [](uint32_t i) { return i + i % 4; });
  expect_each(
      "uint a[4] = {1, 1, 1, 1}; ((global uint*)((size_t)a + n))[o[i] & 1] = 7; o[i] = a[1];",
      [](uint32_t i) { return i % 2 == 0 ? 7 : 1; }, 4);
  expect_each(R"(
    uint a[4] = {i, i + 1, i + 2, i + 3};
    union { private uint* own; global uint* other; } pun = {a};
    o[i] = pun.other[o[i] & 3];)",
              [](uint32_t i) { return i + i % 4; });
}

TEST_P(Indices, MayAddressAPartOfAWordThatIsStoredFromAFloatsBits) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  const auto bits = [](uint32_t i) { return std::bit_cast<uint32_t>(static_cast<float>(i * i) * 1.37F); };
  expect_each("((global ushort*)o)[2 * i] = as_uint(data[i] * 1.37f);",
              [&](uint32_t i) { return bits(i) & 0xffff; });
  expect_each("((global uchar*)o)[4 * i] = as_uint(data[i] * 1.37f);",
              [&](uint32_t i) { return bits(i) & 0xff; });
  expect_each("o[i] = as_ulong(data[i] * 1.37);",
              [](uint32_t i) { return static_cast<uint32_t>(std::bit_cast<uint64_t>(i * i * 1.37)); });
}

TEST_P(Indices, MayStepThroughOneBufferAsTwoTypes) {
  expect_each("uint j = get_global_id(0) % 8; o[i] = ((global const int2*)data)[j].x + 1000 * data[j];",
              [](uint32_t i) { return 1004 * (i % 8) * (i % 8); });
}

TEST_P(Indices, MayComeFromAMultiplicativeHash) {
  expect_each(
      "uint a[16]; for (int j = 0; j < 16; ++j) a[j] = j + 100 * i;"
      "o[i] = a[(data[i] & 255) * 0xa5e11df8u >> 28];",
      [](uint32_t i) { return ((i * i & 255) * 0xa5e11df8U >> 28) + 100 * i; });
}

WEFT_ON_EVERY_DEVICE(Indices);

}  // namespace
}  // namespace weft::test
