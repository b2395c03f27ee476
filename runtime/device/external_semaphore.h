#pragma once

#include "runtime/device/stream.h"

namespace weft {

/// A device's own binary semaphore, which it shares with other APIs through one type of file descriptor.
class ExternalSemaphore {
 public:
  virtual ~ExternalSemaphore() = default;

  /// Takes the state that the descriptor stands for. Closes the descriptor if it succeeds.
  virtual void import(int descriptor) = 0;
  virtual int export_descriptor() = 0;

  // Each submits its command to the device at once.
  virtual void wait(Stream& stream) = 0;
  virtual void signal(Stream& stream) = 0;
};

}  // namespace weft
