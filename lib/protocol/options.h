// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/fields.h"

namespace weft {

/// An option that is unknown, or not allowed in this call. The message names the option.
struct InvalidOptions : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The options, parsed by the driver or the tool. The compiler never sees their text.
struct BuildOptions {
  std::vector<std::string> clang_arguments;  ///< In their original order, spelt as for `clang -cc1`.
  std::vector<std::string> include_folders;
  uint32_t language_version = 120;  ///< The value of __OPENCL_C_VERSION__.
  std::string language_for_clang = "-cl-std=CL1.2";
  bool has_chosen_language = false;
  bool is_cpp = false;  ///< C++ for OpenCL, based on `language_version`.
  bool opt_disable = false;
  bool debug = false;
  bool relaxed_math = false;
  bool exact_roots = false;  ///< -cl-fp32-correctly-rounded-divide-sqrt
  bool flushes_denormals = false;
  bool uniform_groups = false;
  bool argument_info = false;
  bool is_strict = false;        ///< Reject the source that only other platforms accept.
  bool lists_resources = false;  ///< Log what NVIDIA's compiler says each kernel needs.
  uint32_t max_registers = 0;    ///< Of one work-item on an NVIDIA GPU. Zero for no limit.
  bool create_library = false;
  bool enable_link_options = false;

  WEFT_FIELDS(clang_arguments, include_folders, language_version, language_for_clang, has_chosen_language,
              is_cpp, opt_disable, debug, relaxed_math, exact_roots, flushes_denormals, uniform_groups,
              argument_info, is_strict, lists_resources, max_registers, create_library, enable_link_options)
};

/// Both throw InvalidOptions. White space separates options, unless it is in quotes or follows a backslash.
BuildOptions parse_compile_options(std::string_view text);
BuildOptions parse_link_options(std::string_view text);

/// Applies one of OpenCL's compile options that has no separate value, or throws InvalidOptions.
void apply_standard_option(const std::string& word, BuildOptions& options);

}  // namespace weft
