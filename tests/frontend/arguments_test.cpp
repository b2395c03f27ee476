#include "fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Signatures : public Frontend {};
WEFT_ON_EVERY_DEVICE(Signatures);

TEST_P(Signatures, DescribeEachArgument) {
  const Kernel kernel = kernel_of(R"(
    typedef struct { int x; } Point;
    kernel void k(global const volatile float4* restrict a, local unsigned int* b, constant Point* c, Point d,
                  write_only image2d_t e, sampler_t f) {})",
                                  "-cl-kernel-arg-info");
  const auto describe = [&](cl_uint i) {
    return std::tuple(info_text(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME),
                      info_text(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME),
                      info<cl_uint>(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                      info<cl_uint>(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                      info<cl_ulong>(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER));
  };
  using testing::FieldsAre;
  const cl_uint none = CL_KERNEL_ARG_ACCESS_NONE;
  EXPECT_THAT(describe(0), FieldsAre("a", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL, none,
                                     CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_VOLATILE |
                                         CL_KERNEL_ARG_TYPE_RESTRICT));
  EXPECT_THAT(describe(1), FieldsAre("b", "uint*", CL_KERNEL_ARG_ADDRESS_LOCAL, none, 0));
  EXPECT_THAT(describe(2),
              FieldsAre("c", "Point*", CL_KERNEL_ARG_ADDRESS_CONSTANT, none, CL_KERNEL_ARG_TYPE_CONST));
  EXPECT_THAT(describe(3), FieldsAre("d", "Point", CL_KERNEL_ARG_ADDRESS_PRIVATE, none, 0));
  EXPECT_THAT(describe(4),
              FieldsAre("e", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0));
  EXPECT_THAT(describe(5), FieldsAre("f", "sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE, none, 0));
}

TEST_P(Signatures, AVectorOfThreeIsAsLargeAsOneOfFour) {
  const Kernel kernel =
      kernel_of("kernel void k(char c, int3 v, global int* out) { vstore3(v + c, 0, out); }");
  const Memory out = buffer<int>(3);
  run(kernel, {{1}}, cl_char{10}, cl_int3{{1, 2, 3}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(11, 12, 13));
}

TEST_P(Signatures, GiveTheKernelsAttributes) {
  const Kernel kernel = kernel_of(R"(
    __attribute__((reqd_work_group_size(2, 3, 4), vec_type_hint(uint4), work_group_size_hint(8, 1, 1)))
    kernel void k() {})");
  EXPECT_EQ(info_text(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES),
            "reqd_work_group_size(2,3,4) work_group_size_hint(8,1,1) vec_type_hint(uint4)");
  EXPECT_THAT(
      info_list<size_t>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
      ElementsAre(2, 3, 4));
}

TEST_P(Signatures, CountOnlyTheKernelsOwnLocalVariables) {
  const Program program = build(R"(
    kernel void small(global int* out) { local int a[16]; a[*out] = 1; *out = a[0]; }
    kernel void large(global int* out) { local int a[256]; local char b; b = a[*out] = 1; *out = a[0] + b; })");
  const auto local_bytes = [&](const char* name) {
    return info<cl_ulong>(clGetKernelWorkGroupInfo, kernel(program, name), device(),
                          CL_KERNEL_LOCAL_MEM_SIZE);
  };
  EXPECT_EQ(local_bytes("small"), 64U);
  EXPECT_EQ(local_bytes("large"), 1025U);
}

TEST_P(Signatures, AnImpossibleSubGroupSizeFailsTheBuild) {
  EXPECT_THAT(
      failure_log("__attribute__((intel_reqd_sub_group_size(12))) kernel void k() {}", "-cl-std=CL3.0"),
      HasSubstr("sub-groups of 12"));
}

}  // namespace
}  // namespace weft::test
