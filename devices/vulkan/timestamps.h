#pragma once

#include <memory>
#include <mutex>

#include "vulkan/physical_device.h"

namespace weft::vulkan {

/// A GPU's timestamp queries, and the relation of its clock to the host's.
class Timestamps {
 public:
  struct Query {
    VkQueryPool pool;
    uint32_t index;
  };

  Timestamps(const PhysicalDevice& physical, VkDevice device) : physical_(physical), device_(device) {}

  /// Records a query for the moment when all earlier commands have ended. It is reused once the result is
  /// released.
  std::shared_ptr<const Query> write(VkCommandBuffer commands);

  // The GPU must have reached the queries.
  uint64_t nanoseconds_between(const Query& earlier, const Query& later) const;
  /// The query's time on the clock of now(), given that it was written after `earliest`.
  uint64_t host_time(const Query& query, uint64_t earliest);

 private:
  Query take();
  uint64_t ticks_of(const Query& query) const;
  uint64_t nanoseconds(uint64_t from_ticks, uint64_t to_ticks) const;

  const PhysicalDevice& physical_;
  VkDevice device_;
  std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::vector<Query> idle_;
  size_t queries_ = 0;
  // The last reading, on both clocks.
  uint64_t known_ticks_ = 0;
  uint64_t known_time_ = 0;
};

}  // namespace weft::vulkan
