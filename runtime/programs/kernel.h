#pragma once

#include "runtime/programs/program.h"

namespace weft {

class Kernel : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::kernel;

  /// Finds the live buffer of the context that contains an address. Returns it and the offset into it, or
  /// null.
  using FindBuffer = std::pair<Memory*, size_t> (*)(const Context& context, const void* address);

  Kernel(const Program::Use& program, size_t index);
  /// Implements clCloneKernel: the copy has the same arguments.
  Kernel(const Kernel& other);

  Program& program() const { return program_.program(); }
  Context& context() const { return program().context(); }
  const KernelSignature& signature() const { return program_.signature().kernels[index_]; }
  /// The signature on one device, which may differ if its build options did. Throws if the program was not
  /// built for the device.
  const KernelSignature& signature_on(const Device& device) const;
  /// The size of the kernel's `local` variables plus that of the local arguments that have been set.
  size_t local_bytes(const Device& device) const;
  size_t sub_group_size(const Device& device) const;

  // The caller has checked that the argument is of the right kind and size.
  void set_value(size_t index, const void* bytes);
  void set_local(size_t index, size_t size);
  void set_memory(size_t index, Memory* memory);
  /// Sets an SVM, USM or device pointer. Any address is allowed, since the kernel may never dereference it.
  /// At each launch, `find` may resolve it to a buffer, which then migrates like a buffer argument.
  void set_shared_pointer(size_t index, const void* address, FindBuffer find = nullptr);
  void set_sampler(size_t index, uint32_t flags);

  /// Called at each launch to list memory that the kernel may access through pointers that are not arguments.
  using IndirectMemory = std::function<std::vector<Ref<Memory>>()>;
  /// Replaces the list that was last set for this parameter of clSetKernelExecInfo.
  void set_indirect(cl_kernel_exec_info name, IndirectMemory list) { indirect_[name] = std::move(list); }

  bool has_all_arguments() const;
  /// True if `prepare` reads state besides the arguments: the context's allocations, or its default device
  /// queue.
  bool depends_on_context() const { return !indirect_.empty() || signature().enqueues; }
  std::vector<Ref<Memory>> memory_arguments() const;

  /// Validates a launch, chooses its code and copies the arguments. `range.local` is zeros if the application
  /// gave no local size.
  Launch prepare(Device& device, NDRange range) const;

 private:
  struct Argument {
    bool is_set = false;
    /// Not a counted reference, since a kernel must not keep its arguments alive. Each launch validates it
    /// again.
    const Handle* memory = nullptr;
    size_t offset = 0;
    bool is_shared_pointer = false;
    FindBuffer find_buffer = nullptr;
    size_t local_bytes = 0;
  };

  /// The argument at this moment, with a raw pointer replaced by its buffer and offset if it has one.
  Argument resolved(size_t index) const;
  /// The program's executable for a device, and this kernel's index in it.
  std::pair<std::shared_ptr<Executable>, size_t> code_on(const Device& device) const;
  void bind_arguments(const KernelSignature& kernel, Device& device, Launch& launch,
                      Specialization& facts) const;
  /// Adds the textures that the launch's variant reads. Returns false if one cannot be created.
  bool bind_textures(Device& device, Launch& launch) const;
  /// Needs arguments that bind_arguments has validated.
  std::vector<CheckedArgument> checked_arguments() const;

  Program::Use program_;
  size_t index_;
  std::vector<Argument> arguments_;
  Bytes block_;
  std::map<cl_kernel_exec_info, IndirectMemory> indirect_;
};

}  // namespace weft
