#pragma once

#include <atomic>
#include <cstdint>

namespace weft {

/// Marks a call into a GPU's driver, which must not be in progress while exit() destroys the driver's static
/// objects. exit() waits for the guards that exist, and later ones do not allow their call.
class ExitGuard {
 public:
  ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ~ExitGuard();

  bool allows_call() const { return allows_call_; }

 private:
  bool allows_call_;
};

/// Registers the exit handlers that wait for the guards. Handlers run in reverse order, so one must follow
/// whatever makes a driver construct its static objects. Each place that may do so has a static object of
/// this class.
class ExitHandlers {
 public:
  /// Does nothing after some dozens of calls, since a handler is never freed.
  void add();

 private:
  std::atomic<uint32_t> count_ = 0;
};

}  // namespace weft
