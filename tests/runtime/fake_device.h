#pragma once

#include "runtime/device/device.h"

namespace weft {

/// Loads any code, and runs nothing.
class FakeDevice : public Device {
 public:
  FakeDevice() : Device({}, {}) {}

  std::unique_ptr<LoadedKernel> load(const NativeCode&) override { return std::make_unique<LoadedKernel>(); }
  Size3 choose_local_size(const NDRange&, bool) const override { return {}; }
  Task task_for(Copy) override { return {}; }
  Task task_for(Fill) override { return {}; }
  Task task_for(Launch) override { return {}; }
};

}  // namespace weft
