#pragma once

namespace weft {

/// Marks a call into a GPU's driver, which must not be in progress while exit() destroys the driver's static
/// objects. exit() waits for the guards that exist, and later ones do not allow their call.
class ExitGuard {
 public:
  ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ~ExitGuard();

  bool allows_call() const { return allows_call_; }

  /// Handlers run in reverse order, so this must follow whatever makes a driver construct its static objects.
  static void register_handler();

 private:
  bool allows_call_;
};

}  // namespace weft
