// `weft conformance`: runs a build of the Khronos conformance suite, and reports on it.
#include <iostream>
#include <regex>
#include <span>

#include "commands/commands.h"
#include "conformance/journal.h"
#include "conformance/plan.h"
#include "conformance/progress.h"
#include "conformance/runner.h"
#include "conformance/submission.h"
#include "icd/driver.h"
#include "support/files.h"
#include "support/folder_lock.h"
#include "support/process/console.h"
#include "text.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

constexpr const char* conformance_footer = R"(Examples:
  weft conformance cts/build                          Every suite, in quick mode
  weft conformance cts/build api images --jobs 8      Some suites, eight tests at a time
  weft conformance cts/build basic --test 'vload*'    Some tests
  weft conformance cts/build --mode full -o full      The full run that Khronos requires; takes days
  weft conformance cts/build --mode full --share 3/8  The third of eight machines' shares of that
  weft conformance cts/build --compare old.json       What changed since that report

After Ctrl-C, the same command resumes the run.
Exit codes: 0 no test failed, 1 some failed, 2 bad input, 3 no driver or device, 130 interrupted)";

constexpr double quick_time_limit = 60 * 60;
constexpr double full_time_limit = 48 * 60 * 60;

struct ConformanceOptions {
  Selection selection;
  std::string cts_folder;
  std::string mode = "quick";
  std::string share = "1/1";
  std::string output = "weft-conformance";
  std::string baseline;
  std::string driver;
  unsigned device = 0;
  unsigned jobs = 1;
  double time_limit = 0;
  uint64_t memory_limit = uint64_t{8} << 30;
  bool restart = false;
  bool list = false;
  bool json = false;
};

Share share_of(const std::string& text) {
  std::smatch numbers;
  if (std::regex_match(text, numbers, std::regex("([1-9][0-9]{0,8})/([1-9][0-9]{0,8})"))) {
    const Share share{std::stoul(numbers[1]), std::stoul(numbers[2])};
    if (share.number <= share.parts) return share;
  }
  throw Failure(Exit::bad_input, "--share " + text + ": expected K/N, with K from 1 to N");
}

Conditions conditions_of(const ConformanceOptions& options, const Driver& driver) {
  if (options.device >= driver.devices().size())
    throw Failure(Exit::no_driver, "--device: there is no device " + std::to_string(options.device));
  if (!fs::is_directory(from_utf8(options.cts_folder)))
    throw Failure(Exit::bad_input, options.cts_folder + ": not a folder");
  cl_device_id device = driver.devices()[options.device];
  const auto has_same_type = [&](cl_device_id other) {
    return driver.device_type(other) == driver.device_type(device);
  };
  const auto earlier_devices = std::span(driver.devices()).first(options.device);
  const Mode mode = options.mode == "full" ? Mode::full : Mode::quick;
  const double default_time_limit = mode == Mode::full ? full_time_limit : quick_time_limit;
  return {.cts_folder = fs::canonical(from_utf8(options.cts_folder)),
          .mode = mode,
          .share = share_of(options.share),
          .time_limit = options.time_limit > 0 ? options.time_limit : default_time_limit,
          .memory_limit = options.memory_limit,
          .driver = driver.library(),
          .driver_version = driver.device_text(device, CL_DRIVER_VERSION),
          .device_index = options.device,
          .device_name = driver.device_text(device, CL_DEVICE_NAME),
          .device_type = driver.device_type(device),
          .index_in_type = static_cast<unsigned>(std::ranges::count_if(earlier_devices, has_same_type))};
}

/// Returns the report to compare with: the one that --compare names, or else the previous one in the output
/// folder.
std::optional<Baseline> baseline_of(const ConformanceOptions& options) {
  if (!options.baseline.empty()) return read_baseline(from_utf8(options.baseline));
  const fs::path last = from_utf8(options.output) / "report.json";
  return fs::exists(last) ? std::optional(read_baseline(last)) : std::nullopt;
}

/// Runs the tests that have no result in the journal, and returns all results. Returns nothing if
/// interrupted.
std::optional<std::vector<TestResult>> run_remaining(const std::vector<Test>& tests, const Runner& runner,
                                                     Journal& journal, unsigned jobs) {
  std::vector<Test> remaining;
  Progress progress(tests.size());
  for (const Test& test : tests) {
    if (const TestResult* earlier = journal.find(test.id)) {
      progress.count(*earlier);
    } else {
      remaining.push_back(test);
    }
  }
  if (remaining.size() < tests.size())
    std::cerr << "Resuming: " << tests.size() - remaining.size() << " of " << tests.size() << " are done\n";

  runner.run_all(
      remaining, jobs, [&](const Test& test) { progress.start(test.id); },
      [&](const TestResult& result) {
        journal.add(result);
        progress.finish(result);
      });

  std::vector<TestResult> results;
  for (const Test& test : tests) {
    const TestResult* result = journal.find(test.id);
    if (result == nullptr) return std::nullopt;
    results.push_back(*result);
  }
  return results;
}

