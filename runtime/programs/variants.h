// Which native code a launch gets.
//
// A kernel's first shapes of launch each get a variant at once. Later shapes share a generic one, and so wait
// for no compiler. Once launches that are alike have run for about as long as a compilation takes, a variant
// is made for them in the background, with their shape and with the values of the arguments that are worth
// knowing.
#pragma once

#include <future>
#include <list>

#include "protocol/messages.h"
#include "runtime/device/device.h"

namespace weft {

/// A kernel's native code for the launches that fit a Specialization.
class Variant {
 public:
  Variant(Specialization specialization, NativeCode code, Device& device, bool is_hot = false)
      : specialization_(std::move(specialization)),
        code_(std::move(code)),
        loaded_(device.load(code_)),
        is_hot_(is_hot) {}

  const Specialization& specialization() const { return specialization_; }
  const NativeCode& code() const { return code_; }
  const LoadedKernel& loaded() const { return *loaded_; }

  /// Logs what the code was made for and how, the first time that this is called.
  void announce(std::string_view kernel);

  /// The processor time that this many work-items would take, going by the last launch. Empty before the
  /// first.
  std::optional<double> expected_nanoseconds(double items) const {
    const double each = nanoseconds_per_item_.load(std::memory_order_relaxed);
    return each < 0 ? std::nullopt : std::optional(each * items);
  }
  void record(double items, uint64_t nanoseconds) {
    nanoseconds_per_item_.store(static_cast<double>(nanoseconds) / items, std::memory_order_relaxed);
  }

 private:
  Specialization specialization_;
  NativeCode code_;
  std::unique_ptr<LoadedKernel> loaded_;
  bool is_hot_;
  std::atomic<bool> is_announced_ = false;
  std::atomic<float> nanoseconds_per_item_ = -1;
};

/// The variants of one kernel on one device.
class Variants {
 public:
  /// Compiles with full effort, or if the compiler fails, with less, down to `least`. It may be called on
  /// another thread, even after the variants are gone.
  using Generate = std::function<NativeCode(const Specialization&, Effort least)>;
  /// Whether the program's binary has that code already.
  using IsStored = std::function<bool(const Specialization&)>;

  Variants(
      const KernelSignature& kernel, Device& device, Generate generate,
      IsStored is_stored = [](const Specialization&) { return false; })
      : kernel_(kernel), device_(device), generate_(std::move(generate)), is_stored_(std::move(is_stored)) {}

  /// A variant for a launch of which `facts` holds. It lives as long as this does.
  Variant& choose(const Specialization& facts, ByteView arguments, double items);
  void for_each(const std::function<void(const Variant&)>& visit) const;
  bool is_empty() const { return !has_variants_.load(std::memory_order_relaxed); }

  void expect_launches() { is_expected_ = true; }
  /// Whether launches are expected, and nothing has been done for them.
  bool needs_foresight() const { return is_expected_ && is_empty(); }
  /// Starts on a variant in the background, for a first launch of which `guess` may hold.
  void foresee(Specialization guess);

 private:
  /// A variant that does not exist yet, and how long the launches that it would serve have taken without it.
  struct Wish {
    Specialization specialization;
    double nanoseconds = 0;
  };

  /// A variant that some launch is compiling or loading.
  struct Pending {
    Specialization specialization;
    std::shared_future<void> ended;
    uint32_t started_in;  ///< The fork generation.
  };

  // The functions that take the lock release it while they wait, compile or load.
  using Lock = std::unique_lock<std::mutex>;

  Variant* find(const Specialization& specialization);
  const Pending* find_pending(const Specialization& specialization) const;
  Variant& add(Specialization specialization, bool is_hot, const std::function<NativeCode()>& code,
               Lock& lock);
  Variant& usable_now(const Specialization& facts, Lock& lock);
  Specialization with_values(Specialization facts, const NativeCode& code, ByteView arguments) const;
  void wish_for(Specialization specialization, double nanoseconds);
  void start_in_background(Specialization specialization, bool is_hot);
  /// Waits only for the variant that is `needed`.
  void adopt_finished(const Specialization& needed, Lock& lock);

  const KernelSignature& kernel_;
  Device& device_;
  Generate generate_;
  IsStored is_stored_;

  std::atomic<bool> is_expected_ = false;
  std::atomic<bool> has_variants_ = false;  ///< Or is about to.

  mutable std::mutex mutex_;  ///< Guards all that follows. No other lock is taken while it is held.
  std::list<Variant> variants_;
  std::list<Pending> pending_;
  size_t awaited_ = 0;  ///< How many a launch has had to wait for.
  size_t ordered_ = 0;  ///< How many were started in the background, one at a time.
  std::vector<Wish> wishes_;
  Specialization in_progress_;
  bool is_hot_in_progress_ = false;
  std::future<NativeCode> progress_;
  uint32_t started_in_ = 0;  ///< The fork generation.
};

}  // namespace weft
