#include "opencl/extensions/addresses.h"
#include "opencl/extensions/extension.h"
#include "opencl/programs/kernel.h"

namespace weft {
namespace {

/// A buffer whose device address the application has queried. The entry does not keep the buffer alive.
struct Addressed {
  Memory* buffer;
  size_t size;

  static constexpr bool may_overlap = true;  ///< Buffers with CL_MEM_USE_HOST_PTR can.
  bool is_in(const Context& context) const {
    const Handle* handle = buffer;
    return Object::find(handle, ObjectKind::memory) != nullptr && &buffer->context() == &context;
  }
};
using AddressedBuffers = AddressBook<Addressed>;

bool address_info(Memory& memory, cl_mem_info name, InfoReply reply) {
  if (name != cl::mem_device_address) return false;
  Memory& whole = memory.parent() != nullptr ? *memory.parent() : memory;
  const bool is_fixed =
      property_in(whole.properties(), cl::mem_device_private_address).value_or(CL_FALSE) != CL_FALSE;
  require(memory.is_buffer() && is_fixed, CL_INVALID_OPERATION,
          "the buffer was not created with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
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
                                  AddressedBuffers::buffer_at);
      },
      "clSetKernelArgDevicePointerEXT");
}

bool set_device_pointers(Kernel& kernel, cl_kernel_exec_info name, ByteView value) {
  if (name != cl::kernel_exec_info_device_ptrs) return false;
  kernel.set_indirect(name, [addresses = addresses_in<cl_ulong>(value), &context = kernel.context()] {
    std::vector<Ref<Memory>> buffers;
    for (const cl_ulong address : addresses)
      if (const auto found = AddressedBuffers::get().find(context, address))
        buffers.emplace_back(found->entry.buffer);
    return buffers;
  });
  return true;
}

}  // namespace

/// CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT only permits the query: every buffer has a fixed address on each device
/// anyway.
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
