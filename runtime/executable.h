#pragma once

#include <list>

#include "protocol/binary.h"
#include "runtime/device.h"

namespace weft {

/// A kernel's native code for the launches that fit a Specialization.
class Variant {
 public:
  Variant(Specialization specialization, NativeCode code, Device& device)
      : specialization_(std::move(specialization)), code_(std::move(code)), loaded_(device.load(code_)) {}

  const Specialization& specialization() const { return specialization_; }
  const NativeCode& code() const { return code_; }
  const LoadedKernel& loaded() const { return *loaded_; }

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
  std::atomic<float> nanoseconds_per_item_ = -1;
};

/// A linked program on one device: its variables, and the variants of its kernels, which are made as launches
/// need them.
class Executable : public std::enable_shared_from_this<Executable> {
 public:
  Executable(Device& device, ProgramBinary binary);

  const ProgramSignature& signature() const { return module_.signature; }
  /// With all the native code so far.
  ProgramBinary binary() const;

  /// A variant for a launch of which `facts` holds. It lives as long as the executable.
  Variant& variant_for(size_t kernel, const Specialization& facts, double items);
  /// Gives the program-scope variables their values, the first time.
  void initialize_variables();
  const void* variables() const { return variables_.data(); }

 private:
  struct KernelCode {
    mutable std::mutex mutex;
    std::list<Variant> variants;
    /// The time spent in the generic variant, for the launches that it was last used for.
    std::vector<std::pair<Specialization, double>> generic_time;

    Variant* find(const Specialization& specialization);
    bool deserves_variant(const Specialization& facts, double nanoseconds);
  };

  NativeCode generate(const std::string& kernel, const Specialization& specialization) const;

  Ref<Device> device_;
  PortableModule module_;
  std::vector<NativeVariant> stored_;  ///< From a binary. Each is loaded only if it is needed.
  std::vector<KernelCode> kernels_;

  std::mutex variables_mutex_;
  std::unique_ptr<Variant> initializer_;
  Allocation variables_;
};

}  // namespace weft
