// Declarations for cl_khr_command_buffer and cl_khr_command_buffer_mutable_dispatch, and a fixture that has
// one command buffer.
#pragma once

#include "fixture.h"

namespace weft::test::recording {

using Handle = struct Recording*;
using Command = struct Recorded*;
using Properties = const cl_properties*;
using Sizes = const size_t*;

/// Mirrors cl_mutable_dispatch_arg_khr.
struct Value {
  cl_uint index;
  size_t size;
  const void* bytes;
};

/// Mirrors cl_mutable_dispatch_config_khr.
struct Change {
  Command command;
  cl_uint argument_count = 0, svm_count = 0, info_count = 0, dimensions = 0;
  const Value *arguments = nullptr, *svm = nullptr, *infos = nullptr;
  Sizes offset = nullptr, global = nullptr, local = nullptr;
};

/// A clCommand*KHR function. `Own` are the parameters that are specific to its kind of command.
template <class... Own>
using Recorder = Offered<cl_int(Handle, cl_command_queue, Properties, Own..., cl_uint, const cl_uint*,
                                cl_uint*, Command*)>;

inline constexpr Offered<Handle(cl_uint, const cl_command_queue*, Properties, cl_int*)> create_buffer{
    "clCreateCommandBufferKHR"};
inline constexpr Offered<cl_int(Handle)> finalize{"clFinalizeCommandBufferKHR"},
    release{"clReleaseCommandBufferKHR"};
inline constexpr Offered<cl_int(cl_uint, const cl_command_queue*, Handle, cl_uint, const cl_event*,
                                cl_event*)>
    replay{"clEnqueueCommandBufferKHR"};
inline constexpr Offered<cl_int(Handle, cl_uint, const cl_uint*, const Change* const*)> update{
    "clUpdateMutableCommandsKHR"};
inline constexpr Recorder<cl_kernel, cl_uint, Sizes, Sizes, Sizes> record_launch{"clCommandNDRangeKernelKHR"};
inline constexpr Recorder<cl_mem, cl_mem, size_t, size_t, size_t> record_copy{"clCommandCopyBufferKHR"};
inline constexpr Recorder<cl_mem, const void*, size_t, size_t, size_t> record_fill{"clCommandFillBufferKHR"};
inline constexpr Recorder<void*, const void*, size_t> record_svm_copy{"clCommandSVMMemcpyKHR"};
inline constexpr cl_properties simultaneous_and_mutable[] = {0x1293, 3, 0};
inline constexpr cl_int invalid_command_buffer = -1138, invalid_sync_points = -1139;

class CommandBuffers : public Api {
 protected:
  void TearDown() override { release(commands_); }

  Command record(cl_kernel kernel, size_t items) const {
    Command command = nullptr;
    explain(record_launch(commands_, nullptr, nullptr, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                          nullptr, &command),
            "clCommandNDRangeKernelKHR");
    return command;
  }
  cl_int enqueue(const WaitList& waits = {}) const {
    return replay(0, nullptr, commands_, waits.size(), waits.empty() ? nullptr : waits.data(), nullptr);
  }
  cl_int change(const std::vector<const Change*>& changes) const {
    return update(commands_, changes.size(), std::vector<cl_uint>(changes.size()).data(), changes.data());
  }

  cl_command_queue queue_ = queue();
  Handle commands_ = create(create_buffer, 1, &queue_, simultaneous_and_mutable);
};

}  // namespace weft::test::recording
