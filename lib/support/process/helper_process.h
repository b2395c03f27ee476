#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "support/bytes.h"

namespace weft {

/// A program that answers on its standard output what it is asked on its standard input, and ends when that
/// closes. The application cannot tell that it is there: it is not a child, raises no signal and inherits no
/// descriptor. On Windows it has no console, inherits no handle and never outlives the application.
class HelperProcess {
 public:
  /// The helper has ended, or was ended for taking too long. `what` has all that it wrote to standard error.
  struct Gone : std::runtime_error {
    Gone(const std::string& last_words, bool timed_out) : runtime_error(last_words), timed_out(timed_out) {}
    bool timed_out;
  };
  using Deadline = std::chrono::steady_clock::time_point;

  /// Throws std::system_error.
  HelperProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments);
  ~HelperProcess();

  // Both throw Gone.
  void send(ByteView bytes, Deadline deadline);
  Bytes receive(uint64_t size, Deadline deadline);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
