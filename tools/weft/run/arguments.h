// Parses the kernel arguments on the command line of `weft run`.
#pragma once

#include <CL/cl.h>

#include "protocol/signature.h"
#include "run/array.h"

namespace weft::tool {

struct RunArgument {
  KernelArgument parameter;
  /// The value in the device's layout, with three-element vectors padded to four. An image's shape is rows,
  /// columns and four channels. Empty for samplers and local pointers.
  Array data;
  size_t components = 1;
  std::vector<size_t> extent;  ///< In elements or pixels, with x first. Empty for structs.
  size_t local_bytes = 0;
  std::vector<cl_sampler_properties> sampler;

  bool is_memory() const;
  bool may_be_written() const;
  /// Returns the data without the padding of three-element vectors.
  Array numbers() const { return components == 3 ? data.with_last_dimension(4, 3) : data; }
};

/// Each word is NAME=VALUE, or a bare value for the next argument that has none. Throws a Failure for bad
/// input.
std::vector<RunArgument> read_arguments(const KernelSignature& kernel, const std::vector<std::string>& words);

/// True if the file name has this lower-case extension, ignoring case.
bool has_extension(const std::string& file, std::string_view extension);

}  // namespace weft::tool
