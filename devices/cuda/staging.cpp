#include "cuda/staging.h"

#include <algorithm>

namespace weft {

using cuda::address_of;
using cuda::check;
using cuda::driver;

namespace {

/// For less, the driver's own staging is as quick.
constexpr size_t least_staged_bytes = 2 << 20;
constexpr size_t buffer_bytes = 16 << 20;

/// Nothing overlaps the first piece or the last, so there are several.
size_t piece_size(size_t size) {
  return std::clamp(round_up<size_t>(size / 8, 4096), least_staged_bytes / 2, buffer_bytes);
}

}  // namespace

bool Staging::is_pinned(const void* address) {
  unsigned type = 0;
  return driver().pointer_attribute(&type, cuda::pointer_memory_type, address_of(address)) ==
         cuda::Result::success;
}

void Staging::upload(cuda::Stream stream, cuda::Address to, const uint8_t* from, size_t size) {
  if (size < least_staged_bytes || is_pinned(from))
    return check(driver().copy(to, address_of(from), size, stream), "copy to the GPU");
  with_buffers([&](Pair& buffers) {
    const size_t piece = piece_size(size);
    for (size_t at = 0; at < size; at += piece) {
      Buffer& buffer = buffers[at / piece % 2];
      const size_t bytes = std::min(piece, size - at);
      if (buffer.busy_until) buffer.busy_until->wait();
      copy_on_host(buffer.bytes, from + at, bytes);
      start_copy(buffer, stream, to + at, address_of(buffer.bytes), bytes);
    }
  });
}

void Staging::download(cuda::Stream stream, uint8_t* to, cuda::Address from, size_t size) {
  if (size < least_staged_bytes || is_pinned(to))
    return check(driver().copy(address_of(to), from, size, stream), "copy from the GPU");
  with_buffers([&](Pair& buffers) {
    const size_t piece = piece_size(size);
    const auto fetch = [&](size_t at) {
      Buffer& buffer = buffers[at / piece % 2];
      if (buffer.busy_until) buffer.busy_until->wait();
      start_copy(buffer, stream, address_of(buffer.bytes), from + at, std::min(piece, size - at));
    };
    fetch(0);
    for (size_t at = 0; at < size; at += piece) {
      if (at + piece < size) fetch(at + piece);
      const Buffer& buffer = buffers[at / piece % 2];
      buffer.busy_until->wait();
      copy_on_host(to + at, buffer.bytes, std::min(piece, size - at));
    }
  });
}

void Staging::with_buffers(const std::function<void(Pair&)>& work) {
  Pair buffers;
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    void* block = nullptr;
    check(driver().allocate_pinned(&block, 2 * buffer_bytes, cuda::portable_mapped_memory), "pin memory");
    buffers[0].bytes = static_cast<uint8_t*>(block);
    buffers[1].bytes = buffers[0].bytes + buffer_bytes;
  } else {
    buffers = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  const auto put_back = [&] {
    lock.lock();
    idle_.push_back(std::move(buffers));
  };
  try {
    work(buffers);
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
}

void Staging::start_copy(Buffer& buffer, cuda::Stream stream, cuda::Address to, cuda::Address from,
                         size_t size) {
  check(driver().copy(to, from, size, stream), "copy between the host and the GPU");
  buffer.busy_until = std::make_unique<CudaMark>(gpu_, stream, false);
}

void Staging::copy_on_host(uint8_t* to, const uint8_t* from, size_t size) {
  host_.run_now(host_.prepare(Copy{host_place(from), host_place(to), {size, 1, 1}}));
}

}  // namespace weft
