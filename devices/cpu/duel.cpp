#include "cpu/duel.h"

#include <bit>

#include "cpu/cpu_kernel.h"
#include "support/threads.h"

namespace weft {
namespace {

/// A chunk is long enough to hide the costs of reading the clock and of switching code.
constexpr double chunk_nanoseconds = 25'000;
constexpr size_t least_chunks = 8;
constexpr size_t most_timed_pairs = 64;
/// A challenger is stopped once it has taken twice the champion's time, and this much more.
constexpr uint64_t most_lost_nanoseconds = 2'000'000;

KernelEntry entry_of(const Contender* contender) {
  return contender != nullptr ? static_cast<const CpuKernel&>(*contender->loaded).entry() : nullptr;
}

}  // namespace

Duel::Duel(const Contest::Pair& pair, const LaunchRecord& record, std::optional<double> group_nanoseconds)
    : record_(record), entries_{entry_of(pair.champion), entry_of(pair.challenger)}, launch_(pair.launch) {
  if (pair.challenger == nullptr) return;
  const auto groups = static_cast<size_t>(record.box_groups[0] * record.box_groups[1] * record.box_groups[2]);
  const auto wanted = static_cast<size_t>(chunk_nanoseconds / std::max(group_nanoseconds.value_or(0), 1.0));
  chunk_groups_ = std::max<size_t>(std::min(wanted, groups / least_chunks), 1);
  period_ = std::max<size_t>(groups / chunk_groups_ / 2 / most_timed_pairs, 1);
}

void Duel::run(IndexRange groups, void* local_memory, void* scratch) {
  if (entries_[1] == nullptr) return entries_[0](&record_, local_memory, scratch, groups.first, groups.end);

  const uint64_t group_items = record_.local_size[0] * record_.local_size[1] * record_.local_size[2];
  for (size_t first = groups.first, end = 0; first < groups.end; first = end) {
    const size_t chunk = first / chunk_groups_;
    end = std::min((chunk + 1) * chunk_groups_, groups.end);
    const bool is_timed = chunk / 2 % period_ == 0 && !is_lost_.load(std::memory_order_relaxed);
    // The order within a pair follows the Thue-Morse sequence, which no periodic pattern of work can match.
    const size_t side =
        is_timed ? (chunk + std::popcount(chunk / 2 / period_) + std::popcount(launch_)) % 2 : 0;
    const uint64_t start = now();
    entries_[side](&record_, local_memory, scratch, first, end);
    if (!is_timed) continue;
    const Score score{now() - start, (end - first) * group_items, 1};
    const std::scoped_lock lock(mutex_);
    scores_[side] += score;
    if (scores_[0].samples >= scores_[1].samples &&
        scores_[1].nanoseconds > 2 * scores_[0].nanoseconds + most_lost_nanoseconds)
      is_lost_ = true;
  }
}

}  // namespace weft
