// `weft install` and `weft uninstall` on Windows, where loaders find drivers in the registry.
#include <algorithm>
#include <iostream>

#include "commands/commands.h"
#include "icd/driver.h"
#include "icd/loaders.h"
#include "support/files.h"
#include "support/windows/code_page.h"
#include "support/windows/registry.h"
#include "target/host.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr const char* install_footer = R"(Examples:
  weft install                          The 64-bit and 32-bit drivers, if the folders win64 and win32 are siblings
  weft install --driver bin\weft.dll    One driver

This needs administrator rights. Without them, copy OpenCL.dll and weft-compile.exe beside your program instead.)";

constexpr const char* uninstall_footer = R"(Examples:
  weft uninstall
  weft uninstall --driver C:\Old\bin\weft.dll    One driver, even a deleted one)";

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return one == other || equivalent(one, other, ignored);
}

/// Returns the drivers that --driver names. By default, returns the tool's own driver, followed by the paths
/// where a release keeps the drivers for the other kinds of program that this processor runs.
std::vector<fs::path> chosen_drivers(const Names& named) {
  std::vector<fs::path> drivers;
  std::ranges::transform(named, std::back_inserter(drivers), from_utf8);
  if (named.empty()) {
    drivers = {own_driver()};
    for (const auto& [folder, isa] : {std::pair("win64", Isa::x86_64), {"win32", Isa::x86}})
      if (isa != host_isa)
        drivers.push_back(own_driver().parent_path() / "../.." / folder / "bin" / WEFT_DRIVER_FILE);
  }
  for (fs::path& driver : drivers) driver = absolute(driver).lexically_normal();
  return drivers;
}

unsigned bitness_of(const fs::path& dll) {
  if (!exists(dll)) throw Failure(Exit::bad_input, to_utf8(dll) + ": cannot be read");
  if (const unsigned bits = library_bits(dll)) return bits;
  throw Failure(Exit::bad_input, to_utf8(dll) + ": is not a DLL");
}

/// Returns the name to register. ICD loaders read the registry and open drivers in the ANSI code page.
std::string name_for_loaders(const fs::path& dll) {
  if (const std::optional<fs::path> path = path_in_code_page(dll)) return to_utf8(*path);
  throw Failure(Exit::bad_input, to_utf8(dll) +
                                     ": ICD loaders cannot open a path with characters outside the system's "
                                     "code page; move Weft to a folder with an ASCII name");
}

void install(const Names& named) {
  std::vector<fs::path> drivers = chosen_drivers(named);
  if (named.empty())
    drivers.erase(std::remove_if(drivers.begin() + 1, drivers.end(), [](auto& dll) { return !exists(dll); }),
                  drivers.end());
  // Every driver is checked before any is registered.
  std::vector<std::pair<unsigned, std::string>> entries;
  for (const fs::path& driver : drivers) {
    const unsigned bits = bitness_of(driver);
    entries.emplace_back(bits, name_for_loaders(driver));
  }
  for (const auto& [bits, name] : entries) {
    // Reuse an existing entry for the same file: a second spelling would list the platform twice.
    const Names present = opencl_vendors_key(bits).value_names();
    const auto same = std::ranges::find_if(
        present, [&](const std::string& old) { return is_same_file(from_utf8(old), from_utf8(name)); });
    opencl_vendors_key(bits).set_number(same != present.end() ? *same : name, 0);
    std::cout << "Registered " << name << " for " << bits << "-bit programs\n";
  }
}

void uninstall(const Names& named) {
  const std::vector<fs::path> drivers = chosen_drivers(named);
  bool found = false;
  for (const unsigned bits : {64, 32}) {
    for (const std::string& name : opencl_vendors_key(bits).value_names()) {
      if (std::ranges::none_of(drivers,
                               [&](const fs::path& driver) { return is_same_file(driver, from_utf8(name)); }))
        continue;
      opencl_vendors_key(bits).remove_value(name);
      std::cout << "Unregistered " << name << " for " << bits << "-bit programs\n";
      found = true;
    }
  }
  if (!found) std::cout << to_utf8(drivers.front()) << " was not registered\n";
}

Action define(CLI::App& command, void (*run)(const Names&)) {
  const auto named = std::make_shared<Names>();
  command.add_option("--driver", *named, "Use this DLL instead of the tool's own drivers. May repeat")
      ->type_name("FILE");
  return [named, run] {
    try {
      run(*named);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::permission_denied) throw;
      throw Failure(Exit::bad_input, "only an administrator may change HKLM\\" + opencl_vendors_key(64).path);
    }
    return Exit::success;
  };
}

}  // namespace

Action define_install(CLI::App& command) {
  command.footer(install_footer);
  return define(command, install);
}

Action define_uninstall(CLI::App& command) {
  command.footer(uninstall_footer);
  return define(command, uninstall);
}

}  // namespace weft::tool
