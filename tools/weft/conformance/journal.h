#pragma once

#include <fstream>
#include <map>

#include "conformance/test.h"

namespace weft::tool {

/// The results of an unfinished run, on disk as they arrive. The file's first line gives the run's
/// conditions, and each further line one result.
class Journal {
 public:
  /// Takes over the file's results, unless told to `restart` or they come from other conditions or another
  /// build of the driver.
  Journal(std::filesystem::path path, const Conditions& conditions, bool restart);

  const TestResult* find(const TestId& id) const;
  void add(const TestResult& result);
  /// Removes the file, so that the next run starts afresh.
  void discard();

 private:
  void take_over(const std::string& heading);

  std::filesystem::path path_;
  std::map<TestId, TestResult> results_;
  std::ofstream file_;
};

}  // namespace weft::tool
