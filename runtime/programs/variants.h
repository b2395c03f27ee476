// Chooses the native code for a launch, and decides when to compile more.
//
// The first three Specializations that a kernel is launched with each get their own variant at once. Later
// ones share a generic variant, and so do not wait for the compiler. Once launches with one Specialization
// have run for about as long as a compilation takes, a "hot" variant is compiled for them in the background.
// It also has the values of the arguments that the compiler asked for, such as loop bounds. A hot variant
// that an earlier process left in the cache is used from the first launch on.
#pragma once

#include <future>
#include <list>

#include "protocol/messages.h"
#include "runtime/device/device.h"
#include "runtime/programs/contest.h"

namespace weft {

/// Where the code of one kernel's variants comes from. Background threads share it, and may outlive the
/// program.
class CodeSource {
 public:
  virtual ~CodeSource() = default;

  /// Takes code from the program's binary or the cache, or else compiles it. If the compiler fails, it
  /// retries with less effort, down to `least`.
  virtual NativeCode generate(const Specialization& facts, const Tuning& tuning, Effort least) const = 0;
  /// True if the program's binary has the code.
  virtual bool is_stored(const Specialization&) const { return false; }
  /// Returns the code if the program's binary or the cache has it.
  virtual std::optional<NativeCode> find(const Specialization&) const { return std::nullopt; }
  /// Replaces the cached code, so that later processes start with this.
  virtual void remember(const Specialization&, const NativeCode&) const {}
};

/// A kernel's native code for the launches that fit a Specialization.
class Variant {
 public:
  /// Loads `first` if it is not loaded yet. Without a `source`, the variant never tries its rivals.
  Variant(std::string_view kernel, Specialization specialization, Contender first, Device& device,
          const std::shared_ptr<const CodeSource>& source = nullptr, bool is_hot = false);

  const Specialization& specialization() const { return specialization_; }
  const NativeCode& code() const { return contest_.first().code; }
  const LoadedKernel& loaded() const { return *contest_.first().loaded; }
  /// True if the compiler advised a rearrangement instead of generating code.
  bool is_only_advice() const { return contest_.first().loaded == nullptr; }
  Contest& contest() { return contest_; }
  const Contest& contest() const { return contest_; }

  /// True only the first time that it is called.
  bool take_first_use() { return !is_used_.load(std::memory_order_relaxed) && !is_used_.exchange(true); }
  /// Logs the variant's local size and its transformations.
  void describe_in_log(std::string_view kernel) const;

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
  Contest contest_;
  bool is_hot_;
  std::atomic<bool> is_used_ = false;
  std::atomic<float> nanoseconds_per_item_ = -1;
};

/// The variants of one kernel on one device.
class Variants {
 public:
  Variants(const KernelSignature& kernel, Device& device, std::shared_ptr<const CodeSource> source)
      : kernel_(kernel), device_(device), source_(std::move(source)) {}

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
  Variant& add(Specialization specialization, bool is_hot, const std::function<Contender()>& code,
               Lock& lock);
  Variant& usable_now(const Specialization& facts, Lock& lock);
  Specialization with_values(Specialization facts, const NativeCode& code, ByteView arguments) const;
  Variant* load_from_earlier_process(const Specialization& hot, Lock& lock);
  void request_variant(Specialization specialization, double nanoseconds);
  void start_in_background(Specialization specialization, bool is_hot);
  /// Adds the variant from the background, if it is finished. If there is no variant yet and that one is the
  /// one `needed`, waits for it.
  void adopt_finished(const Specialization& needed, Lock& lock);

  const KernelSignature& kernel_;
  Device& device_;
  std::shared_ptr<const CodeSource> source_;

  std::atomic<bool> is_expected_ = false;
  std::atomic<bool> has_variants_ = false;  ///< Also true while the first is being compiled.

  mutable std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::list<Variant> variants_;
  std::list<Pending> pending_;
  size_t blocking_compilations_ = 0;    ///< Those that a launch had to wait for.
  size_t background_compilations_ = 0;  ///< Only one runs at a time.
  std::vector<VariantRequest> requests_;
  std::vector<Specialization> searched_;  ///< The hot variants that the cache was searched for.
  Specialization background_facts_;
  bool is_background_hot_ = false;
  std::future<Contender> background_code_;
  uint32_t started_in_ = 0;  ///< The fork_generation() in which the background compilation was started.
};

}  // namespace weft
