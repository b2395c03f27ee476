#include "cuda/graph.h"
#include "cuda/launch.h"
#include "cuda/local_size.h"
#include "cuda/module.h"
#include "cuda/transfers.h"
#include "runtime/device/discovery.h"
#include "support/log.h"
#include "target/nvptx.h"

namespace weft {

using cuda::check;
using cuda::DeviceAttribute;
using cuda::driver;

namespace {

constexpr cl_uint nvidia_vendor_id = 0x10de;
constexpr uint64_t max_private_bytes = 500 << 10;

cl_uint number(const Gpu& gpu, DeviceAttribute attribute) {
  return static_cast<cl_uint>(gpu.attribute(attribute));
}

DeviceProperties properties_of(const Gpu& gpu) {
  char name[256]{};
  check(driver().device_name(name, sizeof name - 1, gpu.handle()), "ask about a GPU");
  std::array<uint8_t, 16> uuid{};
  check(driver().device_uuid(uuid.data(), gpu.handle()), "ask about a GPU");
  return {.type = CL_DEVICE_TYPE_GPU,
          .name = name,
          .vendor_id = nvidia_vendor_id,
          .uuid = uuid,
          .compute_units = number(gpu, DeviceAttribute::multiprocessors),
          .megahertz = number(gpu, DeviceAttribute::kilohertz) / 1000,
          .corrects_errors = number(gpu, DeviceAttribute::corrects_errors) != 0,
          .cache_bytes = number(gpu, DeviceAttribute::level_2_bytes),
          .cache_line_bytes = 128,
          .vector_bytes = 4,
          .preferred_group_multiple = nvptx::warp_size,
          .specializes_on_alignment = true};
}

Capabilities capabilities_of(const Gpu& gpu) {
  const std::optional<Target> target = nvptx::target_for(gpu.capability(), driver().release);
  if (!target || gpu.attribute(DeviceAttribute::unified_addressing) == 0)
    throw std::runtime_error(concat("the ", properties_of(gpu).name, " is too old"));
  size_t bytes = 0;
  check(driver().device_bytes(&bytes, gpu.handle()), "ask about a GPU");

  Capabilities capabilities = capabilities_of(*target);
  capabilities.limits.global_bytes = bytes;
  capabilities.limits.local_bytes = max_shared_bytes(gpu) - nvptx::reserved_local_bytes;
  capabilities.limits.work_item_sizes = {number(gpu, DeviceAttribute::block_x),
                                         number(gpu, DeviceAttribute::block_y),
                                         number(gpu, DeviceAttribute::block_z)};
  return capabilities;
}

class CudaDevice : public Device {
 public:
  CudaDevice(std::unique_ptr<Gpu> gpu, Device& host)
      : Device(properties_of(*gpu), capabilities_of(*gpu)),
        gpu_(std::move(gpu)),
        host_(host),
        staging_(*gpu_, host),
        memory_(*gpu_, staging_, limits().global_bytes) {
    // CUDA sets private memory aside for as many threads as the GPU can hold.
    const uint64_t threads =
        uint64_t{properties().compute_units} * gpu_->attribute(DeviceAttribute::threads_per_multiprocessor);
    private_bytes_per_item_ = std::min(max_private_bytes, limits().allocation_bytes() / threads);
  }

  std::unique_ptr<LoadedKernel> load(const NativeCode& code) override {
    return std::make_unique<CudaKernel>(*gpu_, code);
  }
  Size3 choose_local_size(const KernelSignature& kernel, const NDRange& range) const override {
    return choose_gpu_local_size(kernel, range, *this);
  }
  DeviceMemory* memory() override { return &memory_; }
  std::unique_ptr<Stream> open_stream() override { return std::make_unique<CudaStream>(*gpu_); }
  Issue capture(const Issue& issue) override { return capture_graph(*gpu_, issue); }

 private:
  // With no memory object, they are about shared virtual memory, which is the host's.
  Task task_for(Copy copy) override {
    if (!copy.from.memory && !copy.to.memory) return host_.prepare(std::move(copy));
    return prepare_gpu_copy(copy, *gpu_, memory_, staging_);
  }
  Task task_for(Fill fill) override {
    return fill.to.memory ? prepare_gpu_fill(fill, *gpu_, memory_) : host_.prepare(std::move(fill));
  }
  Task task_for(Launch launch) override {
    return prepare_gpu_launch(std::move(launch), *gpu_, memory_, private_bytes_per_item_);
  }

  std::unique_ptr<Gpu> gpu_;
  Device& host_;
  Staging staging_;
  GpuMemory memory_;
  uint64_t private_bytes_per_item_ = 0;
};

int count_gpus() {
  int count = 0;
  try {
    cuda::start_driver();
    check(driver().device_count(&count), "count the GPUs");
  } catch (const std::runtime_error& error) {
    log(LogLevel::info, "no GPU: ", error.what());
  }
  return count;
}

Devices make_cuda_devices() {
  std::vector<Ref<Device>> devices;
  for (int i = 0, count = count_gpus(); i < count; ++i) {
    try {
      devices.emplace_back(new CudaDevice(std::make_unique<Gpu>(i), host_device()));
    } catch (const std::runtime_error& error) {
      log(LogLevel::info, "leaving out GPU ", i, ": ", error.what());
    }
  }
  return devices;
}

const Devices& cuda_devices() {
  static const Devices& devices = keep_as_root_devices(make_cuda_devices());
  return devices;
}

const DeviceKind cuda_kind({.type = CL_DEVICE_TYPE_GPU, .devices = cuda_devices, .least_capabilities = [] {
                              return capabilities_of(nvptx::newest_target());
                            }});

}  // namespace

}  // namespace weft
