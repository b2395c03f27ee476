// `weft doctor`: checks each step from the ICD loader to a kernel's result, and explains any that fails.
//
// Drivers are loaded only in child processes, since a broken driver may crash or hang.
#include <iomanip>
#include <iostream>

#include "client/compiler.h"
#include "commands/commands.h"
#include "files.h"
#include "icd/driver.h"
#include "icd/loaders.h"
#include "json.h"
#include "support/files.h"
#include "support/library.h"
#include "support/process/child_process.h"
#include "support/settings.h"
#include "support/text.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr const char* doctor_footer = R"(Examples:
  weft doctor
  weft doctor --json | jq -r '.findings[] | select(.status == "problem") | .cause'

The exit code is 1 if there is a problem.)";

constexpr const char* platforms_flag = "--list-platforms";
constexpr const char* test_kernel =
    "kernel void square(global int* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";

/// Prints the platforms that an ICD loader lists, as JSON. `file` is a library name or a path.
Exit list_platforms(const std::string& file) {
  const Library& loader = Library::open_system(file.c_str()).value().keep_loaded();
  const auto get_ids = reinterpret_cast<decltype(&clGetPlatformIDs)>(loader.symbol("clGetPlatformIDs"));
  const auto get_info = reinterpret_cast<decltype(&clGetPlatformInfo)>(loader.symbol("clGetPlatformInfo"));
  std::array<cl_platform_id, 64> platforms{};
  get_ids(platforms.size(), platforms.data(), nullptr);
  Json names = Json::array();
  for (cl_platform_id platform : platforms) {
    std::array<char, 256> name{};
    if (platform != nullptr &&
        get_info(platform, CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr) == CL_SUCCESS)
      names.push_back(name.data());
  }
  std::cout << json_text({{"platforms", names}});
  return Exit::success;
}

bool names_weft(const Registration& entry) {
  return from_utf8(entry.library).filename() == WEFT_DRIVER_FILE || entry.place.ends_with("weft.icd");
}

class Doctor {
 public:
  Json examine() {
    bool is_in_environment = false;
    for (const Environment& environment : active_environments())
      is_in_environment |= check_environment(environment);
    const bool has_loader = check_loader(is_in_environment);
    const bool has_weft = has_loader && loader_lists_weft(loader_file);
    check_registrations(has_loader, has_weft, is_in_environment);
    const bool has_compiler = check_compiler();
    check_cache();
    check_devices(has_compiler);
    return findings_;
  }

 private:
  struct ChildOutput {
    Json document;  ///< Null if the child failed.
    std::string error;
    std::vector<std::string> log;
  };

  void add_ok(const char* topic, const std::string& message) {
    findings_.push_back({{"topic", topic}, {"status", "ok"}, {"message", message}});
  }

  void add_problem(const char* topic, const char* cause, const std::string& message, const std::string& cure,
                   const char* status = "problem") {
    findings_.push_back(
        {{"topic", topic}, {"status", status}, {"cause", cause}, {"message", message}, {"cure", cure}});
  }

  /// Runs this tool in a child process, and separates its JSON output from its log.
  ChildOutput run_self(std::vector<std::string> arguments) const {
    const std::filesystem::path output = scratch_.path() / "output";
    const ChildResult result = run_child({.program = own_path(),
                                          .arguments = std::move(arguments),
                                          .environment = {{"WEFT_LOG", "info"}, {"WEFT_CACHE", "0"}},
                                          .working_folder = std::filesystem::current_path(),
                                          .output = output},
                                         {.time = std::chrono::minutes(2), .resident_bytes = UINT64_MAX});
    ChildOutput reply;
    std::string document;
    for (const std::string& line : split(read_text(output), '\n')) {
      if (line.starts_with("weft: "))
        reply.log.push_back(line.substr(line.find(' ') + 1));
      else if (line == "{" || !document.empty())
        document += line;
    }
    if (result.end == ChildEnd::exited && result.exit_code == 0)
      std::istringstream(document) >> reply.document;
    else if (result.end == ChildEnd::exited)
      reply.error = reply.log.empty() ? concat("exit code ", result.exit_code) : reply.log.back();
    else
      reply.error = result.end == ChildEnd::crashed ? result.crash : "the process timed out";
    return reply;
  }

  /// Returns true if the system has an ICD loader. Its absence is only a warning if Weft is registered in an
  /// environment, which may have its own.
  bool check_loader(bool is_in_environment) {
    if (Library::open_system(loader_file)) return true;
    add_problem("loader", "no_loader", concat("There is no ICD loader: ", loader_file, " cannot be loaded."),
                loader_advice, is_in_environment ? "warning" : "problem");
    return false;
  }

