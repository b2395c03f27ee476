#pragma once

#include <algorithm>
#include <chrono>

/// Returns the seconds of the fastest call of `work`. It is called at least five times, and for at least a
/// second.
template <class Work>
double best_time(const Work& work) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + std::chrono::seconds(1);
  auto best = Clock::duration::max();
  for (int calls = 0; calls < 5 || Clock::now() < end; ++calls) {
    const Clock::time_point start = Clock::now();
    work();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}
