#include "opencl/extensions/addresses.h"
#include "opencl/extensions/extension.h"
#include "opencl/programs/kernel.h"

namespace weft {
namespace {

/// A buffer whose address the application has asked for. It keeps nothing alive.
struct Addressed {
  Memory* buffer;
  size_t size;
};
using AddressedBuffers = AddressBook<Addressed>;

std::optional<AddressedBuffers::Found> find_addressed(const Context& context, cl_ulong address) {
  return AddressedBuffers::get().search(address, [&](const Addressed& entry) {
    const Handle* handle = entry.buffer;
    return Object::find(handle, ObjectKind::memory) != nullptr && &entry.buffer->context() == &context;
  });
}

std::pair<Memory*, size_t> addressed_buffer_at(const Context& context, const void* address) {
  const auto found = find_addressed(context, reinterpret_cast<uintptr_t>(address));
  if (!found) return {};
  return {found->entry.buffer, found->offset};
}

bool address_info(Memory& memory, cl_mem_info name, InfoReply reply) {
  if (name != cl::mem_device_address) return false;
  Memory& whole = memory.parent() != nullptr ? *memory.parent() : memory;
  const bool is_fixed =
      property_in(whole.properties(), cl::mem_device_private_address).value_or(CL_FALSE) != CL_FALSE;
  require(memory.is_buffer() && is_fixed, CL_INVALID_OPERATION,
          "the buffer was not made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
  std::vector<cl_ulong> addresses;
  for (const Ref<Device>& device : memory.context().devices()) {
    const uintptr_t start = whole.address_in(device->memory());
    if (AddressedBuffers::get().add(start, {&whole, whole.size()}))
      whole.on_destruction([start, &whole] { AddressedBuffers::get().remove(start, whole); });
    addresses.push_back(start + memory.offset());
  }
  reply.list<cl_ulong>(addresses);
  return true;
}

cl_int CL_API_CALL set_device_pointer(cl_kernel kernel, cl_uint index, cl_ulong address) {
  return guarded(
      [&] {
        Kernel& target = checked(kernel);
        check_pointer_argument(target, index, CL_INVALID_ARG_INDEX);
        target.set_shared_pointer(index, reinterpret_cast<const void*>(static_cast<uintptr_t>(address)),
                                  addressed_buffer_at);
      },
      "clSetKernelArgDevicePointerEXT");
}

bool set_device_pointers(Kernel& kernel, cl_kernel_exec_info name, ByteView value) {
  if (name != cl::kernel_exec_info_device_ptrs) return false;
  kernel.set_indirect(name, [addresses = addresses_in<cl_ulong>(value), &context = kernel.context()] {
    std::vector<Ref<Memory>> buffers;
    for (const cl_ulong address : addresses)
      if (const auto found = find_addressed(context, address)) buffers.emplace_back(found->entry.buffer);
    return buffers;
  });
  return true;
}

}  // namespace

/// No buffer ever moves within a device, so the property changes nothing else.
Extension buffer_device_address_extension() {
  return {.name = "cl_ext_buffer_device_address",
          .version = CL_MAKE_VERSION(1, 0, 2),
          .functions = {{"clSetKernelArgDevicePointerEXT", set_device_pointer}},
          .memory_info = address_info,
          .buffer_property = [](cl_mem_properties name,
                                cl_mem_properties) { return name == cl::mem_device_private_address; },
          .kernel_exec_info = set_device_pointers};
}

}  // namespace weft
