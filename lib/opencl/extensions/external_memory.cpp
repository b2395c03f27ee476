// The imported allocation is the copy of the memory object on one device. Other devices and the host get
// their copies by migration, as for any memory object.
#include "opencl/extensions/external_memory.h"

#include "opencl/commands/enqueue.h"
#include "opencl/extensions/extension.h"

namespace weft {
namespace {

Devices associated_devices(const Context& context, const std::vector<cl_mem_properties>& properties) {
  const Devices listed = devices_in_property(properties, cl::mem_device_handle_list, context);
  return listed.empty() ? context.devices() : listed;
}

/// An acquire makes the imported allocation the only copy that is up to date. A release brings it up to date.
template <bool Acquires>
cl_int CL_API_CALL hand_over(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
                             const cl_event* waits, cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        Task task;
        std::vector<ImportedBlock*> blocks;
        for (cl_mem given : checked_list(count, objects, "mem_objects")) {
          Memory& memory = checked(given);
          require(memory.imported() != nullptr, CL_INVALID_MEM_OBJECT,
                  "the memory object was not created from an external handle");
          require(&memory.context() == &enqueue.context() &&
                      std::ranges::count(associated_devices(memory.context(), memory.properties()),
                                         Ref(enqueue.device())) != 0,
                  CL_INVALID_COMMAND_QUEUE, "the memory object was not imported for the queue's device");
          task.accesses.push_back(
              {memory, 0, memory.size(), Acquires ? Intent::overwrite : Intent::read, memory.importer()});
          if (memory.importer() == enqueue.device().memory()) blocks.push_back(memory.imported());
        }
        enqueue.check_no_wait_has_failed();
        if (blocks.size() != count) {
          // Another device's memory must not be touched before this stream's earlier commands have ended.
          task.run = [] {};
          task.placement = Placement::any_thread;
        } else if (count != 0) {
          task.issue = [blocks](Stream& stream) {
            for (ImportedBlock* block : blocks) Acquires ? block->acquire(stream) : block->release(stream);
          };
        }
        enqueue.submit(Acquires ? CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR
                                : CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR,
                       std::move(task));
      },
      Acquires ? "clEnqueueAcquireExternalMemObjectsKHR" : "clEnqueueReleaseExternalMemObjectsKHR");
}

}  // namespace

std::optional<MemoryImport> read_memory_import(const Context& context,
                                               const std::vector<cl_mem_properties>& properties) {
  const std::optional<cl_mem_properties> descriptor =
      property_in(properties, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
  require(descriptor || !property_in(properties, cl::mem_device_handle_list), CL_INVALID_PROPERTY,
          "CL_MEM_DEVICE_HANDLE_LIST_KHR is given without an external handle");
  if (!descriptor) return std::nullopt;
  const Devices devices = associated_devices(context, properties);
  for (const Ref<Device>& device : devices)
    require(device->has(Feature::opaque_fd_memory), CL_INVALID_DEVICE, device->properties().name,
            " cannot import memory. Name those that can in CL_MEM_DEVICE_HANDLE_LIST_KHR");
  return MemoryImport{devices.front()->memory(), static_cast<int>(*descriptor)};
}

Extension external_memory_extension() {
  const auto platform_info = [](cl_platform_info name, InfoReply reply) {
    return answer_list_if<cl_uint>(name == CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, reply, {});
  };
  const auto device_info = [](const Device&, cl_device_info name, InfoReply reply) {
    return answer_if<cl_uint>(name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ||
                                  name == cl::device_external_memory_import_assume_linear_images_handle_types,
                              reply, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
  };
  return {.name = "cl_khr_external_memory",
          .version = CL_MAKE_VERSION(1, 0, 1),
          .is_offered = if_device_has<Feature::opaque_fd_memory>,
          .functions = {{"clEnqueueAcquireExternalMemObjectsKHR", hand_over<true>},
                        {"clEnqueueReleaseExternalMemObjectsKHR", hand_over<false>}},
          .platform_info = platform_info,
          .device_info = device_info};
}

}  // namespace weft
