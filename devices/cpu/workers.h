#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "cpu/topology.h"

namespace weft {

struct IndexRange {
  size_t first;
  size_t end;
};

/// Distributes a range of indices among threads, with work stealing. Each worker starts on its own share,
/// which is the same in every launch and so may still be in its cache, and then takes pieces of the others'
/// shares.
class Pieces {
 public:
  Pieces(IndexRange range, size_t workers, size_t least_piece);

  /// The next piece for a worker. Empty when the whole range has been handed out.
  std::optional<IndexRange> next(size_t worker);

 private:
  struct alignas(128) Share {
    std::atomic<size_t> next;
    size_t end;
  };

  std::vector<Share> shares_;
  size_t least_piece_;
};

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
