#pragma once

#include "cuda/stream.h"
#include "runtime/device/device.h"

namespace weft {

/// Copies between the GPU and any host memory.
///
/// The GPU reaches only pinned memory. A large copy of other memory goes through two pinned buffers in turn:
/// the host's threads fill or empty one while the GPU works on the other.
class Staging {
 public:
  Staging(Gpu& gpu, Device& host) : gpu_(gpu), host_(host) {}

  // Each needs the context to be current. The copies are done when the stream has come past them.
  static bool is_pinned(const void* address);
  void upload(cuda::Stream stream, cuda::Address to, const uint8_t* from, size_t size);
  void download(cuda::Stream stream, uint8_t* to, cuda::Address from, size_t size);

 private:
  struct Buffer {
    uint8_t* bytes = nullptr;
    std::unique_ptr<CudaMark> busy_until;
  };
  using Pair = std::array<Buffer, 2>;

  /// Lends `work` a pair of buffers. They are kept for good.
  void with_buffers(const std::function<void(Pair&)>& work);
  void start_copy(Buffer& buffer, cuda::Stream stream, cuda::Address to, cuda::Address from, size_t size);
  void copy_on_host(uint8_t* to, const uint8_t* from, size_t size);

  Gpu& gpu_;
  Device& host_;
  std::mutex mutex_;
  std::vector<Pair> idle_;
};

}  // namespace weft
