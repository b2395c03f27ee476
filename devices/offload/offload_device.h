#pragma once

#include "offload/memory_pool.h"

namespace weft {

/// An OpenCL device on top of an Accelerator. It has all that devices with their own memory share: a pool of
/// allocations, staged copies, fills, local sizes, grids beyond the hardware's limit, and printf.
class OffloadDevice : public Device {
 public:
  OffloadDevice(DeviceProperties properties, Capabilities capabilities,
                std::unique_ptr<Accelerator> accelerator);

  bool is_available() const override { return accelerator_->is_available(); }
  void start() override { accelerator_->start(); }
  std::unique_ptr<LoadedKernel> load(const NativeCode& code) override { return accelerator_->load(code); }
  bool compiles_when_loading() const override { return true; }
  Size3 choose_local_size(const NDRange& range, bool must_divide) const override;
  DeviceMemory* memory() override { return &memory_; }
  std::unique_ptr<Stream> open_stream() override { return accelerator_->open_stream(); }
  Issue capture(const Issue& issue) override { return accelerator_->capture(issue); }
  std::unique_ptr<ExternalSemaphore> create_semaphore(Feature kind, bool is_exported) override {
    return accelerator_->create_semaphore(kind, is_exported);
  }

 private:
  Task task_for(Copy copy) override;
  Task task_for(Fill fill) override;
  Task task_for(Launch launch) override;
  Task prefetch_task(Prefetch&& prefetch) override;
  bool is_on_host(const Location& place) const;

  std::unique_ptr<Accelerator> accelerator_;
  AcceleratorLimits accelerator_limits_;
  Staging staging_;
  MemoryPool memory_;
};

}  // namespace weft
