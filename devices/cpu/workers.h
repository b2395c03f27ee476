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

/// Hands out the pieces of a range. Each worker starts on a share of its own, which is the same in every
/// launch and so may still be in its cache, and then helps with the others' shares.
class Pieces {
 public:
  Pieces(IndexRange range, size_t workers, size_t least_piece);

  /// Empty when all are taken.
  std::optional<IndexRange> next(size_t worker);

 private:
  struct alignas(128) Share {
    std::atomic<size_t> next;
    size_t end;
  };

  std::vector<Share> shares_;
  size_t least_piece_;
};

/// A device's threads: the caller, and oneTBB's workers in an arena. None starts before the first use.
class Workers {
 public:
  /// The threads of a sub-device are `bound` to its units while they work for it.
  Workers(std::span<const ComputeUnit> units, bool bound);
  ~Workers();

  size_t count() const { return units_.size(); }

  /// Calls `work` for each worker's number below `workers`, side by side where threads are free. It may
  /// throw.
  void run(size_t workers, const std::function<void(size_t worker)>& work);
  /// Calls `work` for pieces that together make up [0, count).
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
