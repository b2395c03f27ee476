#include "cuda/stream.h"

#include "runtime/objects/error.h"
#include "support/threads.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

/// Waking from sleep costs little against this.
constexpr uint64_t spin_nanoseconds = 10'000'000;
/// Asking the driver adds little to a longer wait.
constexpr uint64_t doorbell_nanoseconds = 100'000;
constexpr const char* finishing =
    "finish the GPU's work, and it stays unusable in this process if a kernel has faulted";

bool is_done(cuda::Result result) {
  if (result != cuda::Result::not_ready) check(result, finishing);
  return result == cuda::Result::success;
}

/// Returns false if it gives up.
template <class Handle>
bool spin(cuda::Result (*query)(Handle), Handle handle) {
  for (const uint64_t start = now(); !is_done(query(handle));)
    if (now() - start > spin_nanoseconds) return false;
  return true;
}

}  // namespace

CudaMark::CudaMark(Gpu& gpu, cuda::Stream stream, bool timed) : gpu_(gpu) {
  const Gpu::Current current(gpu);
  check(driver().create_event(&event_, cuda::sleeping_event | (timed ? 0 : cuda::untimed_event)), finishing);
  const cuda::Result result = driver().record_event(event_, stream);
  if (result != cuda::Result::success) driver().destroy_event(event_);
  check(result, finishing);
}

CudaMark::~CudaMark() { gpu_.destroy(driver().destroy_event, event_); }

bool CudaMark::is_passed() {
  const Gpu::Current current(gpu_);
  return is_done(driver().query_event(event_));
}

void CudaMark::wait() {
  const Gpu::Current current(gpu_);
  if (!spin(driver().query_event, event_)) sleep();
}

void CudaMark::sleep() {
  const Gpu::Current current(gpu_);
  check(driver().await_event(event_), finishing);
}

uint64_t CudaMark::time() {
  const Gpu::Current current(gpu_);
  return gpu_.time_of(event_);
}

uint64_t CudaMark::time_since(Mark& earlier) {
  const Gpu::Current current(gpu_);
  float milliseconds = 0;
  check(driver().milliseconds_between(&milliseconds, static_cast<CudaMark&>(earlier).event_, event_),
        "read the GPU's clock");
  return static_cast<uint64_t>(std::max(milliseconds, 0.0F) * 1e6);
}

CudaStream::CudaStream(Gpu& gpu) : gpu_(gpu) {
  const Gpu::Current current(gpu);
  check(driver().create_stream(&stream_, cuda::non_blocking_stream), "make a stream");
}

CudaStream::~CudaStream() { gpu_.destroy(driver().destroy_stream, stream_); }

void CudaStream::begin_capture() {
  const Gpu::Current current(gpu_);
  check(driver().begin_capture(stream_, cuda::relaxed_capture), "capture a graph");
  is_captured_ = true;
}

std::unique_ptr<Stream::Mark> CudaStream::mark(bool timed) {
  return std::make_unique<CudaMark>(gpu_, stream_, timed);
}

void CudaStream::drain() {
  const Gpu::Current current(gpu_);
  if (is_done(driver().query_stream(stream_))) return;
  if (const std::optional<Doorbell::Ring> ring = gpu_.doorbell().ring_after(stream_)) {
    for (const uint64_t start = now(); now() - start < doorbell_nanoseconds;)
      if (ring->is_heard()) return;
  }
  if (!spin(driver().query_stream, stream_)) CudaMark(gpu_, stream_, false).sleep();
}

}  // namespace weft
