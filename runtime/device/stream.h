#pragma once

#include <cstdint>
#include <memory>

namespace weft {

/// A device's own line of work, which it does in order while the host goes on.
class Stream {
 public:
  /// A place in the line.
  class Mark {
   public:
    virtual ~Mark() = default;
    /// Whether the device has come this far. Throws if it has failed.
    virtual bool is_passed() = 0;
    /// Returns when it has, and throws likewise. It spins for a while before it sleeps.
    virtual void wait() = 0;
    /// When the device came by, on the clock of now(). Only for a timed mark that it has passed.
    virtual uint64_t time() = 0;
    /// The nanoseconds since an earlier such mark, which are more exact than the difference of their times.
    virtual uint64_t time_since(Mark& earlier) = 0;
  };

  virtual ~Stream() = default;
  virtual std::unique_ptr<Mark> mark(bool timed) = 0;
  /// Like waiting for a new mark, and cheaper.
  virtual void drain() = 0;
};

}  // namespace weft
