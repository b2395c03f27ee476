// Structs, unions and vectors have the layout that the host's compiler gives the same `cl_` types.
#include <cstddef>
#include <cstring>
#include <map>
#include <random>

#include "harness/every_device.h"

namespace weft::test {
namespace {

/// A scalar inside `value`.
struct Leaf {
  std::string expression;
  size_t offset;
  size_t size;
};

struct HostType {
  std::string text;  ///< In OpenCL C.
  size_t size;
  size_t alignment;
  std::vector<Leaf> leaves;
};

#include "host_types.inc"  // From generate_types.py.

/// Reads the leaves of an argument, of a private copy, and of an array's second item.
std::string source_for(const HostType& type) {
  const std::map<size_t, std::string> as_bits{
      {1, "as_uchar"}, {2, "as_ushort"}, {4, "as_uint"}, {8, "as_ulong"}};
  std::string reads;
  for (const Leaf& leaf : type.leaves)
    reads += "*out++ = " + as_bits.at(leaf.size) + "(" + leaf.expression + "); ";
  return "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef " + type.text + " T;\n#define READ " +
         reads + R"(
    __attribute__((noinline)) global ulong* read_copy(char before, T value, global ulong* out) { READ return out; }
    kernel void k(char before, T value, char after, global T* array, global ulong* out) {
      *out++ = sizeof(T), *out++ = __alignof__(T), *out++ = before, *out++ = after;
      READ
      out = read_copy(before, value, out);
      #define value array[after]
      READ
    })";
}

class Layout : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(Layout);

TEST_P(Layout, OfGeneratedTypesIsTheHosts) {
  std::mt19937 random(1);
  for (const HostType& type : host_types) {
    std::vector<uint8_t> array(2 * type.size);
    for (uint8_t& byte : array) byte = random();
    const uint8_t* value = &array[type.size];

    std::vector<cl_ulong> expected{type.size, type.alignment, 7, 1};
    for (int round = 0; round < 3; ++round)
      for (const Leaf& leaf : type.leaves)
        std::memcpy(&expected.emplace_back(), value + leaf.offset, leaf.size);

    const Kernel kernel = kernel_of(source_for(type));
    const Memory items = buffer_of(array);
    const Memory out = buffer<cl_ulong>(expected.size());
    set_arguments(kernel, cl_char{7});
    explain(clSetKernelArg(kernel, 1, type.size, value), type.text);
    check(clSetKernelArg(kernel, 2, 1, "\1"));
    check(clSetKernelArg(kernel, 3, sizeof(cl_mem), items.address()));
    check(clSetKernelArg(kernel, 4, sizeof(cl_mem), out.address()));
    explain(try_run(kernel, {{1}}), type.text);
    EXPECT_EQ(read<cl_ulong>(out), expected) << type.text;
  }
}

}  // namespace
}  // namespace weft::test
