#pragma once

#include <atomic>
#include <optional>
#include <vector>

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

}  // namespace weft
