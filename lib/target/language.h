// The dialect of OpenCL C that a device takes.
#pragma once

#include <vector>

#include "target/features.h"

namespace weft {

/// All that the front end needs to know of a device.
struct Language {
  uint32_t address_bits = 64;
  Features features = {};
  uint32_t opencl_version = 310;  ///< As __OPENCL_VERSION__.

  WEFT_FIELDS(address_bits, features, opencl_version)
};

/// A name that a device reports, and that the front end defines as a macro.
struct LanguageName {
  const char* name;
  Features needs = {};
  /// For a feature macro: it comes from an extension, and so is defined before OpenCL C 3.0 too.
  bool is_of_extension = false;
};

/// Such as cl_khr_fp64.
std::vector<LanguageName> language_extensions(Features features);
/// Such as __opencl_c_images.
std::vector<LanguageName> feature_macros(Features features);

/// The extension or feature macro that names one of the `needed` features that are not `offered`. Null if all
/// are offered.
const char* name_of_missing(Features needed, Features offered);

}  // namespace weft
