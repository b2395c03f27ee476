#pragma once

#include <fstream>
#include <map>

#include "conformance/test.h"

namespace weft::tool {

/// Saves the results of an unfinished run as they arrive, so that it can be resumed. The file's first line
/// holds the run's conditions, and each further line one result.
class Journal {
 public:
  /// Loads the results in the file, unless `restart` is set or they come from different conditions or a
  /// different build of the driver.
  Journal(std::filesystem::path path, const Conditions& conditions, bool restart);

  const TestResult* find(const TestId& id) const;
  void add(const TestResult& result);
  /// Removes the file, so that the next run starts afresh.
  void discard();

 private:
  void load_results(const std::string& heading);

  std::filesystem::path path_;
  std::map<TestId, TestResult> results_;
  std::ofstream file_;
};

}  // namespace weft::tool
