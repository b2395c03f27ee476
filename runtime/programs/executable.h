#pragma once

#include <deque>

#include "protocol/binary.h"
#include "protocol/digest.h"
#include "runtime/programs/kernel_source.h"

namespace weft {

/// A linked program on one device: its program-scope variables, and its kernels' variants, which are compiled
/// when launches need them.
class Executable : public std::enable_shared_from_this<Executable> {
 public:
  Executable(Device& device, std::shared_ptr<const ProgramBinary> binary);

  const ProgramSignature& signature() const { return binary_->module.signature; }
  std::string digest() const { return digest_of(binary_->module.bitcode); }
  /// Compiles and loads the kernels that a back end may reject, so that the build fails and not a later
  /// launch. Throws an Error for the first that fails. With `lists_resources`, tries all, and returns a line
  /// for each.
  std::string trial_compile(bool lists_resources) const;
  /// The program's binary, including every variant that has been compiled so far.
  ProgramBinary binary() const;

  /// Indices past the last kernel are those of the blocks that device-side enqueue launches.
  const KernelSignature& signature_of(size_t kernel) const;
  Variants& variants_of(size_t kernel) { return kernels_[kernel]; }
  /// Completes a non-empty launch whose arguments are bound: chooses its local size and its variant, and
  /// waits for the compiler if need be.
  void choose_variant(Launch& launch, size_t kernel, const Device& device, const NDRange& range,
                      Specialization facts);
  /// The address of the program-scope variables in the device's memory.
  uintptr_t variables() const { return variables_address_; }

 private:
  /// If a kernel's first launch is about to wait for the compiler, uses the idle cores to compile other
  /// kernels of the program, on the guess that they will be launched with the same sizes.
  void speculate_on_other_kernels(size_t kernel, const NDRange& range, const Specialization& facts);
  /// Allocates and initialises the program-scope variables, unless that has been done.
  void initialize_variables();
  KernelSource source_of(std::string kernel) const { return {binary_, std::move(kernel), *device_}; }

  Ref<Device> device_;
  std::shared_ptr<const ProgramBinary> binary_;
  std::deque<Variants> kernels_;

  std::mutex variables_mutex_;  ///< Guards the members below while they are initialised.
  std::unique_ptr<Variant> initializer_;
  Allocation host_variables_;
  std::unique_ptr<DeviceMemory::Block> device_variables_;
  uintptr_t variables_address_ = 0;
};

}  // namespace weft
