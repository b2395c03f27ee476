#pragma once

#include <string>
#include <vector>

namespace weft::test {

/// Kernels that call every built-in that Clang's opencl-c.h declares. They are not meant to be run. The
/// header's conditions are kept, so that the device's own macros choose among them.
struct CallingProgram {
  CallingProgram();

  size_t calls_in(const std::string& kernel) const { return calls.at(std::stoi(kernel.substr(1))); }

  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  std::vector<size_t> calls;  ///< Of each kernel.
};

}  // namespace weft::test
