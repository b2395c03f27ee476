#pragma once

#include "runtime/programs/program.h"

namespace weft {

class Kernel : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::kernel;

  /// Returns the live buffer of the context that an address points into, or null, and the offset in it.
  using FindBuffer = std::pair<Memory*, size_t> (*)(const Context& context, const void* address);

  Kernel(const Program::Use& program, size_t index);
  /// A clone, with the same arguments.
  Kernel(const Kernel& other);

  Program& program() const { return program_.program(); }
  Context& context() const { return program().context(); }
  const KernelSignature& signature() const { return program_.signature().kernels[index_]; }
  /// What holds on one device, whose build options may have differed. Throws if there is no build for it.
  const KernelSignature& signature_on(const Device& device) const;
  /// Its own local variables, and the local arguments that are set.
  size_t local_bytes(const Device& device) const;
  size_t sub_group_size(const Device& device) const;

  // The caller has checked that the argument is of the right kind and size.
  void set_value(size_t index, const void* bytes);
  void set_local(size_t index, size_t size);
  void set_memory(size_t index, Memory* memory);
  /// Any address is allowed, since the kernel may never follow it. If `find` gives a buffer for it at a
  /// launch, the launch uses that buffer.
  void set_shared_pointer(size_t index, const void* address, FindBuffer find = nullptr);
  void set_sampler(size_t index, uint32_t flags);

  /// Lists, at each launch, memory that the kernel may reach through pointers that are not arguments.
  using IndirectMemory = std::function<std::vector<Ref<Memory>>()>;
  /// Takes the place of the list that was last given under that name.
  void set_indirect(cl_kernel_exec_info name, IndirectMemory list) { indirect_[name] = std::move(list); }

  bool has_all_arguments() const;
  /// Whether `prepare` reads more than the arguments: the context's allocations, or its default device queue.
  bool depends_on_context() const { return !indirect_.empty() || signature().enqueues; }
  std::vector<Ref<Memory>> memory_arguments() const;

  /// Checks the launch against the kernel, gets code for it, and takes a copy of the arguments.
  /// `range.local` is zeros if the application gave no local size.
  Launch prepare(Device& device, NDRange range) const;

 private:
  struct Argument {
    bool is_set = false;
    /// The specification forbids a kernel to keep its arguments alive, so this is checked at each launch.
    const Handle* memory = nullptr;
    size_t offset = 0;
    bool is_shared_pointer = false;
    FindBuffer find_buffer = nullptr;
    size_t local_bytes = 0;
  };

  /// The argument as a launch sees it: a pointer into a buffer has become that buffer and an offset.
  Argument resolved(size_t index) const;
  std::pair<std::shared_ptr<Executable>, size_t> code_on(const Device& device) const;
  void bind_arguments(const KernelSignature& kernel, Device& device, Launch& launch,
                      Specialization& facts) const;
  /// Needs the arguments bound.
  void prepare_checks(Launch& launch) const;

  Program::Use program_;
  size_t index_;
  std::vector<Argument> arguments_;
  Bytes block_;
  std::map<cl_kernel_exec_info, IndirectMemory> indirect_;
};

}  // namespace weft
