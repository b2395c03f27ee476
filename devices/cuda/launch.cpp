#include "cuda/launch.h"

#include <cstring>

#include "cuda/module.h"
#include "protocol/printf.h"
#include "runtime/device/output.h"
#include "runtime/programs/executable.h"
#include "runtime/programs/nd_range.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

/// The most groups that one of CUDA's launches has in each dimension.
constexpr uint64_t max_grid[] = {INT32_MAX, 65535, 65535};

const CudaKernel& kernel_of(const Launch& launch) {
  return static_cast<const CudaKernel&>(launch.variant->loaded());
}

void launch_box(const Launch& launch, cuda::Stream stream, LaunchRecord& record) {
  for (unsigned i = 0; i < 3; ++i) {
    while (record.box_groups[i] > max_grid[i]) {
      LaunchRecord part = record;
      part.box_groups[i] = max_grid[i];
      launch_box(launch, stream, part);
      record.first_group[i] += max_grid[i];
      record.box_groups[i] -= max_grid[i];
    }
  }
  void* parameters[] = {&record, const_cast<uint8_t*>(launch.arguments.data())};
  check(driver().launch(kernel_of(launch).function(), record.box_groups[0], record.box_groups[1],
                        record.box_groups[2], record.local_size[0], record.local_size[1],
                        record.local_size[2], launch.local_bytes, stream, parameters, nullptr),
        "launch a kernel");
}

void issue(const Launch& launch, Gpu& gpu, Stream& line, uintptr_t printf_buffer) {
  const Gpu::Current current(gpu);
  cuda::Stream stream = CudaStream::handle_of(line);
  const auto launch_boxes = [&] {
    for_each_box(launch.range, [&](LaunchRecord& record) {
      record.program_variables = launch.executable->variables();
      record.printf_buffer = printf_buffer;
      launch_box(launch, stream, record);
    });
  };
  if (CudaStream::is_captured(line)) return launch_boxes();
  kernel_of(launch).timer().run(gpu, stream, *launch.variant, item_count(launch.range), launch_boxes);
}

void run_and_print(const Launch& launch, Gpu& gpu, GpuMemory& memory, Stream& stream) {
  const Allocation output(launch.printf_bytes, printf_alignment);
  reset_printf_buffer({output.data(), output.size()});
  const std::unique_ptr<DeviceMemory::Block> buffer = memory.allocate(output.size());
  memory.upload(buffer->address(), output.data(), sizeof(PrintfHeader));
  issue(launch, gpu, stream, buffer->address());
  stream.drain();

  PrintfHeader header{};
  memory.download(&header, buffer->address(), sizeof header);
  const uint64_t used = std::min<uint64_t>(header.reserved, output.size() - sizeof header);
  memory.download(output.data(), buffer->address(), sizeof header + used);
  print_kernel_output({output.data(), output.size()});
}

}  // namespace

Task prepare_gpu_launch(Launch launch, Gpu& gpu, GpuMemory& memory, uint64_t private_bytes_per_item) {
  const CudaKernel& kernel = kernel_of(launch);
  require(product(launch.range.local) <= kernel.max_group_items(), CL_OUT_OF_RESOURCES,
          "the GPU has registers for only ", kernel.max_group_items(),
          " work-items of the kernel in a group");
  require(launch.local_bytes <= kernel.max_local_bytes(), CL_OUT_OF_RESOURCES, "the kernel needs ",
          launch.local_bytes, " bytes of local memory, and can have ", kernel.max_local_bytes());
  require(kernel.private_bytes() <= private_bytes_per_item, CL_OUT_OF_RESOURCES, "a work-item needs ",
          kernel.private_bytes(), " bytes of private memory, and can have ", private_bytes_per_item);

  if (launch.printf_bytes == 0)
    return {.issue = [launch = std::move(launch), &gpu](Stream& stream) { issue(launch, gpu, stream, 0); },
            .can_be_captured = true};
  return {.placement = Placement::any_thread,
          .issue = [launch = std::move(launch), &gpu, &memory](Stream& stream) {
            run_and_print(launch, gpu, memory, stream);
          }};
}

}  // namespace weft