Exit run(const ConformanceOptions& options) {
  const Driver driver(from_utf8(options.driver));
  const Conditions conditions = conditions_of(options, driver);
  catch_interrupts();
  const std::vector<Test> tests = plan_tests(conditions, options.selection);
  if (options.list) {
    for (const Test& test : tests) std::cout << label_of(test.id) << '\n';
    return Exit::success;
  }

  const std::optional<Baseline> baseline = baseline_of(options);
  const fs::path output = from_utf8(options.output);
  make_folder(output);
  const FolderLock lock(output);
  if (lock.is_taken_by_another())
    throw Failure(Exit::bad_input,
                  to_utf8(output) + ": another run is using this folder; choose another --output");
  const Runner runner(conditions, output);
  Journal journal(output / "unfinished.jsonl", conditions, options.restart);
  const auto results = run_remaining(tests, runner, journal, options.jobs);
  if (!results) throw Failure(Exit::interrupted, "interrupted; run the same command again to resume");

  const Report report = make_report(conditions, *results, baseline);
  write_reports(report, output);
  if (conditions.mode == Mode::full)
    write_submission(report, driver, options.selection.is_whole_suite(), output);
  journal.discard();
  std::cout << (options.json ? json_report(report) : summary_of(report, output));
  return report.totals.failures() == 0 ? Exit::success : Exit::failed;
}

}  // namespace

Action define_conformance(CLI::App& command) {
  const auto options = std::make_shared<ConformanceOptions>();
  Selection& selection = options->selection;
  const auto repeatable = [&](const char* name, std::vector<std::string>& values, const char* help) {
    return command.add_option(name, values, help)->allow_extra_args(false);
  };
  command.footer(conformance_footer);
  command.add_option("CTS_BUILD_DIR", options->cts_folder, "Where OpenCL-CTS was built")
      ->type_name("")
      ->required();
  command.add_option("SUITE", selection.suites, "Such as api, images or images/clCopyImage (default: all)")
      ->type_name("");
  repeatable("-t,--test", selection.included, "Only tests whose NAME or SUITE/NAME matches; may repeat")
      ->type_name("PATTERN");
  repeatable("-x,--exclude", selection.excluded, "Leave out tests that match; may repeat")
      ->type_name("PATTERN");
  repeatable("--arg", selection.arguments, "Pass this to each test program; may repeat")->type_name("WORD");
  command.add_flag("--list", options->list, "Print the tests instead of running them");
  command.add_option("--mode", options->mode, "quick (the default) or full")
      ->check(CLI::IsMember({"quick", "full"}).description(""))
      ->type_name("MODE");
  command.add_option("--share", options->share, "Run only the Kth of every N selected tests")
      ->type_name("K/N");
  command.add_option("-j,--jobs", options->jobs, "Tests to run at a time (default: 1)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  command
      .add_option("--time-limit", options->time_limit,
                  "Time limit for each test (default: an hour; full: two days)")
      ->check(CLI::Range(0.001, 1e9).description(""))
      ->type_name("SECONDS");
  command
      .add_option("--memory-limit", options->memory_limit,
                  "Memory limit for each test, such as 512M (default: 8G)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::Range(uint64_t{1} << 20, uint64_t{1} << 50).description(""))
      ->type_name("SIZE");
  command.add_option("--device", options->device, "The device's number in `weft info` (default: 0)")
      ->type_name("N");
  command.add_option("--driver", options->driver, driver_option_help)->type_name("FILE");
  command
      .add_option("-o,--output", options->output,
                  "The folder for reports and logs (default: weft-conformance)")
      ->type_name("FOLDER");
  command.add_option("--compare", options->baseline, "An earlier report.json (default: the output folder's)")
      ->type_name("FILE");
  command.add_flag("--restart", options->restart, "Discard the results of an interrupted run");
  command.add_flag("--json", options->json, "Print the JSON report instead of a summary");
  return [options] { return run(*options); };
}

}  // namespace weft::tool
