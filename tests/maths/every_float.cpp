// Checks the one-argument float functions on all 2^32 inputs, against the C library's double functions.
//
//     every_float RESULTS_FILE [FUNCTION...]
//
// It uses the default device of the first platform, and needs only an OpenCL loader:
//
//     c++ -std=c++20 -O2 -pthread tests/maths/every_float.cpp -lOpenCL -o every_float
//
// Each finished function appends a line to RESULTS_FILE: name, worst error in ulp, bound, worst input,
// verdict. A later run skips the functions in that file. The exit status is 1 if any function failed.
// WEFT_TEST_STRIDE=N tests only every Nth input, and appends nothing.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <memory>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr double pi = std::numbers::pi;
constexpr uint64_t batch_size = 1 << 24;
constexpr uint64_t slice_size = 1 << 14;

double sinpi(double x) {
  const double turn = std::remainder(x, 2);
  const double sine = std::sin(pi * (std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn));
  return sine == 0 ? std::copysign(0, x) : sine;
}

double cospi(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

struct Function {
  const char* name;
  double bound;  ///< The allowed error in ulp. Zero means correctly rounded.
  double (*reference)(double);
  const char* expression = nullptr;
  /// Errors in results below this magnitude are measured in ulps of this magnitude.
  double absolute_below = 0;
};

const Function functions[] = {
    {"acos", 4, std::acos},
    {"acosh", 4, std::acosh},
    {"acospi", 5, [](double x) { return std::acos(x) / pi; }},
    {"asin", 4, std::asin},
    {"asinh", 4, std::asinh},
    {"asinpi", 5, [](double x) { return std::asin(x) / pi; }},
    {"atan", 5, std::atan},
    {"atanh", 5, std::atanh},
    {"atanpi", 5, [](double x) { return std::atan(x) / pi; }},
    {"cbrt", 2, std::cbrt},
    {"ceil", 0, std::ceil},
    {"cos", 4, std::cos},
    {"cosh", 4, std::cosh},
    {"cospi", 4, cospi},
    {"erf", 16, std::erf},
    {"erfc", 16, std::erfc},
    {"exp", 3, std::exp},
    {"exp10", 3, [](double x) { return std::pow(10, x); }},
    {"exp2", 3, std::exp2},
    {"expm1", 3, std::expm1},
    {"floor", 0, std::floor},
    {"lgamma", 16,
     [](double x) {
       int sign = 0;
       return lgamma_r(x, &sign);
     },
     nullptr, 1},
    {"log", 3, std::log},
    {"log10", 3, std::log10},
    {"log1p", 2, std::log1p},
    {"log2", 3, std::log2},
    {"logb", 0, std::logb},
    {"rint", 0, std::rint},
    {"round", 0, std::round},
    {"rsqrt", 2, [](double x) { return 1 / std::sqrt(x); }},
    {"sin", 4, std::sin},
    {"sincos", 4, std::sin, "sincos(x, &second)"},
    {"sincos_cosine", 4, std::cos, "sincos(x, &second), second"},
    {"sinh", 4, std::sinh},
    {"sinpi", 4, sinpi},
    {"sqrt", 0, std::sqrt},
    {"tan", 5, std::tan},
    {"tanh", 5, std::tanh},
    {"tanpi", 6, [](double x) { return sinpi(x) / cospi(x); }},
    {"tgamma", 16, std::tgamma},
    {"trunc", 0, std::trunc},
};

double error_of(float result, const Function& function, float x) {
  const double exact = function.reference(x);
  const auto rounded = static_cast<float>(exact);
  if (std::isnan(exact)) return std::isnan(result) ? 0 : INFINITY;
  const bool same = std::bit_cast<uint32_t>(result) == std::bit_cast<uint32_t>(rounded);
  if (function.bound == 0 || exact == 0 || std::isinf(exact) || std::isnan(result))
    return same ? 0 : INFINITY;
  if (std::isinf(result) && same) return 0;
  const double value = std::isinf(result) ? std::copysign(0x1p128, result) : result;
  const double size = std::clamp(std::max(std::abs(exact), function.absolute_below), 0x1p-126, 0x1p127);
  const auto binade = std::bit_cast<double>(std::bit_cast<uint64_t>(size) >> 52 << 52);
  return std::abs(value - exact) / binade * 0x1p23;
}

void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("an OpenCL call failed with error " + std::to_string(status));
}

template <class Create, class Release, class... Arguments>
auto make(Create create, Release release, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* handle = create(arguments..., &status);
  check(status);
  return std::unique_ptr<std::remove_pointer_t<decltype(handle)>, Release>(handle, release);
}

struct Worst {
  double error = 0;
  float input = 0;
  auto operator<=>(const Worst&) const = default;
};

