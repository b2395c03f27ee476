#pragma once

#include "cuda/gpu.h"
#include "offload/accelerator.h"

namespace weft {

/// Issues commands into a CUDA stream that it does not own.
class CudaStream : public CommandStream {
 public:
  CudaStream(Gpu& gpu, cuda::Stream stream) : gpu_(gpu), stream_(stream) {}
  CudaStream(const CudaStream&) = delete;

  cuda::Stream handle() const { return stream_; }

  /// Makes the context current while a command goes into the stream, and then counts the command.
  class Issuing {
   public:
    explicit Issuing(CudaStream& stream) : stream_(stream), current_(stream.gpu_) {}
    ~Issuing() { ++stream_.issued_; }

   private:
    CudaStream& stream_;
    Gpu::Current current_;
  };

  std::unique_ptr<Marker> record_marker(bool timed) override;
  void follow(const std::shared_ptr<Marker>& marker) override;
  void drain() override;

  void copy_row(const Endpoint& to, const Endpoint& from, size_t bytes) override;
  void copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) override;
  void fill_bytes(uintptr_t to, uint8_t value, size_t count) override;
  void fill_words(uintptr_t to, uint32_t value, size_t count) override;
  void dispatch(const Launch& launch, const LaunchRecord& record, const Grid& grid) override;
  void prefetch(const void* address, size_t bytes, bool to_host) override;

 protected:
  Gpu& gpu_;
  cuda::Stream stream_;
  std::atomic<uint64_t> issued_ = 0;
};

/// A new stream, for a command queue or for capturing a graph.
class QueueStream : public CudaStream {
 public:
  explicit QueueStream(Gpu& gpu);
  ~QueueStream() override;

  /// Spins at first, which ends a short wait sooner than the driver would.
  void drain() override;

  /// From now on its commands go into a CUDA graph.
  void begin_capture();
  bool is_capturing() const override { return is_capturing_; }

 private:
  void wait();

  bool is_capturing_ = false;
  std::atomic<uint64_t> drained_ = 0;  ///< A value of `issued_` that the GPU has reached.
};

}  // namespace weft
