// Starts the conformance suite's programs.
#pragma once

#include <functional>
#include <optional>

#include "conformance/test.h"
#include "files.h"

namespace weft::tool {

/// The names that a program gives for `--list`, or none if it fails to.
std::vector<std::string> list_tests(const std::filesystem::path& program);

class Runner {
 public:
  /// Each test's output goes to a file under `output`/logs.
  Runner(Conditions conditions, const std::filesystem::path& output);

  /// Runs `jobs` tests at a time, until all are done or the user interrupts. The callbacks come one at a
  /// time.
  void run_all(const std::vector<Test>& tests, unsigned jobs, const std::function<void(const Test&)>& started,
               const std::function<void(const TestResult&)>& finished) const;

 private:
  /// Returns nothing if it was interrupted.
  std::optional<TestResult> run(const Test& test) const;

  Conditions conditions_;
  std::filesystem::path output_;
  TemporaryFolder vendors_;  ///< Registers only the driver under test.
};

}  // namespace weft::tool