  bool loader_lists_weft(const std::string& loader) {
    const ChildOutput reply = run_self({"doctor", platforms_flag, loader});
    if (reply.document.is_null()) {
      add_problem("loader", "loader_fails", "Listing the platforms fails: " + reply.error,
                  "One of the registered drivers is broken. Remove them one at a time to find it.");
      return false;
    }
    const std::vector<std::string> names = reply.document.at("platforms");
    add_ok("loader", concat(loader, " lists ", names.empty() ? "no platform" : join(names, ", ")));
    return std::ranges::count(names, "Weft") > 0;
  }

  /// Checks that a registered library exists and has this program's bitness, and returns true if a loader can
  /// try it. For other vendors' drivers, a failure is only a warning.
  bool check_registration(const Registration& entry, bool is_weft) {
    const std::filesystem::path library = from_utf8(entry.library);
    const std::string says =
        concat(entry.place, " names ", entry.library.empty() ? "a driver" : entry.library);
    const char* status = is_weft ? "problem" : "warning";
    const char* cure =
        is_weft ? "Run `weft install` again." : "Install that driver again, or remove the entry.";
    std::error_code ignored;
    if (library.has_filename() && !library.has_parent_path())
      return true;  // The dynamic linker searches for a bare name.
    if (!exists(library, ignored)) {
      add_problem("registration", "stale_path", says + ", which does not exist.", cure, status);
      return false;
    }
    const unsigned bits = library_bits(library);
    if (bits == 0 || bits == 8 * sizeof(void*)) return true;
    add_problem("registration", "wrong_bitness",
                concat(says, ", which is a ", bits, "-bit library: ", 8 * sizeof(void*),
                       "-bit programs cannot load it."),
                cure, status);
    return false;
  }

  /// Warns if the registered Weft is not the driver beside this tool, which the other checks examine.
  void check_other_installation(const std::filesystem::path& library) {
    std::error_code error;
    if (equivalent(library, own_driver(), error) || error) return;
    add_problem("registration", "other_installation",
                concat("Programs load ", to_utf8(library),
                       ", which is another Weft installation than the one checked here."),
                "Run that installation's `weft doctor`, or this one's `weft install`.", "warning");
  }

  void add_driver_not_loaded(const Registration& entry, const std::string& error) {
    add_problem("registration", "driver_not_loaded",
                concat("The loader does not list ", entry.library, ". ", error),
                "Install Weft again, or run programs with `weft exec`.");
  }

  /// Checks Weft's registration in a conda or virtual environment. Returns true if there is one, in a folder
  /// that the system's loader does not search.
  bool check_environment(const Environment& environment) {
    const std::vector<Registration> entries = registrations_in(environment.vendors());
    const auto entry = std::ranges::find_if(entries, names_weft);
    if (entry == entries.end()) return false;
    std::error_code ignored;
    for (const Registration& searched : discover_drivers().registrations)
      if (std::filesystem::equivalent(searched.place, entry->place, ignored)) return false;
    if (!check_registration(*entry, true)) return true;
    if (const ChildOutput reply = run_self({"info", "--json", "--driver", entry->library});
        reply.document.is_null()) {
      add_driver_not_loaded(*entry, reply.error);
      return true;
    }
    add_ok("registration", entry->place + " names " + entry->library);
    check_other_installation(from_utf8(entry->library));
    if (!exists(environment.loader(), ignored) || !loader_lists_weft(to_utf8(environment.loader())))
      add_problem("registration", "environment_not_searched",
                  concat("Neither the system's loader nor one in ", environment.variable, " searches ",
                         to_utf8(environment.vendors()), "."),
                  concat("Set OCL_ICD_VENDORS=", to_utf8((environment.vendors() / "")),
                         ", or run programs with `weft exec`."),
                  "warning");
    return true;
  }

  void check_registrations(bool has_loader, bool has_weft, bool is_in_environment) {
    const Discovery found = discover_drivers();
    bool is_registered = is_in_environment;
    for (const Registration& entry : found.registrations) {
      const bool is_weft = names_weft(entry);
      is_registered |= is_weft;
      if (!check_registration(entry, is_weft) || !is_weft) continue;
      if (has_weft || !has_loader) {
        add_ok("registration", entry.place + " names " + entry.library);
        check_other_installation(from_utf8(entry.library));
      } else {
        add_driver_not_loaded(entry, run_self({"info", "--json", "--driver", entry.library}).error);
      }
    }
    if (!is_registered && !has_weft)
      add_problem("registration", "no_registration", "Weft is not registered in " + found.searched + ".",
                  "Run `weft install`, or run programs with `weft exec`.");
  }

