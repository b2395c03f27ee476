#include "cuda/stream.h"

#include "cuda/module.h"
#include "support/threads.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

/// A wait spins this long before it sleeps. Against that, waking up costs little.
constexpr uint64_t spin_nanoseconds = 10'000'000;
/// A wait watches the doorbell this long before it polls the driver, whose latency then matters little.
constexpr uint64_t doorbell_nanoseconds = 100'000;
constexpr const char* finishing =
    "finish the GPU's work (after a kernel faults, the GPU stays unusable in this process)";

bool is_done(cuda::Result result) {
  if (result != cuda::Result::not_ready) check(result, finishing);
  return result == cuda::Result::success;
}

/// Polls a stream or an event. Returns false if it is still not done after spin_nanoseconds.
template <class Handle>
bool spin(cuda::Result (*query)(Handle), Handle handle) {
  for (const uint64_t start = now(); !is_done(query(handle));)
    if (now() - start > spin_nanoseconds) return false;
  return true;
}

/// A CUDA event, which the constructor records.
class CudaMarker : public Stream::Marker {
 public:
  CudaMarker(Gpu& gpu, cuda::Stream stream, bool timed) : gpu_(gpu) {
    const Gpu::Current current(gpu);
    check(driver().create_event(&event_, cuda::sleeping_event | (timed ? 0 : cuda::untimed_event)),
          finishing);
    const cuda::Result result = driver().record_event(event_, stream);
    if (result != cuda::Result::success) driver().destroy_event(event_);
    check(result, finishing);
  }
  CudaMarker(const CudaMarker&) = delete;
  ~CudaMarker() override { gpu_.destroy(driver().destroy_event, event_); }

  cuda::Event handle() const { return event_; }

  bool is_reached() override {
    const Gpu::Current current(gpu_);
    return is_done(driver().query_event(event_));
  }

  void wait() override {
    const Gpu::Current current(gpu_);
    if (!spin(driver().query_event, event_)) sleep();
  }

  /// Waits without spinning first. The context must be current.
  void sleep() { check(driver().await_event(event_), finishing); }

  uint64_t time() override {
    const Gpu::Current current(gpu_);
    return gpu_.time_of(event_);
  }

  uint64_t time_since(Marker& earlier) override {
    const Gpu::Current current(gpu_);
    float milliseconds = 0;
    check(driver().milliseconds_between(&milliseconds, static_cast<CudaMarker&>(earlier).event_, event_),
          "read the GPU's clock");
    return static_cast<uint64_t>(std::max(milliseconds, 0.0F) * 1e6);
  }

 private:
  Gpu& gpu_;
  cuda::Event event_ = nullptr;
};

/// With unified addressing, CUDA itself tells host memory from device memory.
cuda::RectangleSide side_of(const Endpoint& region, const Size3& size) {
  return {.address = region.address,
          .row_pitch = region.row_pitch,
          .rows_per_slice = size[2] == 1 ? size[1] : region.slice_pitch / region.row_pitch};
}

}  // namespace

std::unique_ptr<Stream::Marker> CudaStream::record_marker(bool timed) {
  return std::make_unique<CudaMarker>(gpu_, stream_, timed);
}

void CudaStream::follow(const std::shared_ptr<Marker>& marker) {
  const Issuing issuing(*this);
  check(driver().follow_event(stream_, static_cast<CudaMarker&>(*marker).handle(), 0),
        "wait for another queue");
}

void CudaStream::drain() {
  const Gpu::Current current(gpu_);
  check(driver().await_stream(stream_), finishing);
}

void CudaStream::copy_row(const Endpoint& to, const Endpoint& from, size_t bytes) {
  const Issuing issuing(*this);
  check(driver().copy(to.address, from.address, bytes, stream_), "copy memory");
}

void CudaStream::copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) {
  const Issuing issuing(*this);
  const cuda::RectangleCopy copy{side_of(from, size), side_of(to, size), {size[0], size[1], size[2]}};
  check(driver().copy_rectangle(&copy, stream_), "copy a rectangle");
}

void CudaStream::fill_bytes(uintptr_t to, uint8_t value, size_t count) {
  const Issuing issuing(*this);
  check(driver().fill_bytes(to, value, count, stream_), "fill memory");
}

void CudaStream::fill_words(uintptr_t to, uint32_t value, size_t count) {
  const Issuing issuing(*this);
  check(driver().fill_words(to, value, count, stream_), "fill memory");
}

void CudaStream::dispatch(const Launch& launch, const LaunchRecord& record, const Grid& grid) {
  const Issuing issuing(*this);
  const auto& kernel = static_cast<const CudaKernel&>(launch.variant->loaded());
  void* parameters[] = {const_cast<LaunchRecord*>(&record), const_cast<uint8_t*>(launch.arguments.data())};
  check(driver().launch(kernel.function(), grid.blocks[0], grid.blocks[1], grid.blocks[2],
                        record.local_size[0], record.local_size[1], record.local_size[2], grid.local_bytes,
                        stream_, parameters, nullptr),
        "launch a kernel");
}

void CudaStream::prefetch(const void* address, size_t bytes, bool to_host) {
  const Issuing issuing(*this);
  // If this fails, the pages still move when they are accessed.
  driver().prefetch(cuda::address_of(address), bytes, to_host ? cuda::host_device : gpu_.handle(), stream_);
}

QueueStream::QueueStream(Gpu& gpu) : CudaStream(gpu, nullptr) {
  const Gpu::Current current(gpu);
  check(driver().create_stream(&stream_, cuda::non_blocking_stream), "create a stream");
}

QueueStream::~QueueStream() { gpu_.destroy(driver().destroy_stream, stream_); }

void QueueStream::drain() {
  const uint64_t goal = issued_;
  if (drained_ == goal) return;  // Asking the driver would take longer than a microsecond.
  wait();
  drained_ = goal;
}

void QueueStream::wait() {
  const Gpu::Current current(gpu_);
  if (const std::optional<Doorbell::Signal> signal = gpu_.doorbell().signal_after(stream_)) {
#ifdef _WIN32
    driver().query_stream(stream_);  // Windows's driver holds commands back until something asks for them.
#endif
    for (const uint64_t start = now(); now() - start < doorbell_nanoseconds;)
      if (signal->has_arrived()) return;
  }
  if (!spin(driver().query_stream, stream_)) CudaMarker(gpu_, stream_, /*timed=*/false).sleep();
}

void QueueStream::begin_capture() {
  const Gpu::Current current(gpu_);
  check(driver().begin_capture(stream_, cuda::relaxed_capture), "capture a graph");
  is_capturing_ = true;
}

}  // namespace weft
