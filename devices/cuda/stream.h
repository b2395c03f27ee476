#pragma once

#include "cuda/gpu.h"
#include "runtime/device/stream.h"

namespace weft {

/// A CUDA event, recorded when it is made.
class CudaMark : public Stream::Mark {
 public:
  CudaMark(Gpu& gpu, cuda::Stream stream, bool timed);
  CudaMark(const CudaMark&) = delete;
  ~CudaMark() override;

  bool is_passed() override;
  void wait() override;
  /// Waits without spinning first.
  void sleep();
  uint64_t time() override;
  uint64_t time_since(Mark& earlier) override;

 private:
  Gpu& gpu_;
  cuda::Event event_ = nullptr;
};

class CudaStream : public Stream {
 public:
  explicit CudaStream(Gpu& gpu);
  CudaStream(const CudaStream&) = delete;
  ~CudaStream() override;

  /// The tasks of a GPU get only its own streams.
  static cuda::Stream handle_of(Stream& stream) { return static_cast<CudaStream&>(stream).stream_; }
  static bool is_captured(Stream& stream) { return static_cast<CudaStream&>(stream).is_captured_; }

  /// From now on its work goes into a graph, and it can have no mark.
  void begin_capture();
  std::unique_ptr<Mark> mark(bool timed) override;
  void drain() override;

 private:
  Gpu& gpu_;
  cuda::Stream stream_ = nullptr;
  bool is_captured_ = false;
};

}  // namespace weft