  bool check_compiler() {
    const std::filesystem::path compiler = compiler_path();
    const bool is_there = is_program(compiler);
    if (is_there)
      add_ok("compiler", to_utf8(compiler));
    else
      add_problem("compiler", "missing_compiler",
                  "The compiler " + to_utf8(compiler) + " is missing or cannot be run.",
                  settings().compiler.empty() ? "Install Weft again." : "Correct or unset WEFT_COMPILER.");
    return is_there;
  }

  void check_cache() {
    const std::filesystem::path& folder = settings().cache_folder;
    if (!settings().cache) return add_ok("cache", "WEFT_CACHE turns the cache off");
    const char* cure = "Set WEFT_CACHE_DIR to a folder that only you can write to.";
    if (folder.empty())
      return add_problem("cache", "no_cache", "There is no home folder, so every run compiles again.", cure,
                         "warning");
    const std::filesystem::path trial = folder / scratch_.path().filename();
    if (make_private_folder(folder) && replace_file(trial, bytes_of("trial")) && remove(trial))
      return add_ok("cache", to_utf8(folder));
    add_problem("cache", "unwritable_cache",
                concat("The cache ", to_utf8(folder),
                       " cannot be written, or is not private. Every run compiles again."),
                cure);
  }

  void explain_missing_gpu(const std::string& line) {
    if (line.starts_with("no GPU through Vulkan") || line.starts_with("not listing"))
      return add_ok("device", line);
    if (line.starts_with("leaving out Vulkan's"))
      return add_problem("device", "gpu_unusable", line, "A newer display driver may do.", "warning");
    if (!line.starts_with("no GPU") && !line.starts_with("leaving out")) return;
    if (line.find("too old") != std::string::npos)
      add_problem("device", "old_gpu_driver", line, "Update NVIDIA's display driver.");
    else if (line.find("not installed") != std::string::npos)
      add_ok("device", line);
    else
      add_problem("device", "gpu_unusable", line, "See whether nvidia-smi lists the GPU.", "warning");
  }

  void check_devices(bool has_compiler) {
    const ChildOutput listing = run_self({"info", "--json"});
    for (const std::string& line : listing.log) explain_missing_gpu(line);
    if (listing.document.is_null())
      return add_problem("device", "no_device", listing.error, "Unset WEFT_CPU, or install Weft again.");
    if (!has_compiler) return;
    const std::filesystem::path source = scratch_.path() / "square.cl";
    write_text(source, test_kernel);
    for (size_t index = 0; const Json& device : listing.document.at("devices")) {
      const std::string name = device.at("name");
      const ChildOutput reply =
          run_self({"run", "--json", "--device", concat(index++), to_utf8(source), "x=2,3,4"});
      if (!reply.document.is_null() && reply.document.at("results").at("x") == Json{4, 9, 16})
        add_ok("device", name + " ran a kernel");
      else
        add_problem(
            "device", "kernel_fails",
            concat("A kernel fails on ", name, ": ", reply.error.empty() ? "a wrong result" : reply.error),
            "Install Weft again: the driver and the compiler must come from one build.");
    }
  }

  TemporaryFolder scratch_;
  Json findings_ = Json::array();
};

Exit run_doctor(bool wants_json) {
  const Json findings = Doctor().examine();
  const bool is_healthy =
      std::ranges::none_of(findings, [](const Json& one) { return one.at("status") == "problem"; });
  if (wants_json) {
    std::cout << json_text({{"schema", 1}, {"healthy", is_healthy}, {"findings", findings}});
  } else {
    for (const Json& finding : findings) {
      const auto text = [&](const char* key) { return finding.at(key).get<std::string>(); };
      std::cout << std::left << std::setw(9) << text("status") << std::setw(14) << text("topic")
                << text("message") << '\n';
      if (finding.contains("cure")) std::cout << std::setw(23) << "" << text("cure") << '\n';
    }
  }
  return is_healthy ? Exit::success : Exit::failed;
}

}  // namespace

Action define_doctor(CLI::App& command) {
  command.footer(doctor_footer);
  const CLI::Option* json = command.add_flag("--json")->description("Print JSON");
  const CLI::Option* platforms = command.add_option(platforms_flag)->group("");
  return [=] {
    return *platforms ? list_platforms(platforms->as<std::string>()) : run_doctor(json->count() > 0);
  };
}

}  // namespace weft::tool
