#pragma once

#include <deque>

#include "protocol/binary.h"
#include "runtime/programs/variants.h"

namespace weft {

/// A linked program on one device: its variables, and the variants of its kernels, which are made as launches
/// need them.
class Executable : public std::enable_shared_from_this<Executable> {
 public:
  Executable(Device& device, std::shared_ptr<const ProgramBinary> binary);

  const ProgramSignature& signature() const { return binary_->module.signature; }
  /// Compiles the kernels that need a trial compilation. Returns why the first that fails does so.
  std::optional<std::string> try_doubtful_kernels() const;
  /// With all the native code so far.
  ProgramBinary binary() const;

  /// The blocks are numbered after the kernels.
  const KernelSignature& signature_of(size_t kernel) const;
  Variants& variants_of(size_t kernel) { return kernels_[kernel]; }
  /// Completes a launch that has its arguments and at least one work-item: arranges those, and chooses a
  /// variant.
  void give_code(Launch& launch, size_t kernel, const Device& device, const NDRange& range,
                 Specialization facts);
  /// The address of the program-scope variables in the device's memory.
  uintptr_t variables() const { return variables_address_; }

 private:
  /// If a kernel's first launch is about to wait for the compiler, has the idle cores compile other kernels
  /// meanwhile, on the guess that they will be launched alike.
  void look_ahead(size_t kernel, const NDRange& range, const Specialization& facts);
  /// Gives the variables their values, the first time.
  void initialize_variables();
  Ref<Device> device_;
  std::shared_ptr<const ProgramBinary> binary_;
  std::deque<Variants> kernels_;

  std::mutex variables_mutex_;
  std::unique_ptr<Variant> initializer_;
  Allocation host_variables_;
  std::unique_ptr<DeviceMemory::Block> device_variables_;
  uintptr_t variables_address_ = 0;
};

}  // namespace weft
