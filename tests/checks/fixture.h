// These tests need WEFT_CHECK=1.
#pragma once

#include "../extensions/fixture.h"

namespace weft::test {

using testing::AllOf;
using testing::HasSubstr;

class Checked : public EveryDevice {
 protected:
  static Range two_groups() { return {{128}, {64}}; }

  /// Returns the reason why a launch fails, or an empty string if it completes.
  template <class... Arguments>
  std::string fault_of(cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    set_arguments(kernel, arguments...);
    const Event event = launch(kernel, range);
    clFinish(queue());
    const std::string reason = take_reason();
    return wait(event) == CL_COMPLETE ? "" : reason;
  }

  /// Runs a kernel body in two groups. Its first line is line 2. `out` and `in` are 256 zeros each.
  std::string fault_in(const std::string& body, const std::string& options = "") const {
    const std::string head =
        "typedef struct { char c; int x; float3 v; } Padded; kernel void k(global int* out, global int* in) "
        "{ "
        "local int tile[128]; const int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);\n";
    return fault_of(kernel_of(head + body + "}", "-w -cl-std=CL3.0 " + options), two_groups(),
                    buffer<int>(256), buffer<int>(256));
  }

  Memory unwritten(size_t bytes, cl_mem_flags flags = 0) const {
    return Memory(create(clCreateBuffer, context(), flags, bytes, nullptr));
  }
};

}  // namespace weft::test
