#include "runtime/programs/contest.h"

#include "runtime/programs/background.h"
#include "support/log.h"

namespace weft {
namespace {

/// A rival that is not promising must wait this many times longer, since it will probably gain little.
constexpr double refinement_patience = 4;

// A round of a duel ends when each contender has this many samples, and together they have taken this long.
constexpr uint64_t round_samples = 16;
constexpr uint64_t round_nanoseconds = 2'000'000;
/// The challenger wins if its time is below this share of the champion's in two rounds running.
constexpr double winning_ratio = 0.94;
// A difference of this factor decides the duel after only this many samples.
constexpr double clear_factor = 1.6;
constexpr uint64_t clear_samples = 4;

// A rival may need this much memory even if the first code needs less. Every thread has that much to spare.
constexpr uint64_t spare_stack_bytes = 16 << 10;
constexpr uint64_t spare_scratch_bytes = 4 << 20;

/// A launch's threads and memory were chosen for the first code, so a rival must fit them too.
bool fits_resources_of(const NativeCode& rival, const NativeCode& first) {
  const uint64_t largest_group[3] = {max_work_group_size, 1, 1};
  return rival.stack_bytes <= std::max(first.stack_bytes, spare_stack_bytes) &&
         rival.scratch_bytes(largest_group) <=
             std::max(2 * first.scratch_bytes(largest_group), spare_scratch_bytes);
}

}  // namespace

Score& Score::operator+=(const Score& other) {
  nanoseconds += other.nanoseconds;
  items += other.items;
  samples += other.samples;
  return *this;
}

Contest::Contest(std::string_view kernel, Contender first, Device& device, Services services,
                 double head_start)
    : kernel_(kernel),
      device_(device),
      services_(std::move(services)),
      is_decided_(first.code.rivals.empty()),
      rivals_(first.code.rivals),
      earned_nanoseconds_(head_start) {
  champion_ = &contenders_.emplace_back(std::move(first));
}

NativeCode Contest::standings() const {
  const std::scoped_lock lock(mutex_);
  return champion_with_rivals();
}

NativeCode Contest::champion_with_rivals() const {
  NativeCode code = champion().code;
  code.advice = first().code.advice;
  code.rivals = rivals_;
  return code;
}

Contest::Pair Contest::begin_launch() {
  if (is_decided_.load(std::memory_order_relaxed)) return {&champion()};
  const std::scoped_lock lock(mutex_);
  if (waits_for_every_variant() && challenger_ == nullptr && !rivals_.empty()) {
    compile_next_rival();
    if (compiled_.valid()) compiled_.wait();
  }
  if (is_ready(compiled_)) admit_challenger();
  return {&champion(), challenger_, launches_++};
}

void Contest::end_launch(const Pair& pair, uint64_t nanoseconds, const Score& champion,
                         const Score& challenger) {
  if (is_decided_.load(std::memory_order_relaxed)) return;
  const std::scoped_lock lock(mutex_);
  earned_nanoseconds_ += static_cast<double>(nanoseconds);
  if (pair.challenger != nullptr && pair.challenger == challenger_) {
    scores_[0] += champion;
    scores_[1] += challenger;
    judge();
  }
  if (challenger_ == nullptr && !compiled_.valid() && !rivals_.empty() && !waits_for_every_variant() &&
      earned_nanoseconds_ >= hot_nanoseconds() * (rivals_.front().is_promising ? 1 : refinement_patience))
    compile_next_rival();
}

void Contest::compile_next_rival() {
  earned_nanoseconds_ = 0;
  compiled_ = compile_in_background<NativeCode>(std::bind_front(services_.compile, rivals_.front().tuning));
}

void Contest::admit_challenger() {
  try {
    NativeCode code = std::exchange(compiled_, {}).get();
    if (!fits_resources_of(code, first().code)) return end_duel(false, 0);
    std::unique_ptr<LoadedKernel> loaded = device_.load(code);
    challenger_ = &contenders_.emplace_back(Contender{std::move(code), std::move(loaded)});
  } catch (const std::exception& error) {
    is_decided_ = true;
    rivals_.clear();
    if (settings().strict) throw;
    log(LogLevel::error, error.what());  // The champion goes on.
  }
}

void Contest::judge() {
  const auto& [champion, challenger] = scores_;
  const uint64_t samples = std::min(champion.samples, challenger.samples);
  if (samples == 0) return;
  const auto each = [](const Score& score) {
    return static_cast<double>(score.nanoseconds + 1) / static_cast<double>(score.items);
  };
  const double ratio = each(challenger) / each(champion);
  const bool is_long = champion.nanoseconds + challenger.nanoseconds >= round_nanoseconds;
  const bool is_clear =
      is_long && samples >= clear_samples && (ratio > clear_factor || ratio < 1 / clear_factor);
  if (!is_clear && (!is_long || samples < round_samples) && !waits_for_every_variant()) return;
  // A thread that is preempted makes one round look like a clear win, so a win must be repeated.
  if (ratio >= winning_ratio || std::exchange(has_won_a_round_, true) || waits_for_every_variant())
    end_duel(ratio < winning_ratio, ratio);
  scores_ = {};
}

void Contest::end_duel(bool challenger_wins, double ratio) {
  if (challenger_ != nullptr) {
    log(LogLevel::info, kernel_, ": a rival in gangs of ", challenger_->code.gang_width, " took ",
        static_cast<int>(100 * ratio), "% of the time, and ", challenger_wins ? "is kept" : "is dropped");
  }
  if (challenger_wins) champion_.store(challenger_, std::memory_order_release);
  challenger_ = nullptr;
  has_won_a_round_ = false;
  rivals_.erase(rivals_.begin());
  if (challenger_wins && !rivals_.empty()) rivals_.front().is_promising = true;  // The estimates were wrong.
  services_.remember(champion_with_rivals());
  is_decided_ = rivals_.empty();
}

}  // namespace weft