/// Finds the largest error in a batch. `results[i]` belongs to the input whose bit pattern is (first + i) *
/// stride.
Worst worst_of(const Function& function, const float* results, uint64_t first, uint64_t count,
               uint64_t stride) {
  std::vector<Worst> worst(std::max(1U, std::thread::hardware_concurrency()));
  std::atomic<uint64_t> next = 0;
  std::vector<std::thread> threads;
  threads.reserve(worst.size());
  for (Worst& own : worst) {
    threads.emplace_back([&] {
      for (uint64_t start = 0; (start = next.fetch_add(slice_size)) < count;) {
        for (uint64_t i = start; i < std::min(start + slice_size, count); ++i) {
          const auto x = std::bit_cast<float>(static_cast<uint32_t>((first + i) * stride));
          if (const double error = error_of(results[i], function, x); error > own.error) own = {error, x};
        }
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return std::ranges::max(worst);
}

Worst sweep(cl_device_id device, const Function& function, cl_uint stride) {
  const std::string source =
      "kernel void k(global float* out, uint first, uint stride) {"
      "  float second, x = as_float((first + (uint)get_global_id(0)) * stride);"
      "  out[get_global_id(0)] = (" +
      (function.expression ? function.expression : std::string(function.name) + "(x)") + "); }";
  const char* text = source.c_str();
  const auto context = make(clCreateContext, clReleaseContext, nullptr, 1, &device, nullptr, nullptr);
  const auto queue = make(clCreateCommandQueue, clReleaseCommandQueue, context.get(), device, 0);
  const auto program = make(clCreateProgramWithSource, clReleaseProgram, context.get(), 1, &text, nullptr);
  check(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr));
  const auto kernel = make(clCreateKernel, clReleaseKernel, program.get(), "k");
  const auto out =
      make(clCreateBuffer, clReleaseMemObject, context.get(), CL_MEM_WRITE_ONLY, 4 * batch_size, nullptr);
  cl_mem out_handle = out.get();
  check(clSetKernelArg(kernel.get(), 0, sizeof out_handle, &out_handle));
  check(clSetKernelArg(kernel.get(), 2, sizeof stride, &stride));

  Worst worst;
  const uint64_t total = (uint64_t{1} << 32) / stride;
  for (uint64_t first = 0; first < total; first += batch_size) {
    const size_t count = std::min(batch_size, total - first);
    const auto start = static_cast<cl_uint>(first);
    check(clSetKernelArg(kernel.get(), 1, sizeof start, &start));
    check(
        clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &count, nullptr, 0, nullptr, nullptr));
    cl_int status = CL_SUCCESS;
    void* results = clEnqueueMapBuffer(queue.get(), out.get(), CL_TRUE, CL_MAP_READ, 0, 4 * count, 0, nullptr,
                                       nullptr, &status);
    check(status);
    worst = std::max(worst, worst_of(function, static_cast<const float*>(results), first, count, stride));
    check(clEnqueueUnmapMemObject(queue.get(), out.get(), results, 0, nullptr, nullptr));
  }
  check(clFinish(queue.get()));
  return worst;
}

/// Returns the lines of the results file, keyed by function name.
std::map<std::string, std::string> read_results(const std::string& path) {
  std::map<std::string, std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines[line.substr(0, line.find(' '))] = line;
  return lines;
}

bool run(const std::string& path, const std::vector<std::string>& names) {
  for (const std::string& name : names)
    if (std::ranges::count(functions, name, &Function::name) == 0)
      throw std::runtime_error("unknown maths function: " + name);
  const char* setting = std::getenv("WEFT_TEST_STRIDE");
  const cl_uint stride = setting ? std::max(1, std::stoi(setting)) : 1;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr));

  auto lines = read_results(path);
  std::ofstream file(path, std::ios::app);
  if (!file) throw std::runtime_error("cannot write the results file " + path);
  bool passed = true;
  for (const Function& function : functions) {
    if (!names.empty() && std::ranges::count(names, function.name) == 0) continue;
    std::string& line = lines[function.name];
    if (line.empty()) {
      const Worst worst = sweep(device, function, stride);
      std::ostringstream text;
      text << function.name << ' ' << std::ceil(worst.error * 100) / 100 << ' ' << function.bound << ' '
           << std::hexfloat << worst.input << (worst.error <= function.bound ? " ok" : " FAILED");
      line = text.str();
      if (stride == 1) file << line << '\n' << std::flush;
    }
    std::puts(line.c_str());
    std::fflush(stdout);
    passed = passed && line.ends_with(" ok");
  }
  return passed;
}

}  // namespace

int main(int count, char** words) try {
  if (count < 2) throw std::runtime_error("usage: every_float RESULTS_FILE [FUNCTION...]");
  return run(words[1], {words + 2, words + count}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
