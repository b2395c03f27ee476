// What ICD loaders do. Each system has its own version of most of this, in loaders/.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::tool {

struct Registration {
  std::string place;  ///< The file, key or variable that names a driver.
  std::string library;
};

struct Discovery {
  std::string searched;  ///< Where the loader looks.
  std::vector<Registration> registrations;
};

/// An active conda or virtual environment.
struct Environment {
  std::string variable;  ///< The one that names it.
  std::filesystem::path prefix;

  /// Where `weft install --env` registers the driver.
  std::filesystem::path vendors() const { return prefix / "etc/OpenCL/vendors"; }
  /// The loader that conda's programs use in place of the system's, if it is installed.
  std::filesystem::path loader() const;
};

/// The name by which programs load it, and how to get one.
extern const char* const loader_file;
extern const char* const loader_cure;

/// The drivers that a loader would try in a process like this one.
Discovery discover_drivers();

/// The innermost comes first. Only on Linux can a driver be registered in one.
std::vector<Environment> active_environments();

Registration read_icd_file(const std::filesystem::path& file);
/// The drivers that the .icd files in a folder name.
std::vector<Registration> registrations_in(const std::filesystem::path& folder);

/// Changes this process's environment so that its children find a driver, even on a machine without a loader.
/// `scratch` is a folder that outlasts them.
void lead_children_to(const std::filesystem::path& driver, const std::filesystem::path& scratch);

/// The width of addresses in an ELF or PE library, or zero if it is neither. It reads the header, since a
/// program cannot load a library of another width.
unsigned library_bits(const std::filesystem::path& library);

}  // namespace weft::tool
