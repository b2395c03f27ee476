#include <sstream>

#include "calling_program.h"
#include "harness/every_device.h"

namespace weft::test {
namespace {

class Overloads : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(Overloads);

TEST_P(Overloads, EveryDeclaredBuiltinLinks) {
  const CallingProgram program;
  for (const std::string version : {"1.1", "1.2", "3.0"}) {
    const BuildResult result = try_build(program.source, "-w -cl-std=CL" + version);
    ASSERT_EQ(result.status, CL_SUCCESS) << "OpenCL C " << version << ":\n" << result.log.substr(0, 8000);
    size_t linked = 0;
    std::istringstream kernels(info_text(clGetProgramInfo, result.program, CL_PROGRAM_KERNEL_NAMES));
    for (std::string name; std::getline(kernels, name, ';');) linked += program.calls_in(name);
    EXPECT_GT(linked, 10000) << "OpenCL C " << version;
    RecordProperty("overloads_in_" + version, std::to_string(linked));
  }
}

}  // namespace
}  // namespace weft::test
