#pragma once

#include <optional>

#include "conformance/report.h"

namespace weft::tool {

/// Shows a run on standard error. A terminal gets a bar and a line per failure; a file gets a line per test.
class Progress {
 public:
  explicit Progress(size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// For a result from before an interruption.
  void count(const TestResult& result) { totals_.add(result); }
  void start(const TestId& id);
  void finish(const TestResult& result);

 private:
  std::string position() const;
  void draw_bar() const;
  void erase_bar() const;

  size_t total_;
  Totals totals_;
  std::vector<TestId> running_;
  std::optional<unsigned> columns_;
};

}  // namespace weft::tool
