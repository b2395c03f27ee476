#include "cuda/transfers.h"

#include <algorithm>
#include <cstring>

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

/// The driver takes this much from any host memory without waiting for the GPU.
constexpr size_t inline_bytes = 64 << 10;
constexpr size_t max_pitch = INT32_MAX;

/// A Place as the GPU sees it.
struct Box {
  cuda::Address start;
  size_t row_pitch;
  size_t slice_pitch;

  Box(const Place& place, GpuMemory& memory)
      : start(place.address_in(&memory)), row_pitch(place.row_pitch), slice_pitch(place.slice_pitch) {}

  Box moved_by(size_t bytes) const {
    Box moved = *this;
    moved.start += bytes;
    return moved;
  }
  size_t pitch(unsigned dimension) const {
    return dimension == 0 ? 1 : dimension == 1 ? row_pitch : slice_pitch;
  }

  /// Whether CUDA can describe it.
  bool is_regular(const Size3& size) const {
    return row_pitch >= size[0] && row_pitch <= max_pitch && (size[2] == 1 || slice_pitch % row_pitch == 0);
  }
  cuda::BoxSide side(const Size3& size) const {
    return {.address = start,
            .row_pitch = row_pitch,
            .rows_per_slice = size[2] == 1 ? size[1] : slice_pitch / row_pitch};
  }
};

bool is_one_row(const Size3& size) { return size[1] == 1 && size[2] == 1; }

void copy_box(cuda::Stream stream, const Box& to, const Box& from, const Size3& size) {
  if (is_one_row(size)) return check(driver().copy(to.start, from.start, size[0], stream), "copy memory");
  if (from.is_regular(size) && to.is_regular(size)) {
    const cuda::BoxCopy copy{from.side(size), to.side(size), {size[0], size[1], size[2]}};
    return check(driver().copy_box(&copy, stream), "copy a rectangle");
  }
  const unsigned outer = size[2] > 1 ? 2 : 1;
  Size3 part = size;
  part[outer] = 1;
  for (size_t i = 0; i < size[outer]; ++i)
    copy_box(stream, to.moved_by(i * to.pitch(outer)), from.moved_by(i * from.pitch(outer)), part);
}

bool repeats_every(const Bytes& pattern, size_t period) {
  return pattern.size() <= period ||
         std::equal(pattern.begin() + static_cast<ptrdiff_t>(period), pattern.end(), pattern.begin());
}

/// How the first bytes of a fill get to the GPU.
struct FillSeed {
  enum class Kind : uint8_t { byte, word, block };

  FillSeed(const Bytes& pattern, cuda::Address row, size_t row_bytes) : bytes(pattern) {
    constexpr size_t word = sizeof(uint32_t);
    if (repeats_every(pattern, 1)) {
      kind = Kind::byte;
    } else if (pattern.size() % word == 0 && row % word == 0 && repeats_every(pattern, word)) {
      kind = Kind::word;  // A row holds whole patterns, and so whole words.
    } else {
      while (bytes.size() + pattern.size() <= std::min(row_bytes, inline_bytes))
        bytes.insert(bytes.end(), pattern.begin(), pattern.end());
    }
  }

  Kind kind = Kind::block;
  Bytes bytes;  ///< The pattern. For a block, as many repeats of it as the driver takes without waiting.
};

/// Fills the start of a row with whole patterns. Returns how many bytes that was.
size_t start_fill(cuda::Stream stream, cuda::Address row, size_t size, const FillSeed& seed) {
  if (seed.kind == FillSeed::Kind::byte) {
    check(driver().fill_bytes(row, seed.bytes[0], size, stream), "fill memory");
    return size;
  }
  if (seed.kind == FillSeed::Kind::word) {
    uint32_t word = 0;
    std::memcpy(&word, seed.bytes.data(), sizeof word);
    check(driver().fill_words(row, word, size / sizeof word, stream), "fill memory");
    return size;
  }
  check(driver().copy(row, cuda::address_of(seed.bytes.data()), seed.bytes.size(), stream), "fill memory");
  return seed.bytes.size();
}

/// What is filled is copied beside itself until it is a whole row, then a whole slice, then the whole box.
void fill_box(cuda::Stream stream, const Box& box, const Size3& size, const FillSeed& seed) {
  Size3 filled{start_fill(stream, box.start, size[0], seed), 1, 1};
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    while (filled[dimension] < size[dimension]) {
      Size3 part = filled;
      part[dimension] = std::min(filled[dimension], size[dimension] - filled[dimension]);
      copy_box(stream, box.moved_by(filled[dimension] * box.pitch(dimension)), box, part);
      filled[dimension] += part[dimension];
    }
  }
}

/// Whether issuing it makes the host wait for the GPU, or takes a call for each row or slice.
bool holds_the_host(const Copy& copy, const Box& from, const Box& to, Gpu& gpu) {
  if (!is_one_row(copy.size) && !(from.is_regular(copy.size) && to.is_regular(copy.size))) return true;
  const bool is_inline = is_one_row(copy.size) && copy.size[0] <= inline_bytes;
  if (copy.to.memory && (copy.from.memory || is_inline)) return false;
  const Gpu::Current current(gpu);
  return !Staging::is_pinned((copy.to.memory ? copy.from : copy.to).host_address());
}

}  // namespace

Task prepare_gpu_copy(const Copy& copy, Gpu& gpu, GpuMemory& memory, Staging& staging) {
  if (product(copy.size) == 0) return {};
  const Box from(copy.from, memory);
  const Box to(copy.to, memory);
  return {.placement = holds_the_host(copy, from, to, gpu) ? Placement::any_thread : Placement::at_once,
          .issue =
              [copy, from, to, &gpu, &staging](Stream& line) {
                const Gpu::Current current(gpu);
                cuda::Stream stream = CudaStream::handle_of(line);
                if (from.start == to.start) return;  // Shared memory is being read into itself.
                if (is_one_row(copy.size) && !copy.from.memory)
                  staging.upload(stream, to.start, copy.from.host_address(), copy.size[0]);
                else if (is_one_row(copy.size) && !copy.to.memory)
                  staging.download(stream, copy.to.host_address(), from.start, copy.size[0]);
                else
                  copy_box(stream, to, from, copy.size);
              },
          .can_be_captured = copy.from.memory && copy.to.memory};
}

Task prepare_gpu_fill(const Fill& fill, Gpu& gpu, GpuMemory& memory) {
  if (product(fill.size) == 0) return {};
  const Box box(fill.to, memory);
  FillSeed seed(fill.pattern, box.start, fill.size[0]);
  const bool reads_host_memory = seed.kind == FillSeed::Kind::block;
  return {.placement =
              is_one_row(fill.size) || box.is_regular(fill.size) ? Placement::at_once : Placement::any_thread,
          .issue =
              [to = fill.to.memory, box, size = fill.size, seed = std::move(seed), &gpu](Stream& line) {
                const Gpu::Current current(gpu);
                fill_box(CudaStream::handle_of(line), box, size, seed);
              },
          .can_be_captured = !reads_host_memory};
}

}  // namespace weft
