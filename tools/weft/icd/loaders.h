// How ICD loaders find drivers. loaders_linux.cpp and loaders_windows.cpp implement the system-specific
// parts.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::tool {

struct Registration {
  std::string place;  ///< The file, registry key or variable that names the driver.
  std::string library;
};

struct Discovery {
  std::string searched;  ///< A description of where the loader looks, for messages.
  std::vector<Registration> registrations;
};

/// The folder of .icd files, relative to the root or to an environment's prefix.
constexpr const char* vendors_in_prefix = "etc/OpenCL/vendors";

/// An active conda or virtual environment.
struct Environment {
  std::string variable;  ///< VIRTUAL_ENV or CONDA_PREFIX.
  std::filesystem::path prefix;

  /// Where `weft install --env` registers the driver.
  std::filesystem::path vendors() const { return prefix / vendors_in_prefix; }
  /// The path of the environment's own loader, which its programs prefer to the system's. It may not exist.
  std::filesystem::path loader() const;
};

/// The ICD loader's file name, and advice for a user who has no loader.
extern const char* const loader_file;
extern const char* const loader_advice;

/// Returns the drivers that a loader would try, given this process's environment and bitness.
Discovery discover_drivers();

/// Returns the active environments, innermost first. Empty on Windows, where a driver cannot be registered in
/// one.
std::vector<Environment> active_environments();

Registration read_icd_file(const std::filesystem::path& file);
/// Returns the drivers that the .icd files in a folder name.
std::vector<Registration> registrations_in(const std::filesystem::path& folder);

/// Changes this process's environment so that child processes load `driver`, even on a machine without a
/// loader. The folder `scratch` must outlive them.
void select_driver_for_children(const std::filesystem::path& driver, const std::filesystem::path& scratch);

/// Returns 32 or 64 for an ELF or PE library, and zero for any other file. It parses the header, since a
/// library of the other bitness cannot be loaded.
unsigned library_bits(const std::filesystem::path& library);
/// True if the library is not for the tool's own processor. dlopen then says that the file does not exist.
bool is_for_another_processor(const std::filesystem::path& library);

}  // namespace weft::tool
