#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "cpu/pieces.h"
#include "cpu/topology.h"

namespace weft {

/// The threads of a CPU device: the calling thread, and oneTBB's workers in an arena. None is started before
/// the first use.
class Workers {
 public:
  /// With `bound`, as for a sub-device, threads are pinned to these units while they work.
  Workers(std::span<const ComputeUnit> units, bool bound);
  ~Workers();

  size_t count() const { return units_.size(); }

  /// Calls `work` for each index below `workers`, in parallel as far as threads are free. An exception from
  /// `work` is rethrown here.
  void run(size_t workers, const std::function<void(size_t worker)>& work);
  /// Calls `work` in parallel for ranges that together cover [0, count).
  void for_pieces(size_t count, size_t least_piece, const std::function<void(IndexRange)>& work);

 private:
  class Arena;

  Arena& arena_for(size_t threads);

  std::span<const ComputeUnit> units_;
  bool bound_;
  std::mutex arena_mutex_;  ///< Guards `arena_`.
  std::unique_ptr<Arena> arena_;
};

}  // namespace weft
