#pragma once

#include <optional>

#include "conformance/report.h"

namespace weft::tool {

/// Shows progress on stderr: a bar and a line per failure on a terminal, and otherwise a line per test.
class Progress {
 public:
  explicit Progress(size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Counts a result from an earlier, interrupted run without printing it.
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
