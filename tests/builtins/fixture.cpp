#include "fixture.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <regex>

#include "harness/denormals.h"

namespace weft::test {
namespace {

bool is_close(const Case& test, Bits found, Bits expected) {
  if (test.result.same(found, expected)) return true;
  if (test.ulps == 0) return false;
  const double exact = test.result.real(expected);
  return std::abs(test.result.real(found) - exact) <= test.ulps * test.result.ulp(exact);
}

bool is_float_denormal(const Scalar& type, Bits value) {
  return type == float_type &&
         std::fpclassify(std::bit_cast<float>(static_cast<uint32_t>(value))) == FP_SUBNORMAL;
}

/// True if `found` is correct for a device that flushes float subnormals to zero, in any arguments or in the
/// result.
bool is_close_when_flushing(const Case& test, const std::vector<Argument>& arguments, const Row& row,
                            Bits found) {
  const std::optional<Bits> expected = test.expected(row);
  if (!expected || is_close(test, found, *expected)) return true;
  if (is_float_denormal(test.result, *expected) && float_type.real(found) == 0) return true;
  constexpr Bits Row::* members[] = {&Row::a, &Row::b, &Row::c};
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!is_float_denormal(arguments[i].type, row.*members[i])) continue;
    Row flushed = row;
    flushed.*members[i] &= float_type.top_bit();
    if (is_close_when_flushing(test, arguments, flushed, found)) return true;
  }
  return false;
}

void check_results(const Case& test, const std::vector<Argument>& arguments, int width, const Column& found,
                   bool flushes) {
  size_t checked = 0;
  for (size_t i = 0; i < sample_count; ++i) {
    const auto value = [&](size_t index) {
      return index < arguments.size() ? arguments[index].values[i] : 0;
    };
    const Row row{value(0), value(1), value(2), width};
    const std::optional<Bits> expected = test.expected(row);
    if (!expected) continue;
    ++checked;
    ASSERT_TRUE(is_close(test, found[i], *expected) ||
                (flushes && is_close_when_flushing(test, arguments, row, found[i])))
        << format("{} on {}{} with a = {:#x}, b = {:#x}, c = {:#x} gave {:#x}, expected {:#x}",
                  test.expression, arguments[0].type.name(), width_suffix(width), row.a, row.b, row.c,
                  found[i], *expected);
  }
  EXPECT_GT(checked, 50) << "too few samples have a specified result for " << test.expression;
}

}  // namespace

std::string width_suffix(int width) { return width == 1 ? "" : std::to_string(width); }

std::string load_text(int width, const std::string& pointer) {
  return width == 1 ? format("({})[i]", pointer) : format("vload{}(i, {})", width, pointer);
}

std::string store_text(int width, const std::string& value, const std::string& pointer) {
  return width == 1 ? format("({})[i] = {};\n", pointer, value)
                    : format("vstore{}({}, i, {});\n", width, value, pointer);
}

Kernel Builtins::kernel_with_half(const std::string& source) const {
  return kernel_of("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + source, "-cl-std=CL3.0");
}

// Copies the low bytes of each value, which assumes a little-endian host and device.
Memory Builtins::buffer_from(const Scalar& type, const Column& values) const {
  const size_t size = type.bits / 8;
  std::vector<uint8_t> bytes(values.size() * size);
  for (size_t i = 0; i < values.size(); ++i) std::memcpy(&bytes[i * size], &values[i], size);
  return buffer_of(bytes);
}

Column Builtins::read_column(const Scalar& type, cl_mem buffer) const {
  const size_t size = type.bits / 8;
  const std::vector<uint8_t> bytes = read<uint8_t>(buffer);
  Column values(bytes.size() / size);
  for (size_t i = 0; i < values.size(); ++i) std::memcpy(&values[i], &bytes[i * size], size);
  return values;
}

void Builtins::check_cases(const std::vector<Case>& cases, const std::vector<Argument>& arguments,
                           int width) const {
  std::string parameters;
  std::string body = "const size_t i = get_global_id(0);\n";
  std::vector<Memory> buffers;
  const auto add_buffer = [&](const Scalar& type, const Column& values) {
    const std::string name = format("p{}", buffers.size());
    parameters += format("{}global {}* {}", buffers.empty() ? "" : ", ", type.name(), name);
    buffers.push_back(buffer_from(type, values));
    return name;
  };
  for (char name = 'a'; const auto& [type, values] : arguments)
    body += format("const {}{} {} = {};\n", type.name(), width_suffix(width), name++,
                   load_text(width, add_buffer(type, values)));
  for (const Case& test : cases) {
    const std::string expression = std::regex_replace(test.expression, std::regex("#"), width_suffix(width));
    body += store_text(width, expression, add_buffer(test.result, Column(sample_count, 0x55)));
  }

  const Kernel kernel = kernel_with_half(format("kernel void k({}) {{\n{}}}", parameters, body));
  for (cl_uint i = 0; i < buffers.size(); ++i)
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), buffers[i].address()));
  explain(try_run(kernel, {{sample_count / width}}), body);
  for (size_t i = 0; i < cases.size(); ++i)
    check_results(cases[i], arguments, width, read_column(cases[i].result, buffers[arguments.size() + i]),
                  !keeps_float_denormals(device()));
}

void Builtins::check_cases(const std::vector<Case>& cases, const std::vector<Argument>& arguments) {
  constexpr std::array widths{3, 16, 2, 4, 8};
  check_cases(cases, arguments, 1);
  check_cases(cases, arguments, widths[width_index_++ % widths.size()]);
}

}  // namespace weft::test
