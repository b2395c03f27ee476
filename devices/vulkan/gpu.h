#pragma once

#include <atomic>
#include <deque>

#include "vulkan/buffers.h"
#include "vulkan/timestamps.h"

namespace weft::vulkan {

/// A VkDevice, with what all its streams and kernels share. Like a root device, it is never destroyed.
class Gpu {
 public:
  struct Queue {
    VkQueue handle = nullptr;
    std::mutex mutex;  ///< Guards submissions to `handle`. No other lock is taken while it is held.
  };

  explicit Gpu(const PhysicalDevice& physical);

  /// Deals the queues out in turn. Streams that get the same one run their commands one after the other.
  Queue& next_queue() { return queues_[dealt_++ % queues_.size()]; }

  const PhysicalDevice& physical;
  VkDevice device;
  Buffers buffers;
  Timestamps timestamps;
  VkPipelineLayout layout{};  ///< Of every kernel: only push constants.

 private:
  std::deque<Queue> queues_;
  std::atomic<size_t> dealt_ = 0;
};

}  // namespace weft::vulkan
