#include "conformance/progress.h"

#include <iostream>

#include "support/process/console.h"

namespace weft::tool {

Progress::Progress(size_t total) : total_(total), columns_(terminal_width()) {}

Progress::~Progress() { erase_bar(); }

void Progress::start(const TestId& id) {
  running_.push_back(id);
  draw_bar();
}

void Progress::finish(const TestResult& result) {
  std::erase(running_, result.id);
  totals_.add(result);
  if (!columns_ || is_failure(result.outcome)) {
    erase_bar();
    std::cerr << position() + " " + name_of(result.outcome) + " " + printable(label_of(result.id)) + " (" +
                     duration_text(result.seconds) + ")" + (result.reason.empty() ? "" : ": ") +
                     result.reason + "\n";
  }
  draw_bar();
}

std::string Progress::position() const {
  return std::to_string(totals_.tests()) + "/" + std::to_string(total_);
}

void Progress::draw_bar() const {
  if (!columns_) return;
  constexpr size_t length = 24;
  const size_t filled = length * totals_.tests() / total_;
  std::string line = "[" + std::string(filled, '#') + std::string(length - filled, '-') + "] " + position() +
                     ", " + std::to_string(totals_.failures()) + " failed";
  // Show the test that has been running longest.
  if (!running_.empty()) line += "  " + printable(label_of(running_.front()));
  // Keep the line narrower than the terminal: a wrapped line cannot be redrawn.
  line.resize(*columns_ - 1, ' ');
  std::cerr << "\r" + line;
}

void Progress::erase_bar() const {
  if (columns_) std::cerr << "\r" + std::string(*columns_ - 1, ' ') + "\r";
}

}  // namespace weft::tool
