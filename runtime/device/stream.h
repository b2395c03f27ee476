#pragma once

#include <cstdint>
#include <memory>

namespace weft {

/// A sequence of commands that a device executes in order, asynchronously to the host. A CUDA stream is one.
class Stream {
 public:
  /// A point in a stream, such as a CUDA event.
  class Marker {
   public:
    virtual ~Marker() = default;
    /// True if the device has finished all the commands before the marker. Throws if the device has failed.
    virtual bool is_reached() = 0;
    /// Blocks until the marker is reached. Throws if the device has failed.
    virtual void wait() = 0;

    // These two are only for timed markers that have been reached.
    /// When the device reached the marker, on the clock of now().
    virtual uint64_t time() = 0;
    /// The nanoseconds since an earlier marker. This is more exact than the difference of their times.
    virtual uint64_t time_since(Marker& earlier) = 0;
  };

  virtual ~Stream() = default;
  /// A marker after all the commands issued so far.
  virtual std::unique_ptr<Marker> record_marker(bool timed) = 0;
  /// Holds later commands back until the device reaches a marker of another of its streams. Does not block.
  virtual void follow(const std::shared_ptr<Marker>& marker) = 0;
  /// Blocks until all the commands issued so far have finished. It is cheaper than waiting for a new marker.
  virtual void drain() = 0;

  // A stream may gather commands into batches. It then starts them at the latest when something waits for
  // them, polls a marker, or calls `flush`.
  /// Follows the last part of each command. The stream may start its batch now.
  virtual void end_command() noexcept {}
  virtual void flush() {}
};

}  // namespace weft
