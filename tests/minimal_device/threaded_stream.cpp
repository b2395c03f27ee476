#include "minimal/threaded_stream.h"

#include <cstring>
#include <future>

#include "cpu/workspace.h"
#include "support/threads.h"

namespace weft {
namespace {

class TimeMarker : public Stream::Marker {
 public:
  explicit TimeMarker(std::shared_future<uint64_t> time) : time_(std::move(time)) {}

  bool is_reached() override { return time_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  void wait() override { time_.wait(); }
  uint64_t time() override { return time_.get(); }
  uint64_t time_since(Marker& earlier) override { return time() - earlier.time(); }

 private:
  std::shared_future<uint64_t> time_;
};

void* row_of(const Endpoint& region, size_t row, size_t slice) {
  return reinterpret_cast<void*>(region.address + row * region.row_pitch + slice * region.slice_pitch);
}

}  // namespace

ThreadedStream::~ThreadedStream() {
  push(nullptr);
  thread_.join();
}

std::unique_ptr<Stream::Marker> ThreadedStream::record_marker(bool) {
  const auto time = std::make_shared<std::promise<uint64_t>>();
  auto marker = std::make_unique<TimeMarker>(time->get_future());
  push([time] { time->set_value(now()); });
  return marker;
}

void ThreadedStream::copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) {
  push([=] {
    for (size_t slice = 0; slice < size[2]; ++slice)
      for (size_t row = 0; row < size[1]; ++row)
        std::memcpy(row_of(to, row, slice), row_of(from, row, slice), size[0]);
  });
}

void ThreadedStream::fill_bytes(uintptr_t to, uint8_t value, size_t count) {
  push([=] { std::fill_n(reinterpret_cast<uint8_t*>(to), count, value); });
}

void ThreadedStream::fill_words(uintptr_t to, uint32_t value, size_t count) {
  push([=] { std::fill_n(reinterpret_cast<uint32_t*>(to), count, value); });
}

void ThreadedStream::dispatch(const Launch& launch, const LaunchRecord& record, const Grid&) {
  LaunchRecord own = record;
  own.local_bytes = launch.local_bytes;
  own.scratch_bytes = launch.variant->code().scratch_bytes(record.local_size);
  const KernelEntry entry = static_cast<const MinimalKernel&>(launch.variant->loaded()).library.entry();
  push([entry, own, arguments = launch.arguments]() mutable {
    own.arguments = reinterpret_cast<uintptr_t>(arguments.data());
    const Workspace space(own.local_bytes, own.scratch_bytes);
    entry(&own, space.local_memory(), space.scratch(), 0,
          own.box_groups[0] * own.box_groups[1] * own.box_groups[2]);
  });
}

void ThreadedStream::push(std::function<void()> command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  has_command_.notify_one();
}

void ThreadedStream::run_commands() {
  for (;;) {
    std::unique_lock lock(mutex_);
    has_command_.wait(lock, [&] { return !commands_.empty(); });
    const std::function<void()> command = std::move(commands_.front());
    commands_.pop_front();
    lock.unlock();
    if (!command) return;
    command();
  }
}

}  // namespace weft
