#include "cuda/gpu.h"

#include "runtime/objects/error.h"
#include "support/threads.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

/// CUDA gives elapsed times as floats. After this many nanoseconds they are coarser than the GPU's timer, so
/// the reference event is recorded again.
constexpr uint64_t reference_lifetime = 1'000'000'000;

}  // namespace

Gpu::Gpu(int index) { check(driver().device_at(&device_, index), "find a GPU"); }

int Gpu::attribute(cuda::DeviceAttribute name) const {
  int value = 0;
  check(driver().device_attribute(&value, name, device_), "query a GPU");
  return value;
}

int Gpu::capability() const {
  return attribute(cuda::DeviceAttribute::capability_major) * 10 +
         attribute(cuda::DeviceAttribute::capability_minor);
}

uint64_t Gpu::memory_bytes() const {
  size_t bytes = 0;
  check(driver().device_bytes(&bytes, device_), "query a GPU");
  return bytes;
}

cuda::Context Gpu::context() {
  if (cuda::Context known = context_) return known;
  const std::scoped_lock lock(mutex_);
  cuda::Context made = context_;
  if (made == nullptr) check(driver().retain_context(&made, device_), "create a CUDA context");
  return context_ = made;
}

bool Gpu::is_available() const {
  if (context_ != nullptr) return true;
  if (!was_refused_ && attribute(cuda::DeviceAttribute::compute_mode) == cuda::default_compute_mode)
    return true;
  // The GPU may be prohibited, full, or taken by another process. Only trying tells.
  cuda::Context trial = nullptr;
  return driver().retain_context(&trial, device_) == cuda::Result::success &&
         driver().release_context(device_) == cuda::Result::success;
}

void Gpu::start() try { context(); } catch (const Error& error) {
  was_refused_ = true;
  fail(CL_DEVICE_NOT_AVAILABLE, error.what());
}

uint64_t Gpu::time_of(cuda::Event event) {
  const std::scoped_lock lock(mutex_);
  if (reference_event_ == nullptr || now() - reference_time_ > reference_lifetime) {
    if (reference_event_ == nullptr) check(driver().create_event(&reference_event_, 0), "create an event");
    // Twice, because the first time may include creating the thread's stream.
    for (int round = 0; round < 2; ++round) {
      reference_time_ = now();
      check(driver().record_event(reference_event_, cuda::thread_stream()), "read the GPU's clock");
      check(driver().await_event(reference_event_), "read the GPU's clock");
    }
  }
  float milliseconds = 0;
  check(driver().milliseconds_between(&milliseconds, reference_event_, event), "read the GPU's clock");
  return reference_time_ + static_cast<int64_t>(milliseconds * 1e6);
}

Gpu::Current::Current(Gpu& gpu) {
  check(driver().push_context(gpu.context()), "make the CUDA context current");
}

Gpu::Current::~Current() {
  cuda::Context popped = nullptr;
  driver().pop_context(&popped);
}

}  // namespace weft
