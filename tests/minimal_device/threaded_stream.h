#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "cpu/cpu_kernel.h"
#include "offload/accelerator.h"

namespace weft {

/// The CPU's native code, which is what the minimal device runs.
struct MinimalKernel : AcceleratorKernel {
  explicit MinimalKernel(const NativeCode& code) : library(code) {}
  CpuKernel library;
};

/// A stream whose commands run in order on a thread of its own.
class ThreadedStream : public CommandStream {
 public:
  ThreadedStream() = default;
  ~ThreadedStream() override;

  std::unique_ptr<Marker> record_marker(bool timed) override;
  void follow(const std::shared_ptr<Marker>& marker) override {
    push([marker] { marker->wait(); });
  }
  void drain() override { record_marker(/*timed=*/false)->wait(); }

  void copy_row(const Endpoint& to, const Endpoint& from, size_t bytes) override {
    copy_rectangle(to, from, {bytes, 1, 1});
  }
  void copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) override;
  void fill_bytes(uintptr_t to, uint8_t value, size_t count) override;
  void fill_words(uintptr_t to, uint32_t value, size_t count) override;
  void dispatch(const Launch& launch, const LaunchRecord& record, const Grid&) override;

 private:
  void push(std::function<void()> command);
  void run_commands();

  std::mutex mutex_;  ///< Guards `commands_`.
  std::condition_variable has_command_;
  std::deque<std::function<void()>> commands_;  ///< An empty function ends the thread.
  std::thread thread_{[this] { run_commands(); }};
};

}  // namespace weft
