// For a program that runs as a HelperProcess: its channel to the parent, its heap and its crash reports.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "support/bytes.h"

namespace weft {

/// Reserves stdin and stdout for messages. Anything printed to stdout afterwards goes to stderr.
class ParentChannel {
 public:
  ParentChannel();
  ~ParentChannel();

  /// Reads `size` bytes. Returns nothing if the parent closes the channel or sends nothing for `timeout`.
  std::optional<Bytes> receive(size_t size, std::chrono::milliseconds timeout);
  /// Returns false if the parent has closed the channel.
  bool send(ByteView bytes);
  /// True if the parent has closed the channel. Thread-safe, and never blocks.
  bool has_gone() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Tunes the heap for a short-lived program with one busy thread. A failed allocation then ends the process
/// with a message, and Linux's OOM killer chooses this process before its parent.
void set_up_helper_memory();

/// Writes `message` to stderr, and exits immediately without running destructors.
[[noreturn]] void give_up(std::string_view message);

/// Installs handlers that write the cause of a crash to stderr before the process dies. On the calling thread
/// they also survive a stack overflow. Windows shows no dialogue.
void report_crashes();

}  // namespace weft
