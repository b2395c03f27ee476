// Chooses among a variant's rivals by timing them on real launches.
//
// Once a variant has run for long enough to pay for a compilation, its next Rival is compiled in the
// background. That *challenger* then runs a sample of each launch's work-groups, between the *champion's*, so
// that both see the same data and the same load on the machine. The faster one stays, and is stored in the
// cache in place of the variant's first code.
#pragma once

#include <future>
#include <list>
#include <mutex>

#include "runtime/device/device.h"

namespace weft {

/// One compilation of a variant, loaded on a device.
struct Contender {
  NativeCode code;
  std::unique_ptr<LoadedKernel> loaded;  ///< Null if the code is only advice.
};

/// The time that one contender took for its sample of the work-groups.
struct Score {
  uint64_t nanoseconds = 0;
  uint64_t items = 0;
  uint64_t samples = 0;

  Score& operator+=(const Score& other);
};

class Contest {
 public:
  struct Services {
    /// Compiles a rival. It may be called on another thread, even after the Contest is destroyed.
    std::function<NativeCode(const Tuning&)> compile;
    /// Stores the champion's code, with the rivals that remain, for later processes.
    std::function<void(const NativeCode&)> remember;
  };

  /// The contenders for one launch. Both live as long as the Contest.
  struct Pair {
    const Contender* champion = nullptr;
    const Contender* challenger = nullptr;  ///< Usually null.
    uint32_t launch = 0;                    ///< Counts the launches that this challenger has had a part in.
  };

  /// `head_start` counts as nanoseconds that launches have already taken. It may be negative.
  Contest(std::string_view kernel, Contender first, Device& device, Services services, double head_start);

  /// The code that the variant started with. No later champion needs much more stack or scratch memory.
  const Contender& first() const { return contenders_.front(); }
  const Contender& champion() const { return *champion_.load(std::memory_order_acquire); }
  /// Returns the champion's code, with the rivals that remain.
  NativeCode standings() const;

  /// A device calls these two around each launch that is long enough to be worth tuning.
  Pair begin_launch();
  void end_launch(const Pair& pair, uint64_t nanoseconds, const Score& champion, const Score& challenger);

 private:
  // `mutex_` must be held for these.
  NativeCode champion_with_rivals() const;
  void compile_next_rival();
  void admit_challenger();
  void judge();
  void end_duel(bool challenger_wins, double ratio);

  std::string_view kernel_;
  Device& device_;
  Services services_;
  std::atomic<const Contender*> champion_ = nullptr;
  std::atomic<bool> is_decided_ = false;  ///< No rival remains.

  mutable std::mutex mutex_;  ///< Guards the members below. No other lock of the runtime's is taken under it.
  std::list<Contender> contenders_;  ///< Losers stay loaded, since a launch may still be running them.
  std::vector<Rival> rivals_;        ///< The first is the one being compiled or measured.
  double earned_nanoseconds_ = 0;    ///< The launches' time since the last compilation started.
  std::future<NativeCode> compiled_;
  const Contender* challenger_ = nullptr;
  std::array<Score, 2> scores_;  ///< The champion's and the challenger's, in this round.
  uint32_t launches_ = 0;
  bool has_won_a_round_ = false;
};

}  // namespace weft
