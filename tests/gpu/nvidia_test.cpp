// Tests what programs for NVIDIA's OpenCL need: inline PTX, its queries and its options.
#include <CL/cl_ext.h>

#include "harness/every_device.h"

namespace weft::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

class NvidiaDialect : public EveryDevice {
  void SetUp() override { WEFT_NEEDS(is_nvidia()); }
};
WEFT_ON_EVERY(GPU, NvidiaDialect);

TEST_P(NvidiaDialect, QueriesDescribeTheGpu) {
  const auto number = [&](cl_device_info name) { return info<cl_uint>(clGetDeviceInfo, device(), name); };
  EXPECT_GE(number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV), 5U);
  EXPECT_EQ(info_text(clGetDeviceInfo, device(), CL_DEVICE_VENDOR), "NVIDIA Corporation");
  EXPECT_EQ(number(CL_DEVICE_WARP_SIZE_NV), 32U);
  EXPECT_EQ(info<cl_device_pci_bus_info_khr>(clGetDeviceInfo, device(), CL_DEVICE_PCI_BUS_INFO_KHR).pci_bus,
            number(0x4008));
  EXPECT_THAT(info_list<size_t>(clGetDeviceInfo, device(), CL_DEVICE_SUB_GROUP_SIZES_INTEL), ElementsAre(32));
  for (const char* name : {"cl_nv_compiler_options", "cl_nv_device_attribute_query", "cl_nv_pragma_unroll"})
    EXPECT_TRUE(has(name)) << name;
}

TEST_P(NvidiaDialect, TheVerboseOptionLogsRegisters) {
  EXPECT_THAT(
      build_log(build("kernel void k(global int* x) { *x = 1; }", "-cl-nv-verbose -cl-nv-maxrregcount=32")),
      ContainsRegex("kernel 'k': [0-9]+ registers"));
}

TEST_P(NvidiaDialect, InlinePtxTakesEveryClassOfRegister) {
  const Memory out = buffer<int>(6 * 64);
  run(kernel_of(R"(kernel void k(global int* out) {
        out += 6 * get_global_id(0);
        uint lane; ushort small; ulong wide; float real = 3; double twice;
        asm("mov.u32 %0, %%laneid;" : "=r"(lane));
        asm("add.u16 %0, %1, %2;" : "=h"(small) : "h"((ushort)lane), "n"(100));
        asm("mul.wide.u32 %0, %1, %1;" : "=l"(wide) : "r"(lane << 16));
        asm("{ .reg .f32 t; add.f32 t, %0, %0; mul.f32 %0, t, %1; }" : "+f"(real) : "f"((float)lane));
        __asm__("add.f64 %0, %1, %1;" : "=&d"(twice) : "d"((double)lane));
        local int shared[64];
        asm volatile("st.shared.u32 [%0], %1;" :: "l"(shared + get_local_id(0)), "r"(lane) : "memory");
        asm volatile("bar.sync 0;" ::: "memory");
        out[0] = lane; out[1] = small; out[2] = wide >> 32; out[3] = real; out[4] = twice;
        out[5] = shared[get_local_id(0) ^ 33];
      })"),
      {{64}, {64}}, out);
  const std::vector<int> all = read<int>(out);
  EXPECT_THAT(std::vector(&all[6 * 37], &all[6 * 38]), ElementsAre(5, 105, 25, 30, 10, 4));
}

TEST_P(NvidiaDialect, ALoadSeesWhatInlinePtxStored) {
  const Memory data = buffer_of({5, 0});
  const Memory out = buffer<int>(1);
  run(kernel_of(R"(kernel void k(global int* x, global int* out) {
        const int before = *x;
        asm volatile("red.global.add.u32 [%0], 10;" :: "l"(x) : "memory");
        *out = 100 * before + *x;
      })"),
      {{1}}, data, out);
  EXPECT_THAT(read<int>(out), ElementsAre(515));
}

TEST_P(NvidiaDialect, WrongPtxFailsTheBuild) {
  for (const auto& [statement, word] :
       {std::pair{R"(asm volatile("frobnicate.u32 %0;" : "=r"(*x));)", "frobnicate"},
        {R"(asm volatile("mov.u32 %0, 1;" : "=y"(*x));)", "constraint"}}) {
    const BuildResult result = try_build(std::string("kernel void k(global int* x) {") + statement + "}");
    EXPECT_EQ(result.status, CL_BUILD_PROGRAM_FAILURE);
    EXPECT_THAT(result.log, HasSubstr(word));
  }
}

}  // namespace
}  // namespace weft::test
