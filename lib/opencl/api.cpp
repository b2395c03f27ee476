#include "opencl/api.h"

namespace weft {
namespace {

thread_local Call* current_call = nullptr;

}  // namespace

Call::Call(const char* name) : name_(name), outer_(std::exchange(current_call, this)) {}

Call::~Call() { current_call = outer_; }

void Call::belongs_to(const Context& context) {
  if (current_call->context_ == nullptr) current_call->context_ = &context;
}

cl_int Call::failed() const noexcept {
  const Failure failure = current_failure();
  // The context is looked up again, since a callback may have released it during the call.
  report(static_cast<const Context*>(Object::find(context_, ObjectKind::context)), name_, failure.reason);
  return failure.code;
}

cl_int status_at_exit(std::string_view entry_point) {
  return entry_point.starts_with("clRelease") ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

const char* name_of(ObjectKind kind) {
  constexpr std::array names{"platform",      "device",         "context",         "queue",
                             "memory object", "sampler",        "program",         "kernel",
                             "event",         "command buffer", "mutable command", "semaphore"};
  return names[static_cast<size_t>(kind)];
}

Memory& checked_buffer(cl_mem buffer) {
  Memory& memory = checked(buffer);
  require(memory.is_buffer(), CL_INVALID_MEM_OBJECT, "the memory object is not a buffer");
  return memory;
}

Image& checked_image(cl_mem image) {
  Memory& memory = checked(image);
  require(memory.is_image(), CL_INVALID_MEM_OBJECT, "the memory object is not an image");
  return static_cast<Image&>(memory);
}

Pipe& checked_pipe(cl_mem pipe) {
  Memory& memory = checked(pipe);
  require(memory.type() == CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
  return static_cast<Pipe&>(memory);
}

Queue& checked_host_queue(Queue& queue) {
  require(!queue.is_on_device(), CL_INVALID_COMMAND_QUEUE,
          "the queue is an on-device queue, which only kernels can use");
  return queue;
}

void require_feature(const Device& device, Feature feature, const char* name) {
  require(device.has(feature), CL_INVALID_OPERATION, "the device does not support ", name);
}

std::vector<const Capabilities*> require_feature(const Context& context, Feature feature, const char* name) {
  std::vector<const Capabilities*> devices = context.capabilities_with(feature);
  require(!devices.empty(), CL_INVALID_OPERATION, "no device in the context supports ", name);
  return devices;
}

void require_svm(const Device& device) {
  require(device.capabilities().memory.svm != 0, CL_INVALID_OPERATION,
          "the device does not support shared virtual memory");
}

void require_svm(const Context& context) {
  require(context.svm_of_any_device() != 0, CL_INVALID_OPERATION,
          "no device in the context supports shared virtual memory");
}

Devices devices_in_property(const std::vector<cl_properties>& list, cl_properties name,
                            const Context& context) {
  const std::span<const cl_properties> words = words_of_property(list, name);
  require(words.size() != 1, CL_INVALID_DEVICE, "the list of devices is empty");
  Devices devices;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    Device& device = checked(reinterpret_cast<cl_device_id>(static_cast<uintptr_t>(words[i])));
    require(context.has(device), CL_INVALID_DEVICE, "a listed device is not in the context");
    devices.emplace_back(device);
  }
  return devices;
}

void check_platform(cl_platform_id platform) {
  if (platform != nullptr) checked(platform);
}

}  // namespace weft
