#include "offload/launch.h"

#include "protocol/printf.h"
#include "runtime/device/output.h"
#include "runtime/programs/executable.h"
#include "runtime/programs/nd_range.h"

namespace weft {
namespace {

const AcceleratorKernel& kernel_of(const Launch& launch) {
  return static_cast<const AcceleratorKernel&>(launch.variant->loaded());
}

Grid grid_for(const Launch& launch, const LaunchRecord& record) {
  Grid grid{std::to_array(record.box_groups), launch.local_bytes};
  const auto [count, dimension] = launch.variant->code().fusion;
  if (count == 1) return grid;
  grid.blocks[dimension] = grid.blocks[dimension] / count + grid.blocks[dimension] % count;
  grid.local_bytes = count * round_up(launch.local_bytes, memory_alignment);
  return grid;
}

/// Splits the record's work-groups into grids that are within the hardware's limit.
void dispatch_in_parts(CommandStream& stream, const Launch& launch, LaunchRecord& record,
                       const AcceleratorLimits& limits) {
  for (unsigned i = 0; i < 3; ++i) {
    while (record.box_groups[i] > limits.groups[i]) {
      LaunchRecord part = record;
      part.box_groups[i] = limits.groups[i];
      dispatch_in_parts(stream, launch, part, limits);
      record.first_group[i] += limits.groups[i];
      record.box_groups[i] -= limits.groups[i];
    }
  }
  stream.dispatch(launch, record, grid_for(launch, record));
}

void issue_launch(CommandStream& stream, const Launch& launch, const AcceleratorLimits& limits,
                  uintptr_t printf_buffer) {
  for (const auto& [image, texture] : launch.textures) {
    // An image's version misses the writes of the same command buffer, and of this kernel through a parent.
    const bool is_tracked = !launch.is_recorded && image->parent() == nullptr;
    texture->refresh(stream, is_tracked ? std::optional(image->version()) : std::nullopt);
  }
  const auto dispatch_all = [&] {
    for_each_box(launch.range, [&](LaunchRecord& record) {
      record.program_variables = launch.executable->variables();
      record.printf_buffer = printf_buffer;
      dispatch_in_parts(stream, launch, record, limits);
    });
  };
  if (stream.is_capturing()) return dispatch_all();
  kernel_of(launch).timer.run(stream, *launch.variant, item_count(launch.range), dispatch_all);
}

/// Waits for the launch, so that its output can be fetched and printed before its command ends.
void run_and_print(CommandStream& stream, const Launch& launch, const AcceleratorLimits& limits,
                   DeviceMemory& memory) {
  const Allocation output(launch.printf_bytes, printf_alignment);
  reset_printf_buffer({output.data(), output.size()});
  const std::unique_ptr<DeviceMemory::Block> buffer = memory.allocate(output.size());
  memory.upload(buffer->address(), output.data(), sizeof(PrintfHeader));
  issue_launch(stream, launch, limits, buffer->address());
  stream.drain();

  PrintfHeader header{};
  memory.download(&header, buffer->address(), sizeof header);
  const uint64_t used = std::min<uint64_t>(header.reserved, output.size() - sizeof header);
  memory.download(output.data(), buffer->address(), sizeof header + used);
  print_kernel_output({output.data(), output.size()});
}

}  // namespace

Task prepare_offload_launch(Launch launch, const AcceleratorLimits& limits, DeviceMemory& memory) {
  const AcceleratorKernel& kernel = kernel_of(launch);
  require(product(launch.range.local) <= kernel.max_group_items, CL_OUT_OF_RESOURCES,
          "the kernel uses so many registers that a work-group can have only ", kernel.max_group_items,
          " work-items");
  require(launch.local_bytes <= kernel.max_local_bytes, CL_OUT_OF_RESOURCES, "the kernel needs ",
          launch.local_bytes, " bytes of local memory, and the limit is ", kernel.max_local_bytes);
  require(kernel.private_bytes <= limits.private_bytes, CL_OUT_OF_RESOURCES, "a work-item needs ",
          kernel.private_bytes, " bytes of private memory, and the limit is ", limits.private_bytes);

  if (launch.printf_bytes == 0) {
    return {.issue = [launch = std::move(launch), &limits](
                         Stream& stream) { issue_launch(CommandStream::from(stream), launch, limits, 0); },
            .can_be_captured = true};
  }
  return {.placement = Placement::any_thread,
          .issue = [launch = std::move(launch), &limits, &memory](Stream& stream) {
            run_and_print(CommandStream::from(stream), launch, limits, memory);
          }};
}

}  // namespace weft
