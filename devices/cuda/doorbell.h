#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "cuda/driver.h"

namespace weft {

/// Words of pinned host memory that the GPU writes when it reaches a point in a stream. Polling a word has
/// less latency than polling the driver. A failed GPU writes nothing, and words are reused, so a waiter must
/// give up after a while and ask the driver.
class Doorbell {
 public:
  struct Signal {
    const std::atomic<uint32_t>* word;
    uint32_t value;

    bool has_arrived() const { return word->load(std::memory_order_acquire) == value; }
  };

  /// Has the GPU write a word once the stream's work so far is done. Empty if the driver cannot do that. The
  /// context must be current.
  std::optional<Signal> signal_after(cuda::Stream stream) {
    std::call_once(allocated_, [&] { allocate(); });
    if (words_ == nullptr) return std::nullopt;
    const uint32_t value = ++signals_;
    const Signal signal{&words_[value % word_count], value};
    if (cuda::driver().write_word(stream, cuda::address_of(signal.word), value, 0) != cuda::Result::success)
      return std::nullopt;
    return signal;
  }

 private:
  static constexpr size_t word_count = 1024;

  /// The words are never freed, since Weft never releases the context.
  void allocate() {
    void* block = nullptr;
    if (cuda::driver().write_word == nullptr ||
        cuda::driver().allocate_pinned(&block, word_count * sizeof *words_, cuda::portable_mapped_memory) !=
            cuda::Result::success)
      return;
    words_ = static_cast<std::atomic<uint32_t>*>(block);
    std::uninitialized_value_construct_n(words_, word_count);
  }

  std::once_flag allocated_;
  std::atomic<uint32_t>* words_ = nullptr;
  std::atomic<uint32_t> signals_ = 0;
};

}  // namespace weft
