// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/error.h"

namespace weft {

/// An option that OpenCL does not define, or not for this step. The message names it.
struct InvalidOptions : ProgramError {
  using ProgramError::ProgramError;
};

struct BuildOptions {
  std::vector<std::string> clang_arguments;  ///< In the order given, as Clang's front end spells them.
  unsigned language_version = 120;           ///< As __OPENCL_C_VERSION__.
  std::string_view language_for_clang = "-cl-std=CL1.2";
  bool is_cpp = false;  ///< C++ for OpenCL, which is based on that version.
  bool opt_disable = false;
  bool debug = false;
  bool relaxed_math = false;
  bool exact_roots = false;
  bool create_library = false;
  bool enable_link_options = false;
};

/// Both throw InvalidOptions. Any white space separates options, unless it is in quotes or after a backslash.
BuildOptions parse_compile_options(std::string_view text);
BuildOptions parse_link_options(std::string_view text);

}  // namespace weft
