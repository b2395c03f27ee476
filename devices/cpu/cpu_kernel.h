#pragma once

#include <list>

#include "abi/launch_record.h"
#include "runtime/device/device.h"
#include "support/library.h"

namespace weft {

/// A kernel's native code, loaded into the process. Any thread may destroy it without taking the system
/// loader's lock.
class CpuKernel : public LoadedKernel {
 public:
  explicit CpuKernel(const NativeCode& code);
  ~CpuKernel() override;

  KernelEntry entry() const { return entry_; }

 private:
  std::list<Library>
      library_;  ///< A list of one, so that the destructor can splice it elsewhere without allocating.
  bool is_from_file_ = false;
  KernelEntry entry_ = nullptr;
};

}  // namespace weft
