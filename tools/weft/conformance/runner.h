// Starts the conformance suite's programs.
#pragma once

#include <functional>
#include <optional>

#include "conformance/test.h"
#include "files.h"

namespace weft::tool {

/// Returns the test names that a program prints for `--list`, or an empty list if it fails.
std::vector<std::string> list_tests(const std::filesystem::path& program);

class Runner {
 public:
  /// Each test's output goes to a file under `output`/logs.
  Runner(Conditions conditions, const std::filesystem::path& output);

  /// Runs `jobs` tests at a time, until all are done or the user interrupts. The callbacks are never called
  /// concurrently.
  void run_all(const std::vector<Test>& tests, unsigned jobs, const std::function<void(const Test&)>& started,
               const std::function<void(const TestResult&)>& finished) const;

 private:
  /// Runs one test. Returns nothing if the user interrupted it.
  std::optional<TestResult> run(const Test& test) const;

  Conditions conditions_;
  std::filesystem::path output_;
  TemporaryFolder vendors_;  ///< An ICD folder that lists only the driver under test.
};

}  // namespace weft::tool
