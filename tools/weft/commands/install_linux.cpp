// `weft install` and `weft uninstall` on Linux, where loaders find drivers through a folder of .icd files.
#include <iostream>

#include "commands/commands.h"
#include "files.h"
#include "icd/driver.h"
#include "icd/loaders.h"
#include "support/environment.h"
#include "support/text.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

constexpr const char* install_footer = R"(Examples:
  weft install                    For the whole system, as root
  weft install --env              For the active conda or virtual environment
  weft install --folder ~/icd     For programs that run with OCL_ICD_VENDORS=~/icd)";

constexpr const char* uninstall_footer = R"(Examples:
  weft uninstall
  weft uninstall --env
  weft uninstall --driver /old/lib/libweft.so    For another driver, even a deleted one)";

constexpr const char* icd_file = "weft.icd";

struct InstallOptions {
  bool environment = false;
  std::optional<std::string> folder;
  std::string driver;
};

Environment innermost_environment() {
  const std::vector<Environment> active = active_environments();
  if (active.empty()) throw Failure(Exit::bad_input, "--env: no conda or virtual environment is active");
  const auto& [variable, prefix] = active.front();
  if (!fs::is_directory(prefix))
    throw Failure(Exit::bad_input, concat(variable, ": ", prefix.string(), " is not a folder"));
  return active.front();
}

fs::path chosen_folder(const InstallOptions& options) {
  if (options.environment) return innermost_environment().vendors();
  if (!options.folder) return fs::path("/") / vendors_in_prefix;
  if (options.folder->empty()) throw Failure(Exit::bad_input, "--folder: the folder name is empty");
  return fs::absolute(*options.folder);
}

/// True if a loader searches the folder by default: it is the system's, or that of the active conda
/// environment.
bool loaders_look_in(const fs::path& folder) {
  const fs::path conda = environment_variable("CONDA_PREFIX").value_or("/");
  return folder == fs::path("/") / vendors_in_prefix || folder == conda / vendors_in_prefix;
}

/// Creates a folder and its parents so that all users can read them, regardless of the umask.
void make_public_folder(const fs::path& folder) {
  std::error_code ignored;
  if (folder.empty() || is_directory(folder, ignored)) return;
  if (!exists(folder.parent_path(), ignored)) make_public_folder(folder.parent_path());
  make_folder(folder);
  using enum fs::perms;
  permissions(folder, group_read | group_exec | others_read | others_exec, fs::perm_options::add);
}

void install(const InstallOptions& options) {
  const fs::path folder = chosen_folder(options);
  const fs::path file = folder / icd_file;
  const fs::path library = Driver(options.driver).library();
  make_public_folder(folder);
  write_text(file, library.string() + "\n");
  permissions(file, fs::perms::group_read | fs::perms::others_read, fs::perm_options::add);
  std::cout << "Registered " << library.string() << " in " << file.string() << '\n';
  if (!loaders_look_in(folder)) std::cout << "Programs find it with OCL_ICD_VENDORS=" << folder / "" << '\n';
}

void uninstall(const InstallOptions& options) {
  const fs::path file = chosen_folder(options) / icd_file;
  if (!exists(file)) {
    std::cout << "Weft was not registered in " << file.parent_path().string() << '\n';
    return;
  }
  const fs::path library = absolute(options.driver.empty() ? own_driver() : fs::path(options.driver));
  const std::string text = read_text(file);
  const std::string registered = text.substr(0, text.find('\n'));
  std::error_code error;
  if (registered != library.lexically_normal() && !fs::equivalent(registered, library, error))
    throw Failure(Exit::bad_input,
                  file.string() + ": registers a different driver; to remove the file anyway, add --driver " +
                      registered);
  if (!remove(file, error))
    throw Failure(Exit::bad_input, file.string() + ": cannot be removed: " + error.message());
  std::cout << "Removed " << file.string() << '\n';
}

Action define(CLI::App& command, void (*run)(const InstallOptions&)) {
  const auto options = std::make_shared<InstallOptions>();
  CLI::Option* environment = command.add_flag(
      "--env", options->environment, "Use the active conda or virtual environment instead of the system");
  command.add_option("--folder", options->folder, "Use this folder instead of /etc/OpenCL/vendors")
      ->type_name("FOLDER")
      ->excludes(environment);
  command.add_option("--driver", options->driver, driver_option_help)->type_name("FILE");
  return [options, run] {
    run(*options);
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
