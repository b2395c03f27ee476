#include "cpu/pieces.h"

#include <algorithm>

namespace weft {

Pieces::Pieces(IndexRange range, size_t workers, size_t least_piece)
    : shares_(workers), least_piece_(std::max<size_t>(least_piece, 1)) {
  for (size_t i = 0; i < workers; ++i) {
    shares_[i].next = range.first;
    range.first += (range.end - range.first) / (workers - i);
    shares_[i].end = range.first;
  }
}

std::optional<IndexRange> Pieces::next(size_t worker) {
  for (size_t i = 0; i < shares_.size(); ++i) {
    Share& share = shares_[(worker + i) % shares_.size()];
    for (size_t first = share.next.load(std::memory_order_relaxed); first < share.end;) {
      // Pieces shrink towards the end, so that the workers finish together even if some items cost more.
      const size_t left = share.end - first;
      const size_t end = first + std::min(left, std::max(least_piece_, left / (4 * shares_.size())));
      if (share.next.compare_exchange_weak(first, end, std::memory_order_relaxed))
        return IndexRange{first, end};
    }
  }
  return std::nullopt;
}

}  // namespace weft
