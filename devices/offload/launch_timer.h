#pragma once

#include "runtime/programs/variants.h"

namespace weft {

/// Times one in every few hundred launches of a variant, so that the runtime can tell when the variant is
/// hot. Nothing waits for the result: a later launch collects it.
class LaunchTimer {
 public:
  /// Calls `dispatch`, which puts a launch of `items` work-items into the stream.
  template <class Dispatch>
  void run(Stream& stream, Variant& variant, double items, const Dispatch& dispatch) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || ++launches_ % (end_ ? collect_every : sample_every) != 0) return dispatch();
    if (!end_) {
      start_ = stream.record_marker(/*timed=*/true);
      dispatch();
      end_ = stream.record_marker(/*timed=*/true);
      items_ = items;
      return;
    }
    if (end_->is_reached()) variant.record(items_, std::exchange(end_, {})->time_since(*start_));
    dispatch();
  }

 private:
  static constexpr uint32_t sample_every = 256;
  static constexpr uint32_t collect_every = 4;

  std::mutex mutex_;  ///< Guards the members below. No thread ever waits for it.
  /// The second launch is the first to be timed, since the first may include loading the code.
  uint32_t launches_ = sample_every - 2;
  std::unique_ptr<Stream::Marker> start_;
  std::unique_ptr<Stream::Marker> end_;
  double items_ = 0;
};

}  // namespace weft
