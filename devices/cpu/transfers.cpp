#include "cpu/transfers.h"

#include <cstring>

namespace weft {
namespace {

constexpr uint64_t row_overhead_bytes = 64;  ///< The overhead of each row, as a number of bytes copied.
constexpr size_t least_piece_bytes = 512 << 10;
constexpr size_t fill_block_bytes = 4096;

Placement placement_for(const Size3& size) {
  const uint64_t later_rows = std::max<size_t>(size[1] * size[2], 1) - 1;
  return product(size) + later_rows * row_overhead_bytes <= quick_copy_bytes ? Placement::in_enqueue
                                                                             : Placement::any_thread;
}

uint8_t* address_of(const Location& place, const Size3& position) {
  return place.host_address() + position[0] + position[1] * place.row_pitch + position[2] * place.slice_pitch;
}

/// Splits a region among the workers, and calls `work(position, bytes)` for each run of bytes. A run lies
/// within one row, and is a multiple of `unit` bytes long.
template <class Work>
void for_runs(const Size3& size, size_t unit, Workers& workers, const Work& work) {
  if (product(size) == 0) return;
  workers.for_pieces(product(size) / unit, least_piece_bytes / unit, [&](IndexRange piece) {
    for (size_t at = piece.first * unit; at < piece.end * unit;) {
      const size_t row = at / size[0];
      const size_t bytes = std::min(piece.end * unit, (row + 1) * size[0]) - at;
      work(Size3{at % size[0], row % size[1], row / size[1]}, bytes);
      at += bytes;
    }
  });
}

void run_copy(const Copy& copy, Workers& workers) {
  for_runs(copy.size, 1, workers, [&](const Size3& position, size_t bytes) {
    const uint8_t* from = address_of(copy.from, position);
    uint8_t* to = address_of(copy.to, position);
    // The addresses are equal when a CL_MEM_USE_HOST_PTR buffer is read into its own host pointer.
    if (from != to) std::memmove(to, from, bytes);
    note_copied(to, from, bytes);
  });
}

void run_fill(const Fill& fill, Workers& workers) {
  std::array<uint8_t, fill_block_bytes> block;
  const size_t block_bytes = std::min(fill.size[0], block.size() - block.size() % fill.pattern.size());
  for (size_t at = 0; at < block_bytes; at += fill.pattern.size())
    std::memcpy(&block[at], fill.pattern.data(), fill.pattern.size());
  for_runs(fill.size, fill.pattern.size(), workers, [&](const Size3& position, size_t bytes) {
    uint8_t* to = address_of(fill.to, position);
    for (size_t at = 0; at < bytes; at += block_bytes)
      std::memcpy(to + at, block.data(), std::min(block_bytes, bytes - at));
    note_written(to, bytes);
  });
}

}  // namespace

Task prepare_copy(Copy copy, Workers& workers) {
  const Placement placement = placement_for(copy.size);
  return {[copy = std::move(copy), &workers] { run_copy(copy, workers); }, placement};
}

Task prepare_fill(Fill fill, Workers& workers) {
  const Placement placement = placement_for(fill.size);
  return {[fill = std::move(fill), &workers] { run_fill(fill, workers); }, placement};
}

}  // namespace weft
