// Chooses the native code for a launch, and decides when to compile more.
//
// The first three Specializations that a kernel is launched with each get their own variant at once. Later
// ones share a generic variant, and so do not wait for the compiler. Once launches with one Specialization
// have run for about as long as a compilation takes, a "hot" variant is compiled for them in the background.
// It also has the values of the arguments that the compiler asked for, such as loop bounds.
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

  /// Logs the variant's local size and its transformations. Only the first call does so.
  void log_once(std::string_view kernel);

  /// Estimates the compute time of this many work-items, from the last recorded launch. Empty if none has
  /// been recorded.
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
  std::atomic<bool> is_logged_ = false;
  std::atomic<float> nanoseconds_per_item_ = -1;
};

/// The variants of one kernel on one device.
class Variants {
 public:
  /// Compiles a variant, retrying with less effort down to `least` if the compiler fails. It may be called on
  /// another thread, even after the Variants object is destroyed.
  using Generate = std::function<NativeCode(const Specialization&, Effort least)>;
  /// True if the program's binary already has the code for a Specialization.
  using IsStored = std::function<bool(const Specialization&)>;

  Variants(
      const KernelSignature& kernel, Device& device, Generate generate,
      IsStored is_stored = [](const Specialization&) { return false; })
      : kernel_(kernel), device_(device), generate_(std::move(generate)), is_stored_(std::move(is_stored)) {}

  /// Returns a variant that suits a launch with these facts, compiling one if need be. The variant lives as
  /// long as this object.
  Variant& choose(const Specialization& facts, ByteView arguments, double items);
  void for_each(const std::function<void(const Variant&)>& visit) const;
  bool is_empty() const { return !has_variants_.load(std::memory_order_relaxed); }

  /// Called when the application creates a kernel object for this kernel.
  void expect_launches() { is_expected_ = true; }
  /// True if there is a kernel object, and no variant has been compiled or started.
  bool awaits_first_launch() const { return is_expected_ && is_empty(); }
  /// Starts to compile a variant in the background, in case the first launch matches `guess`.
  void compile_speculatively(Specialization guess);

 private:
  /// A hot variant that has not been compiled, and the total time of the launches that would have used it.
  struct VariantRequest {
    Specialization specialization;
    double nanoseconds = 0;
  };

  /// A variant that some launch is compiling or loading.
  struct Pending {
    Specialization specialization;
    std::shared_future<void> ended;
    uint32_t started_in;  ///< The fork_generation() in which it was started.
  };

  // The functions that take a Lock unlock it while they wait, compile or load.
  using Lock = std::unique_lock<std::mutex>;

  Variant* find(const Specialization& specialization);
  const Pending* find_pending(const Specialization& specialization) const;
  Variant& add(Specialization specialization, bool is_hot, const std::function<NativeCode()>& code,
               Lock& lock);
  Variant& usable_now(const Specialization& facts, Lock& lock);
  Specialization with_values(Specialization facts, const NativeCode& code, ByteView arguments) const;
  void request_variant(Specialization specialization, double nanoseconds);
  void start_in_background(Specialization specialization, bool is_hot);
  /// Adds the variant from the background, if it is finished. If there is no variant yet and that one is the
  /// one `needed`, waits for it.
  void adopt_finished(const Specialization& needed, Lock& lock);

  const KernelSignature& kernel_;
  Device& device_;
  Generate generate_;
  IsStored is_stored_;

  std::atomic<bool> is_expected_ = false;
  std::atomic<bool> has_variants_ = false;  ///< Also true while the first is being compiled.

  mutable std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::list<Variant> variants_;
  std::list<Pending> pending_;
  size_t blocking_compilations_ = 0;    ///< Those that a launch had to wait for.
  size_t background_compilations_ = 0;  ///< Only one runs at a time.
  std::vector<VariantRequest> requests_;
  Specialization background_facts_;
  bool is_background_hot_ = false;
  std::future<NativeCode> background_code_;
  uint32_t started_in_ = 0;  ///< The fork_generation() in which the background compilation was started.
};

}  // namespace weft
