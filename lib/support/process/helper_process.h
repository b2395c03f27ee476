#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "support/bytes.h"

namespace weft {

/// A server process that reads requests from stdin, writes replies to stdout, and exits when stdin closes.
/// It is invisible to the application: it is not a child, raises no signal and inherits no file descriptor.
/// On Windows it has no console, inherits no handle and never outlives the application.
class HelperProcess {
 public:
  /// The helper has exited, or was killed at the deadline. `what()` is the text that it wrote to stderr.
  struct Terminated : std::runtime_error {
    Terminated(const std::string& error_output, bool timed_out)
        : runtime_error(error_output), timed_out(timed_out) {}
    bool timed_out;
  };
  using Deadline = std::chrono::steady_clock::time_point;

  /// Throws std::system_error if the program cannot be started.
  HelperProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments);
  ~HelperProcess();

  // Both transfer all the bytes, or throw Terminated.
  void send(ByteView bytes, Deadline deadline);
  Bytes receive(uint64_t size, Deadline deadline);

 private:
  /// Output to stderr is discarded once this much has been collected.
  static constexpr size_t max_error_bytes = 16 << 10;

  // Each operating system implements these two. They transfer at least one byte, and return the count.
  size_t send_some(ByteView bytes, Deadline deadline);
  size_t receive_some(std::span<uint8_t> buffer, Deadline deadline);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
