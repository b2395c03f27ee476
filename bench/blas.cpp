// Times CLBlast's GEMM, GEMV and AXPY on the first `cpu` or `gpu` device, checks each against the host, and
// prints a line of `name GFLOPS` for each. bench/clients builds and runs it.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

void ok(int status, const std::string& what) {
  if (status != 0) throw std::runtime_error(what + " gave " + std::to_string(status));
}

struct Array {
  std::vector<float> host;
  cl_mem device{};
};

class Bench {
 public:
  explicit Bench(cl_device_type type) {
    cl_platform_id platform{};
    cl_device_id device{};
    ok(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    ok(clGetDeviceIDs(platform, type, 1, &device, nullptr), "clGetDeviceIDs");
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue_ = clCreateCommandQueue(context_, device, 0, nullptr);
  }

  void gemm(size_t n) {
    const Array a = array(n * n), b = array(n * n), c = array(n * n);
    const auto expected = [&](size_t i) { return dot(&a.host[i / n * n], 1, &b.host[i % n], n, n); };
    time("gemm_" + std::to_string(n), 2 * n * n * n, c, expected, [&] {
      return CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1, a.device,
                          0, n, b.device, 0, n, 0, c.device, 0, n, &queue_, nullptr);
    });
  }

  void gemv(size_t n, bool transposed) {
    const Array a = array(n * n), x = array(n), y = array(n);
    const auto expected = [&](size_t i) {
      return dot(&a.host[transposed ? i : i * n], transposed ? n : 1, x.host.data(), 1, n);
    };
    time((transposed ? "gemv_transposed_" : "gemv_") + std::to_string(n), 2 * n * n, y, expected, [&] {
      return CLBlastSgemv(CLBlastLayoutRowMajor, transposed ? CLBlastTransposeYes : CLBlastTransposeNo, n, n,
                          1, a.device, 0, n, x.device, 0, 1, 0, y.device, 0, 1, &queue_, nullptr);
    });
  }

  void axpy(size_t n) {
    const Array x = array(n), y = array(n);
    const auto expected = [&](size_t i) { return y.host[i] + x.host[i] / 2; };
    time("axpy_" + std::to_string(n), 2 * n, y, expected,
         [&] { return CLBlastSaxpy(n, 0.5F, x.device, 0, 1, y.device, 0, 1, &queue_, nullptr); });
  }

 private:
  static double dot(const float* a, size_t a_step, const float* b, size_t b_step, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; ++i) sum += double{a[i * a_step]} * b[i * b_step];
    return sum;
  }

  Array array(size_t count) {
    Array made{std::vector<float>(count)};
    std::generate(made.host.begin(), made.host.end(),
                  [&] { return std::uniform_real_distribution<float>(-1, 1)(random_); });
    made.device =
        clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, count * sizeof(float), made.host.data(), nullptr);
    return made;
  }

  /// Checks a sample of the first call's results, then prints the best rate of the calls in the next two
  /// seconds.
  void time(const std::string& name, size_t operations, const Array& result,
            const std::function<double(size_t)>& expected, const std::function<int()>& call) {
    ok(call(), name);
    std::vector<float> got(result.host.size());
    ok(clEnqueueReadBuffer(queue_, result.device, CL_TRUE, 0, got.size() * sizeof(float), got.data(), 0,
                           nullptr, nullptr),
       "clEnqueueReadBuffer");
    for (size_t i = 0; i < got.size(); i += got.size() / 499 + 1)
      if (!(std::abs(got[i] - expected(i)) < 0.01)) throw std::runtime_error(name + " is wrong");

    auto best = Clock::duration::max();
    for (const auto end = Clock::now() + std::chrono::seconds(2); Clock::now() < end;) {
      const auto start = Clock::now();
      ok(call(), name);
      ok(clFinish(queue_), "clFinish");
      best = std::min(best, Clock::now() - start);
    }
    const double nanoseconds = std::chrono::duration<double, std::nano>(best).count();
    std::printf("%s %g\n", name.c_str(), static_cast<double>(operations) / nanoseconds);
  }

  cl_context context_{};
  cl_command_queue queue_{};
  std::mt19937 random_;
};

}  // namespace

int main(int count, char** arguments) try {
  const bool on_gpu = count > 1 && arguments[1] == std::string("gpu");
  Bench bench(on_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
  if (on_gpu) bench.gemm(4096);
  for (const size_t n : {256, 1024}) bench.gemm(n);
  for (const bool transposed : {false, true}) bench.gemv(4096, transposed);
  for (const size_t n : {1 << 16, 1 << 24}) bench.axpy(n);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
