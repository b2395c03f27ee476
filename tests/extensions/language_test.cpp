#include <climits>

#include "fixture.h"
#include "harness/denormals.h"

namespace weft::test {
namespace {

class Language : public Api {
 protected:
  /// Runs `body` in one work-group of `items`, and returns the final contents of the buffer `x`, which starts
  /// as `given`. In `body`, `i` is the global id.
  template <class T = int>
  std::vector<T> result_of(const std::string& type, const std::string& body, const std::vector<T>& given,
                           size_t items = 1, const std::string& options = version_3) const {
    const Memory data = buffer_of(given);
    run(kernel_of("kernel void k(global " + type + "* x) { const int i = get_global_id(0); " + body + " }",
                  options),
        {{items}, {items}}, data);
    return read<T>(data);
  }
};
WEFT_ON_EVERY_DEVICE(Language);

TEST_P(Language, OpenClC31HasItsVersionMacrosAndGenericPointers) {
  EXPECT_THAT(result_of("int",
                        "x[0] = __OPENCL_C_VERSION__; x[1] = CL_VERSION_3_1; generic int* p = x; p[2] = "
                        "__OPENCL_VERSION__;",
                        {0, 0, 0}, 1, "-cl-std=CL3.1"),
              ElementsAre(310, 310, 310));
}

TEST_P(Language, BitFieldFunctionsHandleZeroAndFullWidths) {
  EXPECT_THAT(result_of<uint32_t>("uint", R"(const uint v = x[0];
      x[0] = bitfield_insert(v, 0xabcU, 8, 8);       x[1] = bitfield_insert(v, 7U, 0, 32);
      x[2] = bitfield_insert(v, 7U, 32, 0);          x[3] = bitfield_extract_unsigned(v, 28, 4);
      x[4] = bitfield_extract_signed(v, 28, 4);      x[5] = bitfield_extract_signed(v, 4, 0);
      x[6] = bit_reverse(v);                         x[7] = bitfield_extract_signed((uchar2)v, 3, 4).y;)",
                                  std::vector<uint32_t>(8, 0x92345678)),
              ElementsAre(0x9234bc78, 7, 0x92345678, 9, -7, 0, 0x1e6a2c49, -1));
}

TEST_P(Language, IntegerDotProductsKeepTheirSignsAndSaturate) {
  EXPECT_THAT(result_of("int", R"(const uint a = x[0], b = x[1];
      x[0] = dot(as_uchar4(a), as_uchar4(b));  x[1] = dot_4x8packed_ss_int(a, b);  x[2] = dot_4x8packed_us_int(a, b);
      x[3] = dot_acc_sat(as_char4(a), as_uchar4(b), INT_MIN + 5);)",
                        {0x0102ff80, 0x0304fe05, 0, 0}),
              ElementsAre(3 + 8 + 255 * 254 + 640, 3 + 8 + 2 - 640, 3 + 8 - 510 + 640, INT_MIN));
}

TEST_P(Language, FloatAtomicsKeepDenormals) {
  if (!keeps_float_denormals(device())) GTEST_SKIP() << "the device flushes float denormals to zero";
  const Memory sums = buffer_of({1, 100});
  run(kernel_of("kernel void k(global atomic_float* x) { atomic_fetch_add(x, 0.0f); atomic_fetch_sub(x + 1, "
                "0x1p-149f); }",
                version_3),
      {{64}}, sums);
  EXPECT_THAT(read<int>(sums), ElementsAre(1, 36));
}

TEST_P(Language, FloatAtomicsLoseNoUpdate) {
  const Kernel kernel = kernel_of(R"(kernel void k(global atomic_float* x, global void* y) {
      local atomic_float part;
      const float i = get_global_id(0);
      atomic_init(&part, 0);
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_fetch_add(&part, 1.0f);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) atomic_fetch_add(x, atomic_load(&part));
      atomic_fetch_min_explicit(x + 1, -i, memory_order_relaxed);
      atomic_fetch_max(x + 2, i == 9 ? NAN : i);
#ifdef __opencl_c_ext_fp64_global_atomic_add
      atomic_fetch_sub((global atomic_double*)y, (double)i);
#endif
    })",
                                  version_3);
  const Memory floats = buffer<float>(3);
  const Memory doubles = buffer<double>(1);
  run(kernel, {{4096}, {64}}, floats, doubles);
  EXPECT_THAT(read<float>(floats), ElementsAre(4096, -4095, 4095));
  if (!has("__opencl_c_ext_fp64_global_atomic_add")) return;
  EXPECT_THAT(read<double>(doubles), ElementsAre(-4096.0 * 4095 / 2));
}

