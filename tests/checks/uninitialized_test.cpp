#include "fixture.h"

namespace weft::test {
namespace {

class Uninitialized : public Checked {
 protected:
  /// Returns the fault of a kernel that copies the first `count` integers of a buffer.
  std::string fault_reading(const Memory& memory, size_t count) const {
    return fault_of(copy_, {{count}}, buffer<int>(count), memory);
  }

  Kernel copy_ = kernel_of(
      "kernel void k(global int* to, global int* from) { to[get_global_id(0)] = from[get_global_id(0)]; }");
};
WEFT_ON_EVERY_DEVICE(Uninitialized);

TEST_P(Uninitialized, AValueIsReportedWhereItMattersWithItsOrigin) {
  const std::string origin = "It comes from the private variable 'x', declared at <source>:2";
  for (const auto& [use, report] :
       {std::pair{"if (x > 3) out[i] = 1;", "branches on an uninitialised value"},
        {"switch (x) { case 1: out[i] = 1; }", "branches on an uninitialised value"},
        {"out[i] = in[x & 7];", "uses an uninitialised value in an address"},
        {"out[i] = sqrt((float)x);", "writes an uninitialised value to the global argument 'out'"},
        {"atomic_add(out, x);", "writes an uninitialised value to the global argument 'out'"}}) {
    EXPECT_THAT(fault_in(std::string("int x; if (i != 70) x = i;\n") + use),
                AllOf(HasSubstr("<source>:3: in the kernel 'k', work-item (70, 0, 0)"), HasSubstr(report),
                      HasSubstr(origin)));
  }
}

TEST_P(Uninitialized, AValueIsFollowedThroughMemoryAndCollectives) {
  for (const char* path :
       {"int a[2] = {0, x}; out[i] = a[1 - in[0]];",
        "tile[l] = x; barrier(CLK_LOCAL_MEM_FENCE); out[i] = tile[l ^ 1];",
        "Padded p = {0, x}, q = p; out[i] = q.x;", "int* p[2] = {&x, 0}; out[i] = *p[*in];",
        "int a[1] = {x}; int* p = in[0] ? (int*)in : a; out[i] = *p;", "out[i] = work_group_reduce_add(x);",
        "const int sum = sub_group_reduce_add(x); if (i == 71) *out = sum;", "printf(\"%.0d\", x);"})
    EXPECT_THAT(fault_in(std::string("int x; if (i != 70) x = 0;") + path), HasSubstr("variable 'x'"))
        << path;
}

TEST_P(Uninitialized, ValuesThatAreDiscardedAreNotReported) {
  for (const char* body :
       {"int x; int y = x * 2; out[i] = 1;", "float x; out[i] = select(1.0f, sin(x), in[0]);",
        "int4 v; v.y = 1; out[i] = (v + v).y;", "int x; out[i] = x & in[0];",
        "uchar b[4]; b[1] = 1; out[i] = *(uint*)b >> 8 & 0xff;",
        "Padded p; p.c = 1; p.x = 2; p.v = 3; if (i == 0) *(global Padded*)out = p;",
        "float3 v; v.x = v.y = v.z = 1; if (i == 0) *(global float3*)out = v;",
        "if (l < 8) tile[l] = 1; barrier(CLK_LOCAL_MEM_FENCE); int x = tile[l]; if (l < 8) out[i] = x;",
        "int x; if (get_sub_group_local_id() == 0) x = 1; out[i] = sub_group_broadcast(x, 0);",
        "float whole; out[i] = modf(1.5f, &whole) + whole;"})
    EXPECT_EQ(fault_in(body), "") << body;
}

TEST_P(Uninitialized, VariablesAreNewInEachIterationAndEachGroup) {
  EXPECT_THAT(fault_in("for (int n = 0; n < 2; ++n) { int x; if (n == in[0]) x = 1; out[i] = x; }"),
              HasSubstr("'x'"));
  EXPECT_THAT(fault_in("for (int n = 0; n < 2; ++n) { int a[2]; a[n] = 1; out[i] = a[in[0]]; }"),
              HasSubstr("'a'"));
  EXPECT_THAT(fault_in("if (g == 0) tile[l] = 1;\n out[i] = tile[l];"),
              HasSubstr("the local variable 'tile', read at <source>:3"));
  EXPECT_THAT(fault_in("atomic_inc(tile); barrier(CLK_LOCAL_MEM_FENCE); out[i] = *tile;"),
              HasSubstr("'tile'"));
}

TEST_P(Uninitialized, TheHostsWritesFillsCopiesAndMapsCount) {
  const int one = 1;
  const std::vector<std::function<void(const Memory&)>> ways{
      [&](const Memory& half) { write(half, std::vector<int>(4)); },
      [&](const Memory& half) {
        check(clEnqueueFillBuffer(queue(), half, &one, sizeof one, 0, 16, 0, nullptr, nullptr));
      },
      [&](const Memory& half) {
        const Memory source = unwritten(32);
        write(source, std::vector<int>(4));
        check(clEnqueueCopyBuffer(queue(), source, half, 0, 0, 32, 0, nullptr, nullptr));
      },
      [&](const Memory& half) {
        for (const auto& [flags, bytes] : {std::pair{CL_MAP_READ, 32}, {CL_MAP_WRITE, 16}}) {
          void* mapped =
              create(clEnqueueMapBuffer, queue(), half, CL_TRUE, flags, 0, bytes, 0, nullptr, nullptr);
          check(clEnqueueUnmapMemObject(queue(), half, mapped, 0, nullptr, nullptr));
        }
      },
      [&](const Memory& half) { run(copy_, {{4}}, half, buffer<int>(4)); }};
  for (const auto& write_half : ways) {
    const Memory memory = unwritten(32);
    write_half(memory);
    EXPECT_EQ(fault_reading(memory, 4), "");
    EXPECT_THAT(fault_reading(memory, 5),
                HasSubstr("(4, 0, 0) writes an uninitialised value to the global argument 'to'. It comes "
                          "from the global argument 'from'"));
  }
}

TEST_P(Uninitialized, ACopyCanMakeABufferUninitialisedAgain) {
  const Memory memory = unwritten(16);
  write(memory, std::vector<int>(4));
  EXPECT_EQ(fault_reading(memory, 4), "");
  check(clEnqueueCopyBuffer(queue(), unwritten(4), memory, 0, 8, 4, 0, nullptr, nullptr));
  EXPECT_THAT(fault_reading(memory, 4), HasSubstr("(2, 0, 0)"));
}

TEST_P(Uninitialized, AnUnsetFieldOfACopiedStructIsFoundInALaterLaunch) {
  const Memory pair = unwritten(8);
  run(kernel_of("typedef struct { int a, b; } P; kernel void k(global P* to) { P p; p.a = 1; *to = p; }"),
      {{1}}, pair);
  EXPECT_EQ(fault_reading(pair, 1), "");
  EXPECT_THAT(fault_reading(pair, 2), HasSubstr("uninitialised"));
}

TEST_P(Uninitialized, ImagesAndCoarseSharedMemoryAreTracked) {
  const cl_image_format format{CL_R, CL_FLOAT};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2};
  EXPECT_THAT(
      fault_of(
          kernel_of(
              "kernel void k(global float4* to, image2d_t picture) { *to = read_imagef(picture, (int2)1); }"),
          {{1}}, buffer<float>(4), Memory(create(clCreateImage, context(), 0, &format, &shape, nullptr))),
      HasSubstr("comes from the image argument 'picture'"));
  for (const cl_svm_mem_flags flags : {0, CL_MEM_SVM_FINE_GRAIN_BUFFER}) {
    void* shared = clSVMAlloc(context(), flags, 4, 0);
    EXPECT_EQ(fault_of(copy_, {{1}}, buffer<int>(1), SvmPointer{shared}).empty(), flags != 0);
    clSVMFree(context(), shared);
  }
}

}  // namespace
}  // namespace weft::test
