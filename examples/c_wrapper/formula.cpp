//     g++ -shared -static formula.cpp -ISDK/include SDK/lib/libOpenCL.dll.a -o formula.dll
#define FORMULA_BUILDING
#include "formula.h"

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <cstdio>

struct Formula {
  cl::Context context{CL_DEVICE_TYPE_DEFAULT};
  cl::CommandQueue queue{context};
  std::string platform = cl::Platform(queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_PLATFORM>())
                             .getInfo<CL_PLATFORM_NAME>();
  cl::Kernel kernel;
};

namespace {

thread_local char last_error[2048];

void keep_build_log(const cl::BuildError& error) noexcept try {
  std::snprintf(last_error, sizeof last_error, "%s", error.getBuildLog().at(0).second.c_str());
} catch (const std::exception&) {
  std::snprintf(last_error, sizeof last_error, "the formula does not build");
}

/// Runs `body`. If it throws, saves the message for formula_error and returns `failure`.
template <class Result, class Body>
Result guarded(Result failure, const Body& body) noexcept {
  try {
    return body();
  } catch (const cl::BuildError& error) {
    keep_build_log(error);
  } catch (const cl::Error& error) {
    std::snprintf(last_error, sizeof last_error, "%s failed with OpenCL error %d", error.what(), error.err());
  } catch (const std::exception& error) {
    std::snprintf(last_error, sizeof last_error, "%s", error.what());
  }
  return failure;
}

}  // namespace

Formula* formula_create(const char* expression) {
  return guarded<Formula*>(nullptr, [&] {
    auto formula = std::make_unique<Formula>();
    cl::Program program(formula->context, std::string("kernel void apply(global float* values) {\n"
                                                      "  const float x = values[get_global_id(0)];\n"
                                                      "  values[get_global_id(0)] = ") +
                                              expression + ";\n}");
    program.build();
    formula->kernel = cl::Kernel(program, "apply");
    return formula.release();
  });
}

int formula_apply(Formula* formula, float* values, size_t count) {
  return guarded(-1, [&] {
    if (count == 0) return 0;
    const size_t bytes = count * sizeof *values;
    const cl::Buffer buffer(formula->context, CL_MEM_COPY_HOST_PTR, bytes, values);
    formula->kernel.setArg(0, buffer);
    formula->queue.enqueueNDRangeKernel(formula->kernel, cl::NullRange, cl::NDRange(count));
    formula->queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, values);
    return 0;
  });
}

const char* formula_platform(const Formula* formula) { return formula->platform.c_str(); }

void formula_destroy(Formula* formula) { delete formula; }

const char* formula_error() { return last_error; }
