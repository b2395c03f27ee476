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

/// The name by which programs load it, and how to get one.
extern const char* const loader_file;
extern const char* const loader_cure;

/// The drivers that a loader would try in a process like this one.
Discovery discover_drivers();

/// Changes this process's environment so that its children find a driver, even on a machine without a loader.
/// `scratch` is a folder that outlasts them.
void lead_children_to(const std::filesystem::path& driver, const std::filesystem::path& scratch);

/// The width of addresses in an ELF or PE library, or zero if it is neither. It reads the header, since a
/// program cannot load a library of another width.
unsigned library_bits(const std::filesystem::path& library);

}  // namespace weft::tool
