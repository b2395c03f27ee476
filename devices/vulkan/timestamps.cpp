#include "vulkan/timestamps.h"

#include <algorithm>

#include "support/threads.h"

namespace weft::vulkan {

std::shared_ptr<const Timestamps::Query> Timestamps::write(VkCommandBuffer commands) {
  std::shared_ptr<const Query> query(new Query(take()), [this](const Query* done) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(*std::unique_ptr<const Query>(done));
  });
  api().vkCmdResetQueryPool(commands, query->pool, query->index, 1);
  api().vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, query->pool, query->index);
  return query;
}

Timestamps::Query Timestamps::take() {
  constexpr uint32_t pool_size = 256;
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) {
    idle_.reserve(queries_ += pool_size);  // Returning a query must not allocate.
    const VkQueryPoolCreateInfo request{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = pool_size};
    VkQueryPool pool{};
    check(api().vkCreateQueryPool(device_, &request, nullptr, &pool), "create timestamp queries");
    for (uint32_t i = 0; i < pool_size; ++i) idle_.push_back({pool, i});
  }
  const Query query = idle_.back();
  idle_.pop_back();
  return query;
}

uint64_t Timestamps::ticks_of(const Query& query) const {
  uint64_t ticks = 0;
  check(api().vkGetQueryPoolResults(device_, query.pool, query.index, 1, sizeof ticks, &ticks, sizeof ticks,
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the GPU's clock");
  return ticks;
}

/// The counter may have fewer than 64 bits. The result wraps if `to_ticks` is the earlier.
uint64_t Timestamps::nanoseconds(uint64_t from_ticks, uint64_t to_ticks) const {
  const uint32_t spare = 64 - physical_.queues.timestampValidBits;
  const int64_t ticks = static_cast<int64_t>((to_ticks - from_ticks) << spare) >> spare;
  return static_cast<int64_t>(static_cast<double>(ticks) * physical_.limits().timestampPeriod);
}

uint64_t Timestamps::nanoseconds_between(const Query& earlier, const Query& later) const {
  return std::max<int64_t>(static_cast<int64_t>(nanoseconds(ticks_of(earlier), ticks_of(later))), 0);
}

/// Each reading lies between two times of the host, which keep the clocks aligned as they drift.
uint64_t Timestamps::host_time(const Query& query, uint64_t earliest) {
  const uint64_t ticks = ticks_of(query);
  const std::scoped_lock lock(mutex_);
  const uint64_t estimate = known_time_ == 0 ? earliest : known_time_ + nanoseconds(known_ticks_, ticks);
  known_ticks_ = ticks;
  return known_time_ = std::clamp(estimate, earliest, now());
}

}  // namespace weft::vulkan
