#include "conformance/runner.h"

#include <algorithm>
#include <future>
#include <mutex>

#include "conformance/verdict.h"
#include "failure.h"
#include "icd/loaders.h"
#include "support/files.h"
#include "support/process/child_process.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

constexpr ChildLimits listing_limits = {std::chrono::seconds(60), uint64_t{1} << 30};

/// The device reports the memory limit divided by this, because some tests fill all device memory and keep
/// copies on the host.
constexpr uint64_t device_memory_divisor = 4;

/// Returns a test's log path, such as "logs/images/clCopyImage/2D.small_images.log". Percent-encoding keeps
/// it unique and inside its folder.
fs::path log_of(const TestId& id) {
  const auto escaped = [](const std::string& word) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string text;
    for (const unsigned char character : word) {
      const bool is_plain = std::isalnum(character) || character == '_' || character == '-';
      text += is_plain ? std::string(1, character)
                       : std::string{'%', digits[character / 16], digits[character % 16]};
    }
    return text;
  };
  std::string name = id.name.empty() ? "all" : escaped(id.name);
  for (const std::string& argument : id.arguments) name += "." + escaped(argument);
  return fs::path("logs") / from_utf8(id.suite) / (name + ".log");
}

/// test_conversions has a single test. Given that test's name, it treats the name as an unknown conversion,
/// and passes without running anything.
bool accepts_test_names(const fs::path& program) { return program.stem() != "test_conversions"; }

/// In some versions of the suite, test_non_uniform_work_group drops its first argument and then runs all its
/// tests. So it is first given the test's name twice. Other versions reject that without writing results, and
/// are run again with the name once.
ChildResult run_program(const ProcessCommand& command, const ChildLimits& limits, const fs::path& results) {
  if (command.program.stem() == "test_non_uniform_work_group" && !command.arguments.empty()) {
    ProcessCommand doubled = command;
    doubled.arguments.push_back(command.arguments.back());
    ChildResult child = run_child(doubled, limits);
    if (child.end != ChildEnd::exited || fs::exists(results)) return child;
  }
  return run_child(command, limits);
}

}  // namespace

std::vector<std::string> list_tests(const fs::path& program) {
  const TemporaryFolder folder;
  const fs::path listing = folder.path() / "listing";
  const ChildResult child = run_child({.program = program,
                                       .arguments = {"--list"},
                                       .working_folder = program.parent_path(),
                                       .output = listing},
                                      listing_limits);
  if (child.end == ChildEnd::interrupted) throw Failure(Exit::interrupted, "interrupted");
  if (child.end != ChildEnd::exited || child.exit_code != 0) return {};

  // Each test name is alone on a line, after a tab.
  const std::string text = "\n" + read_text(listing);
  std::vector<std::string> names;
  for (size_t start = 0; (start = text.find("\n\t", start)) != text.npos;) {
    start += 2;
    const auto words = split(std::string_view(text).substr(start, text.find('\n', start) - start), ' ');
    if (words.size() == 1) names.push_back(words[0]);
  }
  return names;
}

Runner::Runner(Conditions conditions, const fs::path& output)
    : conditions_(std::move(conditions)), output_(fs::absolute(output)) {
  select_driver_for_children(conditions_.driver, vendors_.path());
}

std::optional<TestResult> Runner::run(const Test& test) const {
  const fs::path log = log_of(test.id);
  make_folder((output_ / log).parent_path());
  const TemporaryFolder scratch;
  const fs::path results = scratch.path() / "results.json";

  const uint64_t device_megabytes = (conditions_.memory_limit >> 20) / device_memory_divisor;
  ProcessCommand command{
      .program = test.program,
      .arguments = test.id.arguments,
      .environment = {{"CL_PLATFORM_INDEX", "0"},
                      {"CL_DEVICE_TYPE", "CL_DEVICE_TYPE_" + conditions_.device_type},
                      {"CL_DEVICE_INDEX", std::to_string(conditions_.index_in_type)},
                      {"CL_WIMPY_MODE", conditions_.mode == Mode::quick ? std::optional("1") : std::nullopt},
                      {"CL_CONFORMANCE_RESULTS_FILENAME", to_utf8(results)},
                      {"WEFT_MEMORY_MB", std::to_string(device_megabytes)}},
      .working_folder = test.program.parent_path(),
      .output = output_ / log};
  if (!test.id.name.empty() && accepts_test_names(test.program)) command.arguments.push_back(test.id.name);
  const ChildLimits limits{std::chrono::duration<double>(conditions_.time_limit), conditions_.memory_limit};
  const ChildResult child = run_program(command, limits, results);
  if (child.end == ChildEnd::interrupted) return std::nullopt;

  const Verdict verdict = judge(child, limits, results, command.output);
  return TestResult{.id = test.id,
                    .outcome = verdict.outcome,
                    .reason = verdict.reason,
                    .seconds = child.time.count(),
                    .peak_memory_bytes = child.peak_resident_bytes,
                    .log = log.generic_string()};
}

void Runner::run_all(const std::vector<Test>& tests, unsigned jobs,
                     const std::function<void(const Test&)>& started,
                     const std::function<void(const TestResult&)>& finished) const {
  std::mutex mutex;  // Guards `next`, and serialises the callbacks.
  size_t next = 0;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (next < tests.size()) {
      const Test& test = tests[next++];
      started(test);
      lock.unlock();
      const std::optional<TestResult> result = run(test);
      lock.lock();
      if (!result) return;
      finished(*result);
    }
  };
  std::vector<std::future<void>> workers(std::min<size_t>(jobs, tests.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace weft::tool
