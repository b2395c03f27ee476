#include "offload/staging.h"

#include <algorithm>

namespace weft {
namespace {

/// For a smaller copy, the staging in the vendor's driver is as fast.
constexpr size_t least_staged_bytes = 2 << 20;
constexpr size_t buffer_bytes = 16 << 20;

/// About an eighth of the copy, because the first piece and the last overlap with no other work.
size_t piece_size(size_t size) {
  return std::clamp(round_up<size_t>(size / 8, 4096), least_staged_bytes / 2, buffer_bytes);
}

}  // namespace

void Staging::upload(CommandStream& stream, uintptr_t to, const uint8_t* from, size_t size) {
  const bool is_staged = with_buffers(from, size, [&](std::array<Buffer, 2>& buffers) {
    const size_t piece = piece_size(size);
    for (size_t at = 0; at < size; at += piece) {
      Buffer& buffer = buffers[at / piece % 2];
      const size_t bytes = std::min(piece, size - at);
      if (buffer.busy_until) buffer.busy_until->wait();
      copy_on_host(buffer.bytes, from + at, bytes);
      stream.copy_row({to + at}, Endpoint::on_host(buffer.bytes), bytes);
      buffer.busy_until = stream.record_marker(/*timed=*/false);
    }
  });
  if (!is_staged) stream.copy_row({to}, Endpoint::on_host(from), size);
}

void Staging::download(CommandStream& stream, uint8_t* to, uintptr_t from, size_t size) {
  const bool is_staged = with_buffers(to, size, [&](std::array<Buffer, 2>& buffers) {
    const size_t piece = piece_size(size);
    const auto fetch = [&](size_t at) {
      Buffer& buffer = buffers[at / piece % 2];
      if (buffer.busy_until) buffer.busy_until->wait();
      stream.copy_row(Endpoint::on_host(buffer.bytes), {from + at}, std::min(piece, size - at));
      buffer.busy_until = stream.record_marker(/*timed=*/false);
    };
    fetch(0);
    for (size_t at = 0; at < size; at += piece) {
      if (at + piece < size) fetch(at + piece);
      const Buffer& buffer = buffers[at / piece % 2];
      buffer.busy_until->wait();
      copy_on_host(to + at, buffer.bytes, std::min(piece, size - at));
    }
  });
  if (!is_staged) stream.copy_row(Endpoint::on_host(to), {from}, size);
}

void Staging::download_now(CommandStream& stream, uint8_t* to, uintptr_t from, size_t size) {
  std::unique_ptr<DeviceMemory::Block> block;
  if (const std::scoped_lock lock(mutex_); !idle_small_.empty()) {
    block = std::move(idle_small_.back());
    idle_small_.pop_back();
  }
  if (!block) block = accelerator_.allocate_pinned(most_small_bytes);
  if (!block) return stream.copy_row(Endpoint::on_host(to), {from}, size);
  const auto* bytes = reinterpret_cast<const uint8_t*>(block->address());
  stream.copy_row(Endpoint::on_host(bytes), {from}, size);
  stream.drain();
  std::copy_n(bytes, size, to);
  const std::scoped_lock lock(mutex_);
  idle_small_.push_back(std::move(block));
}

Staging::Pair Staging::take_pair() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    Pair pair = std::move(idle_.back());
    idle_.pop_back();
    return pair;
  }
  Pair pair{accelerator_.allocate_pinned(2 * buffer_bytes)};
  if (!pair.block) return pair;
  pair.buffers[0].bytes = reinterpret_cast<uint8_t*>(pair.block->address());
  pair.buffers[1].bytes = pair.buffers[0].bytes + buffer_bytes;
  return pair;
}

template <class Work>
bool Staging::with_buffers(const void* host, size_t size, const Work& work) {
  if (size < least_staged_bytes || accelerator_.kind_of(host) != HostMemory::pageable) return false;
  Pair pair = take_pair();
  if (!pair.block) return false;
  const auto put_back = [&] {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(pair));
  };
  try {
    work(pair.buffers);
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
  return true;
}

void Staging::copy_on_host(uint8_t* to, const uint8_t* from, size_t size) {
  host_.run_now(host_.prepare(Copy{host_location(from), host_location(to), {size, 1, 1}}));
}

}  // namespace weft
