#pragma once

#include <string>
#include <vector>

namespace weft::test {

/// A program whose kernels call every built-in that Clang's opencl-c.h declares. It is only built, never run.
/// It keeps the header's #if lines, so the device's feature macros select the calls.
struct CallingProgram {
  CallingProgram();

  size_t calls_in(const std::string& kernel) const { return calls.at(std::stoi(kernel.substr(1))); }

  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  std::vector<size_t> calls;  ///< The number of calls in each kernel.
};

}  // namespace weft::test