TEST_P(Language, WorkGroupCollectivesSupportMulBitwiseAndLogicalOperations) {
  EXPECT_THAT(result_of("int", "x[i] = work_group_scan_inclusive_mul(x[i]);", {2, 3, -1, 5}, 4),
              ElementsAre(2, 6, -6, -30));
  EXPECT_THAT(result_of("int", "x[i] = work_group_scan_exclusive_and(x[i]);", {14, 7, 3, 0}, 4),
              ElementsAre(-1, 14, 6, 2));
  EXPECT_THAT(result_of("int", "x[i] = work_group_reduce_xor(x[i]);", {1, 2, 7}, 3), Each(4));
  EXPECT_THAT(result_of("int", "x[i] = work_group_scan_exclusive_logical_and(x[i]);", {4, 2, 0, 1}, 4),
              ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(result_of("int", "x[i] = work_group_scan_inclusive_logical_xor(x[i]);", {4, 2, 0, 1}, 4),
              ElementsAre(1, 0, 0, 1));
}

TEST_P(Language, TheKernelClockAdvances) {
  WEFT_NEEDS(has("cl_khr_kernel_clock"));
  if (device_info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 32)
    GTEST_SKIP() << "a 32-bit device does not have cl_khr_kernel_clock";
  EXPECT_THAT(result_of("int", R"(const ulong start = clock_read_work_group();
      for (int n = 0; n < 1000000; ++n) ((volatile global int*)x)[i] = n;
      x[i] = clock_read_work_group() > start;)",
                        std::vector<int>(16), 16),
              Each(1));
}

TEST_P(Language, IntelSubGroupShufflesAndBlockAccessesWork) {
  WEFT_NEEDS(has("cl_intel_subgroups"));
  const Memory data = buffer_of(counting(16));
  run(kernel_of(R"(__attribute__((intel_reqd_sub_group_size(4))) kernel void k(global uint* x) {
      const uint2 v = intel_sub_group_block_read2(x);
      intel_sub_group_block_write4(x, (uint4)(intel_sub_group_shuffle_down(v.x, v.y, 1), intel_sub_group_shuffle_up(v.x, v.y, 1),
                                              intel_sub_group_shuffle_xor(v, 3).y, intel_sub_group_shuffle(v.x, 2)));
    })"),
      {{4}, {4}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(1, 2, 3, 4, 3, 4, 5, 6, 7, 6, 5, 4, 2, 2, 2, 2));
}

TEST_P(Language, IntelSubGroupFunctionsTakeCharsShortsAndLongs) {
  WEFT_NEEDS(has("cl_intel_subgroups_char") && has("cl_intel_subgroups_short") &&
             has("cl_intel_subgroups_long"));
  const Memory out = buffer<int>(4 * 5);
  run(kernel_of(
          R"(__attribute__((intel_reqd_sub_group_size(4))) kernel void k(global uchar* x, global int* out) {
      local ulong shared[8];
      const uchar16 bytes = intel_sub_group_block_read_uc16(x);
      const ushort2 shorts = intel_sub_group_block_read_us2((global ushort*)x);
      intel_sub_group_block_write_ul2(shared, convert_ulong2(bytes.s01) << 40);
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      out += 5 * get_global_id(0);
      out[0] = intel_sub_group_shuffle_xor(bytes, 1).sf;
      out[1] = intel_sub_group_shuffle(shorts, 3).y;
      out[2] = intel_sub_group_block_read_ul(shared + 4) >> 40;
      out[3] = intel_sub_group_scan_inclusive_add((char)bytes.s0);
      out[4] = intel_sub_group_block_read_ui((global uint*)x) >> 24;
    })",
          "-cl-std=CL3.0"),
      {{4}, {4}}, buffer_of(counting<uint8_t>(64)), out);
  const std::vector<int> all = read<int>(out);
  EXPECT_THAT(std::vector(&all[10], &all[15]), ElementsAre(63, 0x0f0e, 6, 3, 11));
}

TEST_P(Language, IntelImageBlockAccessesClampReadsAndDropWritesOutOfBounds) {
  WEFT_NEEDS(has("cl_intel_subgroups"));
  std::vector<uint8_t> pixels = counting<uint8_t>(12);
  const cl_image_format format{CL_R, CL_UNSIGNED_INT8};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 6, 2};
  const Memory image(create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data()));
  const Memory words = buffer<uint32_t>(4);
  run(kernel_of(
          R"(__attribute__((intel_reqd_sub_group_size(2))) kernel void k(read_write image2d_t image, global uint2* x) {
      x[get_global_id(0)] = intel_sub_group_block_read2(image, (int2)(0, 1));
      intel_sub_group_block_write(image, (int2)(4, 0), 0x50505050);
    })",
          version_3),
      {{2}, {2}}, image, words);
  EXPECT_THAT(read<uint32_t>(words), ElementsAre(0x09080706, 0x09080706, 0x0b0b0b0a, 0x0b0b0b0a));
  const Size3 origin{}, region{6, 2, 1};
  check(clEnqueueReadImage(queue(), image, CL_TRUE, origin.data(), region.data(), 0, 0, pixels.data(), 0,
                           nullptr, nullptr));
  EXPECT_THAT(pixels, ElementsAre(0, 1, 2, 3, 0x50, 0x50, 6, 7, 8, 9, 10, 11));
}

TEST_P(Language, CppHasTemplatesLambdasAndConstructorsThatRunOnce) {
  for (const char* version : {"-cl-std=CLC++", "-cl-std=CLC++2021"}) {
    const Kernel kernel = kernel_of(R"(
      template <class T> struct Counter {
        Counter(T start) : next(max(start, 1)) {}
        ~Counter() { next = 0; }
        T next;
      };
      Counter<int> first(40), second(first.next + 1);
      kernel void k(global int* x) { [&](auto step) { *x = second.next += step; }(1); })",
                                    version);
    const Memory data = buffer<int>(1);
    run(kernel, {{1}}, data);
    run(kernel, {{1}}, data);
    EXPECT_THAT(read<int>(data), ElementsAre(43)) << version;
  }
}

}  // namespace
}  // namespace weft::test
