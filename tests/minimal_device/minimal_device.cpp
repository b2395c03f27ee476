// Two accelerators without halves, doubles, images or shared virtual memory, whose sub-groups have 64 and 128
// work-items. They keep their buffers apart from the host's, and run the CPU's code.
#include <cstring>

#include "minimal/threaded_stream.h"
#include "offload/offload_device.h"
#include "runtime/device/discovery.h"
#include "target/host.h"

namespace weft {
namespace {

constexpr size_t group_items = 512;
constexpr std::align_val_t block_alignment{memory_alignment};

class HostMemoryBlock : public DeviceMemory::Block {
 public:
  explicit HostMemoryBlock(size_t size) : bytes_(size, memory_alignment) {
    address_ = reinterpret_cast<uintptr_t>(bytes_.data());
  }

 private:
  Allocation bytes_;
};

class MinimalAccelerator : public Accelerator {
 public:
  /// These are small, so that ordinary tests range the code that splits grids, rectangles and fills.
  AcceleratorLimits limits() const override {
    return {.groups = {1000, 3, 2},
            .row_pitch = 4096,
            .inline_bytes = 256,
            .private_bytes = 1 << 20,
            .resident_items = group_items};
  }

  std::unique_ptr<AcceleratorKernel> load(const NativeCode& code) override {
    auto kernel = std::make_unique<MinimalKernel>(code);
    kernel->max_group_items = group_items;
    kernel->max_local_bytes = SIZE_MAX;
    return kernel;
  }

  /// New memory is not zeros, so that a missing upload shows.
  std::optional<uintptr_t> allocate(size_t size) override {
    void* block = operator new(size, block_alignment, std::nothrow);
    if (block == nullptr) return std::nullopt;
    return reinterpret_cast<uintptr_t>(std::memset(block, 0xA5, size));
  }
  void free(uintptr_t address) noexcept override {
    operator delete(reinterpret_cast<void*>(address), block_alignment);
  }
  std::unique_ptr<DeviceMemory::Block> allocate_pinned(size_t size) override {
    return std::make_unique<HostMemoryBlock>(size);
  }
  HostMemory kind_of(const void*) override { return HostMemory::pageable; }

  std::unique_ptr<CommandStream> open_stream() override { return std::make_unique<ThreadedStream>(); }
  CommandStream& transfer_stream() override { return transfers_; }

 private:
  ThreadedStream transfers_;
};

Capabilities minimal_capabilities() {
  const Target target = host_processor().target;
  return {.target = target,
          .float_denormals = target.level().floats.denormals,
          .limits = {.global_bytes = 1 << 30,
                     .work_group_size = group_items,
                     .work_item_sizes = {group_items, group_items, 64}}};
}

Ref<Device> make_minimal_device(uint32_t sub_group_size) {
  Capabilities capabilities = minimal_capabilities();
  capabilities.sub_groups = {.usual = sub_group_size, .offered = {sub_group_size}};
  return new OffloadDevice({.type = CL_DEVICE_TYPE_ACCELERATOR,
                            .name = concat("Minimal device ", sub_group_size),
                            .megahertz = 1000,
                            .preferred_group_multiple = sub_group_size},
                           std::move(capabilities), std::make_unique<MinimalAccelerator>());
}

const Devices& minimal_devices() {
  static const Devices& devices = keep_as_root_devices({make_minimal_device(64), make_minimal_device(128)});
  return devices;
}

const DeviceKind minimal_kind({.type = CL_DEVICE_TYPE_ACCELERATOR,
                               .devices = minimal_devices,
                               .least_capabilities = minimal_capabilities});

}  // namespace
}  // namespace weft
