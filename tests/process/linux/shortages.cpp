// Scenarios in which memory, threads or address space run out.
#include <iostream>

#include "client.h"
#include "failures.h"

namespace weft::test {
namespace {

/// The API calls of a small but complete application. `run` allocates nothing itself, and returns the first
/// error.
class SmallApplication {
 public:
  explicit SmallApplication(cl_device_id device) : device_(device) {}

  cl_int run() {
    const auto count_reason = [](const char*, const void*, size_t, void* reasons) {
      ++*static_cast<std::atomic<int>*>(reasons);
    };
    const Context context(clCreateContext(nullptr, 1, &device_, count_reason, &reasons, &status_));
    if (status_ != CL_SUCCESS) return ++reasons, status_;  // No context exists to call back.
    const Queue queue(clCreateCommandQueueWithProperties(context, device_, nullptr, &status_));
    const Kernel kernel = status_ == CL_SUCCESS ? build(context) : Kernel();
    if (status_ == CL_SUCCESS) launch(context, queue, kernel);
    return status_;
  }

  std::atomic<int> reasons = 0;
  int result = 0;

 private:
  Kernel build(cl_context context) {
    const char* source = increment_source;
    const Program program(clCreateProgramWithSource(context, 1, &source, nullptr, &status_));
    if (status_ == CL_SUCCESS) status_ = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    return Kernel(status_ == CL_SUCCESS ? clCreateKernel(program, "k", &status_) : nullptr);
  }

  void launch(cl_context context, cl_command_queue queue, cl_kernel kernel) {
    const size_t items = 1 << 16;
    const Memory data(clCreateBuffer(context, 0, items * sizeof(int), nullptr, &status_));
    const Event gate(status_ == CL_SUCCESS ? clCreateUserEvent(context, &status_) : nullptr);
    if (status_ != CL_SUCCESS) return;
    const int six = 6;
    Event filled, launched;
    const auto then = [&](const auto& call) { status_ = status_ == CL_SUCCESS ? call() : status_; };
    then([&] {
      return clEnqueueFillBuffer(queue, data, &six, 4, 0, items * 4, 1, gate.address(), filled.out());
    });
    then([&] { return clSetKernelArg(kernel, 0, sizeof(cl_mem), data.address()); });
    then([&] {
      return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 1, filled.address(),
                                    launched.out());
    });
    then([&] { return clSetEventCallback(launched, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr); });
    if (const cl_int opened = clSetUserEventStatus(gate, CL_COMPLETE); opened != CL_SUCCESS) std::abort();
    then([&] {
      return clEnqueueReadBuffer(queue, data, CL_TRUE, 400, 4, &result, 1, launched.address(), nullptr);
    });
    while (clFinish(queue) != CL_SUCCESS) {
    }
  }

  cl_device_id device_;
  cl_int status_ = CL_SUCCESS;
};

/// Runs the application with its first allocation failing, then its second, and so on. Prints each problem,
/// and then how many runs returned an error.
void fail_each_allocation(const Words&) {
  cl_device_id device = weft_devices().front();
  check(SmallApplication(device).run());
  int refused = 0;
  for (long index = 0;; ++index) {
    SmallApplication starved(device);
    failures::allocations_left = index;
    const cl_int status = starved.run();
    if (failures::allocations_left.exchange(-1) >= 0) break;
    refused += status != CL_SUCCESS ? 1 : 0;
    if (status == CL_SUCCESS ? starved.result != 7 : starved.reasons == 0)
      std::cout << "allocation " << index << " gave the status " << status << " and " << starved.result
                << '\n';
    if (SmallApplication next(device); next.run() != CL_SUCCESS || next.result != 7)
      std::cout << "nothing works after allocation " << index << '\n';
  }
  std::cout << "refused " << refused << '\n';
}

/// Prints the result of a long chain of launches, while thread creation fails.
void run_without_threads(const Words&) {
  failures::refuses_threads = true;
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  check(increments(session, kernel) ? CL_SUCCESS : -1);
  const Memory item = session.buffer<int>(1);
  const Event gate = session.user_event();
  session.set_arguments(kernel, item);
  for (int i = 0; i < 100'000; ++i) session.launch(kernel, {{1}}, {gate});
  Session::complete(gate);
  std::cout << session.read<int>(item)[0] << '\n';
}

/// Creates buffers until that fails, prints the error code and reason, then frees some and runs a kernel.
void exhaust_addresses(const Words&) {
  const Session session;
  std::vector<Memory> buffers;
  cl_int status = CL_SUCCESS;
  while (status == CL_SUCCESS && buffers.size() < 100)
    buffers.emplace_back(clCreateBuffer(session.context(), 0, 32 << 20, nullptr, &status));
  std::cout << status << ' ' << session.last_reason() << '\n';
  buffers.resize(buffers.size() - 4);
  std::cout << "works " << increments(session, session.kernel_of(increment_source)) << '\n';
}

const ScenarioRegistration shortage_scenarios({
    {"exhaust_addresses", exhaust_addresses},
    {"fail_each_allocation", fail_each_allocation},
    {"run_without_threads", run_without_threads},
});

}  // namespace
}  // namespace weft::test
