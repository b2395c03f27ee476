// `weft doctor`: follows a program's way from the loader to a kernel's result, and explains what is in the
// way.
//
// Whatever loads a driver is done in a child process, since a broken one may crash or hang.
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
constexpr const char* trial_kernel =
    "kernel void square(global int* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";

/// What a loader gives a program. It is the system's, unless `file` is a path.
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
    const bool has_weft = has_loader && loader_gives_weft(loader_file);
    check_registrations(has_loader, has_weft, is_in_environment);
    const bool has_compiler = check_compiler();
    check_cache();
    check_devices(has_compiler);
    return findings_;
  }

 private:
  struct Answer {
    Json document;  ///< Null if the child failed.
    std::string complaint;
    std::vector<std::string> log;
  };

  void note(const char* topic, const std::string& message) {
    findings_.push_back({{"topic", topic}, {"status", "ok"}, {"message", message}});
  }

  void complain(const char* topic, const char* cause, const std::string& message, const std::string& cure,
                const char* status = "problem") {
    findings_.push_back(
        {{"topic", topic}, {"status", status}, {"cause", cause}, {"message", message}, {"cure", cure}});
  }

  /// Runs this tool again, for a JSON document.
  Answer ask(std::vector<std::string> arguments) const {
    const std::filesystem::path output = scratch_.path() / "output";
    const ChildResult result = run_child({.program = own_path(),
                                          .arguments = std::move(arguments),
                                          .environment = {{"WEFT_LOG", "info"}, {"WEFT_CACHE", "0"}},
                                          .working_folder = std::filesystem::current_path(),
                                          .output = output},
                                         {.time = std::chrono::minutes(2), .resident_bytes = UINT64_MAX});
    Answer answer;
    std::string document;
    for (const std::string& line : split(read_text(output), '\n')) {
      if (line.starts_with("weft: "))
        answer.log.push_back(line.substr(line.find(' ') + 1));
      else if (line == "{" || !document.empty())
        document += line;
    }
    if (result.end == ChildEnd::exited && result.exit_code == 0)
      std::istringstream(document) >> answer.document;
    else if (result.end == ChildEnd::exited)
      answer.complaint = answer.log.empty() ? concat("exit code ", result.exit_code) : answer.log.back();
    else
      answer.complaint = result.end == ChildEnd::crashed ? result.crash : "it hangs";
    return answer;
  }

  /// The programs of an environment can bring their own.
  bool check_loader(bool is_in_environment) {
    if (Library::open_system(loader_file)) return true;
    complain("loader", "no_loader", concat("There is no ICD loader: ", loader_file, " cannot be loaded."),
             loader_cure, is_in_environment ? "warning" : "problem");
    return false;
  }

  bool loader_gives_weft(const std::string& loader) {
    const Answer answer = ask({"doctor", platforms_flag, loader});
    if (answer.document.is_null()) {
      complain("loader", "loader_fails", "Listing the platforms fails: " + answer.complaint,
               "One of the registered drivers is broken. Take them away one by one to find it.");
      return false;
    }
    const std::vector<std::string> names = answer.document.at("platforms");
    note("loader", concat(loader, " lists ", names.empty() ? "no platform" : join(names, ", ")));
    return std::ranges::count(names, "Weft") > 0;
  }

  /// Another driver's faults are only warnings. Returns whether the loader can try this one.
  bool check_registration(const Registration& entry, bool is_weft) {
    const std::filesystem::path library = from_utf8(entry.library);
    const std::string says =
        concat(entry.place, " names ", entry.library.empty() ? "a driver" : entry.library);
    const char* status = is_weft ? "problem" : "warning";
    const char* cure =
        is_weft ? "Run `weft install` again." : "Install that driver again, or remove the entry.";
    std::error_code ignored;
    if (library.has_filename() && !library.has_parent_path()) return true;  // The system's search finds it.
    if (!exists(library, ignored)) {
      complain("registration", "stale_path", says + ", which does not exist: the path is stale.", cure,
               status);
      return false;
    }
    const unsigned bits = library_bits(library);
    if (bits == 0 || bits == 8 * sizeof(void*)) return true;
    complain("registration", "wrong_bitness",
             concat(says, ", which is a ", bits, "-bit library: ", 8 * sizeof(void*),
                    "-bit programs cannot load it."),
             cure, status);
    return false;
  }

  /// The other checks are of the driver beside this tool.
  void check_other_installation(const std::filesystem::path& library) {
    std::error_code error;
    if (equivalent(library, own_driver(), error) || error) return;
    complain("registration", "other_installation",
             concat("Programs get ", library.string(), ", which is another Weft than the one checked here."),
             "Run that installation's `weft doctor`, or this one's `weft install`.", "warning");
  }

  void complain_not_loaded(const Registration& entry, const std::string& complaint) {
    complain("registration", "driver_not_loaded",
             concat("The loader does not list ", entry.library, ". ", complaint),
             "Install Weft again, or run programs with `weft exec`.");
  }

  /// Returns whether Weft is registered in the environment, in a folder that the system's loader does not
  /// search.
  bool check_environment(const Environment& environment) {
    const std::vector<Registration> entries = registrations_in(environment.vendors());
    const auto entry = std::ranges::find_if(entries, names_weft);
    if (entry == entries.end()) return false;
    std::error_code ignored;
    for (const Registration& searched : discover_drivers().registrations)
      if (std::filesystem::equivalent(searched.place, entry->place, ignored)) return false;
    if (!check_registration(*entry, true)) return true;
    if (const Answer answer = ask({"info", "--json", "--driver", entry->library});
        answer.document.is_null()) {
      complain_not_loaded(*entry, answer.complaint);
      return true;
    }
    note("registration", entry->place + " names " + entry->library);
    check_other_installation(from_utf8(entry->library));
    if (!exists(environment.loader(), ignored) || !loader_gives_weft(environment.loader().string()))
      complain("registration", "environment_not_searched",
               concat("Neither the system's loader nor one in ", environment.variable, " searches ",
                      environment.vendors().string(), "."),
               concat("Set OCL_ICD_VENDORS=", (environment.vendors() / "").string(),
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
        note("registration", entry.place + " names " + entry.library);
        check_other_installation(from_utf8(entry.library));
      } else {
        complain_not_loaded(entry, ask({"info", "--json", "--driver", entry.library}).complaint);
      }
    }
    if (!is_registered && !has_weft)
      complain("registration", "no_registration", "Weft is not registered in " + found.searched + ".",
               "Run `weft install`, or run programs with `weft exec`.");
  }

  bool check_compiler() {
    const std::filesystem::path compiler = compiler_path();
    const bool is_there = is_program(compiler);
    if (is_there)
      note("compiler", compiler.string());
    else
      complain("compiler", "missing_compiler",
               "The compiler " + compiler.string() + " is missing or cannot be run.",
               settings().compiler.empty() ? "Install Weft again." : "Correct or unset WEFT_COMPILER.");
    return is_there;
  }

  void check_cache() {
    const std::filesystem::path& folder = settings().cache_folder;
    if (!settings().cache) return note("cache", "WEFT_CACHE turns it off");
    const char* cure = "Set WEFT_CACHE_DIR to a folder that only you can write to.";
    if (folder.empty())
      return complain("cache", "no_cache", "There is no home folder, so every run compiles again.", cure,
                      "warning");
    const std::filesystem::path trial = folder / scratch_.path().filename();
    if (make_private_folder(folder) && replace_file(trial, bytes_of("trial")) && remove(trial))
      return note("cache", folder.string());
    complain("cache", "unwritable_cache",
             concat("The cache ", folder.string(),
                    " cannot be written, or is not private. Every run compiles again."),
             cure);
  }

  void explain_missing_gpu(const std::string& line) {
    if (!line.starts_with("no GPU") && !line.starts_with("leaving out GPU")) return;
    if (line.find("too old") != std::string::npos)
      complain("device", "old_gpu_driver", line, "Update NVIDIA's display driver.");
    else if (line.find("not installed") != std::string::npos)
      note("device", line);
    else
      complain("device", "gpu_unusable", line, "See whether nvidia-smi lists the GPU.", "warning");
  }

  void check_devices(bool has_compiler) {
    const Answer listing = ask({"info", "--json"});
    for (const std::string& line : listing.log) explain_missing_gpu(line);
    if (listing.document.is_null())
      return complain("device", "no_device", listing.complaint, "Unset WEFT_CPU, or install Weft again.");
    if (!has_compiler) return;
    const std::filesystem::path source = scratch_.path() / "square.cl";
    write_text(source, trial_kernel);
    for (size_t index = 0; const Json& device : listing.document.at("devices")) {
      const std::string name = device.at("name");
      const Answer answer = ask({"run", "--json", "--device", concat(index++), source.string(), "x=2,3,4"});
      if (!answer.document.is_null() && answer.document.at("results").at("x") == Json{4, 9, 16})
        note("device", name + " ran a kernel");
      else
        complain("device", "kernel_fails",
                 concat("A kernel fails on ", name, ": ",
                        answer.complaint.empty() ? "a wrong result" : answer.complaint),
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
