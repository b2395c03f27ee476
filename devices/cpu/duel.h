#pragma once

#include "cpu/workers.h"
#include "runtime/programs/contest.h"

namespace weft {

/// Runs one box of a launch with the contenders of a Contest. The champion runs it all unless there is a
/// challenger. Then pairs of adjacent chunks, spread over the whole box, are timed: one chunk with each
/// contender.
class Duel {
 public:
  /// `group_nanoseconds` estimates the time of one work-group.
  Duel(const Contest::Pair& pair, const LaunchRecord& record, std::optional<double> group_nanoseconds);

  /// Runs some of the work-groups. Several threads may call it at once.
  void run(IndexRange groups, void* local_memory, void* scratch);
  /// Returns the champion's or the challenger's score, once all groups have run.
  const Score& score(bool of_challenger) const { return scores_[of_challenger ? 1 : 0]; }

 private:
  const LaunchRecord& record_;
  std::array<KernelEntry, 2> entries_{};
  uint32_t launch_;
  size_t chunk_groups_ = 1;
  size_t period_ = 1;                  ///< One pair of chunks in this many is timed.
  std::atomic<bool> is_lost_ = false;  ///< The challenger is so slow that it gets no more chunks.
  std::mutex mutex_;                   ///< Guards `scores_`.
  std::array<Score, 2> scores_;
};

}  // namespace weft
