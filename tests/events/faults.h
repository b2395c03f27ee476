// A launch that fails as it runs, and leaves the device usable.
#pragma once

#include "harness/every_device.h"
#include "harness/programs.h"
#include "support/environment.h"

namespace weft::test {

/// On the CPU, the driver's checks stop the kernel. They hide GPUs, so they stay off where those are wanted.
inline const bool has_checks = [] {
  if (environment_variable("WEFT_GPU") != "1") default_variable("WEFT_CHECK", "1");
  return environment_variable("WEFT_CHECK") == "1";
}();

class FaultyLaunches : public EveryDevice {
 protected:
  /// The stand-in for NVIDIA's driver refuses the kernel by its name. A real GPU has no such failure.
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
