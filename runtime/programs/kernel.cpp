#include "runtime/programs/kernel.h"

#include <algorithm>
#include <cstring>

#include "runtime/memory/image.h"
#include "runtime/programs/nd_range.h"
#include "runtime/schedule/queue.h"
#include "support/settings.h"

namespace weft {
namespace {

template <class T>
void write_slot(Bytes& block, const KernelArgument& argument, T value) {
  std::memcpy(&block[argument.offset], &value, sizeof value);
}

/// A `const` pointer does not count as read-only, since the kernel may cast the qualifier away.
Intent intent_of(const KernelArgument& argument, const Memory& memory) {
  const bool only_reads = argument.kind == ArgumentKind::constant_pointer ||
                          (argument.access == Access::read_only && memory.is_image()) ||
                          memory.kernels_only_read();
  return only_reads ? Intent::read : Intent::update;
}

bool is_for(ArgumentKind kind, const Memory& memory) {
  return memory.is_buffer() ? !is_opaque(kind)
                            : kind == (memory.is_image() ? ArgumentKind::image : ArgumentKind::pipe);
}

bool has_aligned_pointers(const KernelSignature& kernel, const Bytes& block) {
  return std::ranges::all_of(kernel.arguments, [&](const KernelArgument& argument) {
    const bool is_pointer =
        argument.kind == ArgumentKind::global_pointer || argument.kind == ArgumentKind::constant_pointer;
    return !is_pointer || block[argument.offset] % pointer_alignment == 0;  // Tests the pointer's low byte.
  });
}

/// The host addresses that a kernel can access through one argument. A raw pointer has all of them.
struct AddressRange {
  uint32_t argument;
  uintptr_t first;
  uintptr_t end;
};

std::vector<uint32_t> disjoint_arguments(const std::vector<AddressRange>& ranges) {
  std::vector<uint32_t> disjoint;
  disjoint.reserve(ranges.size());
  for (const AddressRange& one : ranges) {
    const auto overlaps = [&](const AddressRange& other) {
      return &other != &one && other.first < one.end && one.first < other.end;
    };
    if (std::ranges::none_of(ranges, overlaps)) disjoint.push_back(one.argument);
  }
  return disjoint;
}

/// Chooses or checks the local size of a kernel that requires a number of sub-groups.
void fit_sub_group_count(const KernelSignature& kernel, size_t sub_group_size, NDRange& range) {
  if (range.local == Size3{}) range.local = required_local_size(kernel);
  if (range.local == Size3{}) range.local = {kernel.required_sub_group_count * sub_group_size, 1, 1};
  require(round_up(product(range.local), sub_group_size) / sub_group_size == kernel.required_sub_group_count,
          CL_INVALID_WORK_GROUP_SIZE, "the kernel requires ", kernel.required_sub_group_count,
          " sub-groups of ", sub_group_size, " work-items in a group");
}

/// Tells the compiler which buffers are large, and whether together they exceed the cache.
void add_facts_of_sizes(const std::vector<AddressRange>& ranges, uint64_t cache_bytes,
                        Specialization& facts) {
  constexpr uint64_t large_bytes = 8 << 20;
  // A cache larger than this is usually shared with other virtual machines.
  constexpr uint64_t most_cache_bytes = 64 << 20;
  uint64_t total = 0;
  facts.small_buffers = true;
  for (const AddressRange& range : ranges) {
    const uint64_t bytes = range.end - range.first;
    facts.small_buffers &= bytes < small_buffer_limit;
    if (range.first == 0) continue;  // A raw pointer, whose size is unknown.
    total += bytes;
    if (bytes > large_bytes) facts.large_arguments.push_back(range.argument);
  }
  facts.exceeds_cache =
      !facts.large_arguments.empty() && total > std::min(cache_bytes + cache_bytes / 2, most_cache_bytes);
}

}  // namespace

Kernel::Kernel(const Program::Use& program, size_t index)
    : Object(object_kind),
      program_(program),
      index_(index),
      arguments_(signature().arguments.size()),
      block_(signature().argument_block_bytes) {
  require(program.is_on_every_device(index), CL_INVALID_KERNEL_DEFINITION, "the kernel '", signature().name,
          "' is missing or has other arguments on some of the program's devices");
  for (const Ref<Device>& device : program.program().devices()) {
    if (!program.executable_on(*device)) continue;
    const auto [executable, there] = code_on(*device);
    executable->variants_of(there).expect_launches();
  }
}

Kernel::Kernel(const Kernel& other)
    : Object(object_kind),
      program_(other.program_),
      index_(other.index_),
      arguments_(other.arguments_),
      block_(other.block_),
      indirect_(other.indirect_) {}

std::pair<std::shared_ptr<Executable>, size_t> Kernel::code_on(const Device& device) const {
  std::shared_ptr<Executable> executable = program_.executable_on(device);
  require(executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program was not built for the device");
  if (&executable->signature() == &program_.signature()) return {std::move(executable), index_};
  const auto& kernels = executable->signature().kernels;
  const size_t index = std::ranges::find(kernels, signature().name, &KernelSignature::name) - kernels.begin();
  return {std::move(executable), index};
}

const KernelSignature& Kernel::signature_on(const Device& device) const {
  const auto [executable, index] = code_on(device);
  return executable->signature().kernels[index];
}

size_t Kernel::local_bytes(const Device& device) const {
  size_t bytes = signature_on(device).local_bytes;
  for (const Argument& argument : arguments_) bytes += std::min(argument.local_bytes, SIZE_MAX - bytes);
  return bytes;
}

size_t Kernel::sub_group_size(const Device& device) const {
  return sub_group_size_on(device.capabilities(), signature_on(device));
}

void Kernel::set_value(size_t index, const void* bytes) {
  const KernelArgument& argument = signature().arguments[index];
  std::copy_n(static_cast<const uint8_t*>(bytes), argument.size, block_.begin() + argument.offset);
  arguments_[index] = {.is_set = true};
}

void Kernel::set_local(size_t index, size_t size) {
  arguments_[index] = {.is_set = true, .local_bytes = size};
}

void Kernel::set_memory(size_t index, Memory* memory) {
  write_slot(block_, signature().arguments[index], nullptr);
  arguments_[index] = {.is_set = true, .memory = memory};
}

void Kernel::set_shared_pointer(size_t index, const void* address, FindBuffer find) {
  write_slot(block_, signature().arguments[index], address);
  arguments_[index] = {.is_set = true, .is_shared_pointer = address != nullptr, .find_buffer = find};
}

Kernel::Argument Kernel::resolved(size_t index) const {
  const Argument& given = arguments_[index];
  if (!given.is_shared_pointer || given.find_buffer == nullptr) return given;
  const void* address = nullptr;
  std::memcpy(&address, &block_[signature().arguments[index].offset], sizeof address);
  const auto [memory, offset] = given.find_buffer(context(), address);
  return memory != nullptr ? Argument{.is_set = true, .memory = memory, .offset = offset} : given;
}

void Kernel::set_sampler(size_t index, uint32_t flags) { set_value(index, &flags); }

bool Kernel::has_all_arguments() const { return std::ranges::all_of(arguments_, &Argument::is_set); }

std::vector<Ref<Memory>> Kernel::memory_arguments() const {
  std::vector<Ref<Memory>> live;
  for (size_t i = 0; i < arguments_.size(); ++i)
    if (Object* memory = Object::find(resolved(i).memory, ObjectKind::memory))
      live.emplace_back(static_cast<Memory*>(memory));
  return live;
}

void Kernel::bind_arguments(const KernelSignature& kernel, Device& device, Launch& launch,
                            Specialization& facts) const {
  DeviceMemory* where = device.memory();
  std::vector<AddressRange> ranges;
  ranges.reserve(arguments_.size());
  launch.arguments = block_;
  launch.local_bytes = kernel.local_bytes;
  launch.accesses.reserve(arguments_.size());
  for (uint32_t i = 0; i < arguments_.size(); ++i) {
    const Argument given = resolved(i);
    const KernelArgument& argument = kernel.arguments[i];
    require(given.is_set, CL_INVALID_KERNEL_ARGS, "argument ", i, " of '", kernel.name, "' is not set");
    if (argument.kind == ArgumentKind::local_pointer) {
      const size_t offset = round_up(launch.local_bytes, memory_alignment);
      write_slot(launch.arguments, argument, offset);
      launch.local_bytes = offset + given.local_bytes;
    } else if (argument.kind == ArgumentKind::sampler) {
      facts.known_arguments.push_back(
          {i, decode<uint32_t>(ByteView(block_).subspan(argument.offset, argument.size))});
    } else if (given.is_shared_pointer) {
      require(given.find_buffer != nullptr || where == nullptr || where->shares_addresses(),
              CL_INVALID_OPERATION, "argument ", i, " of '", kernel.name,
              "' is in shared virtual memory, which the device cannot access");
      ranges.push_back({i, 0, UINTPTR_MAX});
    } else if (given.memory != nullptr) {
      auto* memory = static_cast<Memory*>(Object::find(given.memory, ObjectKind::memory));
      require(memory != nullptr && is_for(argument.kind, *memory), CL_INVALID_KERNEL_ARGS, "argument ", i,
              " of '", kernel.name, "' has been released");
      require(memory->is_within_reach_of(where), CL_INVALID_OPERATION, "argument ", i, " of '", kernel.name,
              "' is in shared virtual memory, which the device cannot access");
      launch.accesses.push_back({memory, 0, memory->size(), intent_of(argument, *memory), where});
      const auto first = reinterpret_cast<uintptr_t>(memory->data());
      ranges.push_back({i, first, first + memory->size()});
      if (!memory->is_image()) {
        write_slot(launch.arguments, argument, memory->address_in(where) + given.offset);
      } else {
        auto& image = static_cast<Image&>(*memory);
        write_slot(launch.arguments, argument, image.descriptor_in(where));
        facts.known_arguments.push_back({i, image.format_on(device)});
      }
    }
  }
  for (const auto& [name, list] : indirect_) {
    for (Ref<Memory>& memory : list())
      launch.accesses.push_back({memory, 0, memory->size(), Intent::update, where});
  }
  facts.disjoint_arguments = disjoint_arguments(ranges);
  if (device.properties().specializes_on_buffer_sizes)
    add_facts_of_sizes(ranges, device.properties().cache_bytes, facts);
}

bool Kernel::bind_textures(Device& device, Launch& launch) const {
  if (launch.variant == nullptr || !device.capabilities().images.has_textures) return true;
  for (const uint32_t index : launch.variant->code().filtered_images) {
    auto& image = static_cast<Image&>(*Object::find(arguments_.at(index).memory, ObjectKind::memory));
    if ((image.format_on(device) & has_textures_flag) == 0) continue;
    Texture* texture = image.texture_in(*device.memory());
    if (texture == nullptr) return false;
    launch.textures.push_back({&image, texture});
  }
  return true;
}

std::vector<CheckedArgument> Kernel::checked_arguments() const {
  std::vector<CheckedArgument> checked(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument given = resolved(i);
    if (const auto* memory = static_cast<const Memory*>(given.memory))
      checked[i] = {{reinterpret_cast<uintptr_t>(memory->data()), memory->size()},
                    memory->kernels_only_read()};
    else if (!given.is_shared_pointer)
      checked[i].extent.size = given.local_bytes;
  }
  return checked;
}

Launch Kernel::prepare(Device& device, NDRange range) const {
  auto [executable, index] = code_on(device);
  const KernelSignature& kernel = executable->signature().kernels[index];
  const size_t local = local_bytes(device);
  require(local <= device.limits().local_bytes, CL_OUT_OF_RESOURCES, "the kernel needs ", local,
          " bytes of local memory, and the device has ", device.limits().local_bytes);

  if (kernel.required_sub_group_count != 0) fit_sub_group_count(kernel, sub_group_size(device), range);
  check_local_size(kernel, range, device.limits());
  Launch launch;
  Specialization facts{.checked = settings().check};
  if (kernel.uses_sub_groups) facts.sub_group_size = sub_group_size(device);
  bind_arguments(kernel, device, launch, facts);
  if (facts.checked) launch.checked_arguments = checked_arguments();
  facts.aligned_pointers =
      device.properties().specializes_on_alignment && has_aligned_pointers(kernel, launch.arguments);
  if (kernel.enqueues) launch.has_default_queue = !!context().queues().default_on(device);
  if (item_count(range) != 0) executable->choose_variant(launch, index, device, range, std::move(facts));
  // Without a texture, the image has another format for the compiler.
  return bind_textures(device, launch) ? std::move(launch) : prepare(device, range);
}

}  // namespace weft
