// A fixture that enqueues a launch which fails during execution, and leaves the device usable.
#pragma once

#include "harness/every_device.h"
#include "harness/programs.h"
#include "support/environment.h"

namespace weft::test {

/// True if WEFT_CHECK is on, so that a bounds check fails the launch on the CPU. WEFT_CHECK hides GPUs, so it
/// is not turned on when WEFT_GPU=1.
inline const bool has_checks = [] {
  if (environment_variable("WEFT_GPU") != "1") default_variable("WEFT_CHECK", "1");
  return environment_variable("WEFT_CHECK") == "1";
}();

class FaultyLaunches : public EveryDevice {
 protected:
  /// True if enqueue_fault works on this device. The fake CUDA driver rejects the launch because of the
  /// kernel's name. A real GPU has no such recoverable failure.
  bool can_fault() const {
    return has_host_memory() ? has_checks
                             : info_text(clGetDeviceInfo, device(), CL_DEVICE_NAME) == "Fake GPU";
  }

  cl_int enqueue_fault(cl_command_queue queue, const WaitList& waits = {}, cl_event* event = nullptr) {
    if (!faulty_) {
      faulty_ = kernel_of("kernel void refused(global int* x, int i) { x[i] = 1; }");
      set_arguments(faulty_, target_, 1);
    }
    return clEnqueueTask(queue, faulty_, waits.size(), waits.empty() ? nullptr : waits.data(), event);
  }

 private:
  Memory target_ = buffer<int>(1);
  Kernel faulty_;
};

}  // namespace weft::test
