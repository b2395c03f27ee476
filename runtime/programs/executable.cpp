#include "runtime/programs/executable.h"

#include <algorithm>
#include <cstring>

#include "abi/launch_record.h"
#include "runtime/programs/nd_range.h"
#include "runtime/schedule/trace.h"

namespace weft {
namespace {

/// False if a variant of the kernel depends on something that cannot be guessed: an image format, a sampler
/// or a sub-group size.
bool can_be_guessed(const KernelSignature& kernel) {
  return !kernel.uses_sub_groups &&
         std::ranges::none_of(kernel.arguments, [](const KernelArgument& argument) {
           return argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::sampler;
         });
}

}  // namespace

Executable::Executable(Device& device, std::shared_ptr<const ProgramBinary> binary)
    : device_(device), binary_(std::move(binary)) {
  for (size_t i = 0; i < signature().kernels.size() + signature().blocks.size(); ++i) {
    kernels_.emplace_back(signature_of(i), device,
                          std::make_shared<KernelSource>(source_of(signature_of(i).name)));
  }
}

std::string Executable::trial_compile(bool lists_resources) const {
  const Capabilities& device = device_->capabilities();
  lists_resources &= device.has(Feature::nvidia_dialect);
  std::string lines;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const KernelSignature& kernel = signature_of(i);
    if (!kernel.needs_trial_compilation && !lists_resources) continue;
    const Specialization facts{.sub_group_size =
                                   kernel.uses_sub_groups ? sub_group_size_on(device, kernel) : 0};
    const auto loaded = device_->load(source_of(kernel.name).generate(facts, {}, Effort::none));
    if (lists_resources)
      lines += concat("kernel '", kernel.name, "': ", loaded->resources(), ", ", kernel.local_bytes,
                      " bytes of local memory\n");
  }
  return lines;
}

ProgramBinary Executable::binary() const {
  ProgramBinary binary = *binary_;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const KernelSource source = source_of(signature_of(i).name);
    kernels_[i].for_each([&](const Variant& variant) {
      if (source.is_stored(variant.specialization())) return;
      binary.variants.push_back({signature_of(i).name, device_->capabilities().target,
                                 variant.specialization(), variant.contest().standings()});
    });
  }
  return binary;
}

const KernelSignature& Executable::signature_of(size_t kernel) const {
  const size_t count = signature().kernels.size();
  return kernel < count ? signature().kernels[kernel] : signature().blocks.at(kernel - count);
}

void Executable::choose_variant(Launch& launch, size_t kernel, const Device& device, const NDRange& range,
                                Specialization facts) {
  const KernelSignature& signature = signature_of(kernel);
  launch.executable = shared_from_this();
  launch.kernel = &signature;
  if (signature.uses_printf) launch.printf_bytes = device.limits().printf_bytes;
  initialize_variables();
  Variants& variants = kernels_[kernel];
  for (Grouping grouping = facts.checked ? Grouping::observed : grouping_of(signature);;) {
    launch.range = arrange(signature, grouping, range, device, facts);
    facts.fusion = offer_fusion(launch, facts, device);
    if (variants.is_empty()) speculate_on_other_kernels(kernel, range, facts);
    launch.variant = &variants.choose(facts, launch.arguments, item_count(range));
    // A work-item that spins may be waiting for another of its group, so the groups matter after all.
    if (launch.variant->code().may_wait && grouping == Grouping::free)
      grouping = Grouping::observed;
    else if (!rearrange(launch.variant->code(), facts))
      break;
  }
  if (!launch.variant->take_first_use()) return;
  launch.variant->describe_in_log(signature.name);
  if (is_tracing()) source_of(signature.name).add_to_trace(*launch.variant);
}

void Executable::speculate_on_other_kernels(size_t kernel, const NDRange& range,
                                            const Specialization& facts) {
  constexpr size_t most_guesses = 3;  // Each guess starts a compiler process.
  const size_t idle_cores = device_->properties().compute_units - 1;
  std::vector<size_t> others;
  for (size_t i = 1; i < kernels_.size() && others.size() < std::min(idle_cores, most_guesses); ++i) {
    const size_t other = (kernel + i) % kernels_.size();
    if (kernels_[other].awaits_first_launch() && can_be_guessed(signature_of(other))) others.push_back(other);
  }
  if (others.empty() || facts.checked || !facts.large_arguments.empty() || facts.fusion.most > 1 ||
      !binary_->variants.empty() || source_of(signature_of(kernel).name).find(facts))
    return;

  for (const size_t other : others) {
    Specialization guess = usual_launch(signature_of(other), {});
    guess.small_buffers = facts.small_buffers;
    guess.aligned_pointers = facts.aligned_pointers;
    arrange(signature_of(other), grouping_of(signature_of(other)), range, *device_, guess);
    kernels_[other].compile_speculatively(std::move(guess));
  }
}

void Executable::initialize_variables() {
  if (signature().variable_bytes == 0) return;
  const std::scoped_lock lock(variables_mutex_);
  if (initializer_) return;
  require(signature().variable_bytes <= device_->limits().allocation_bytes(), CL_OUT_OF_RESOURCES,
          "the program-scope variables need ", signature().variable_bytes,
          " bytes, which is more than the device can allocate");
  const auto alignment =
      static_cast<size_t>(std::max<uint64_t>(signature().variable_alignment, memory_alignment));
  Allocation zeros(signature().variable_bytes, alignment);
  std::memset(zeros.data(), 0, zeros.size());
  if (DeviceMemory* memory = device_->memory()) {
    device_variables_ = memory->allocate(zeros.size() + alignment - memory_alignment);
    variables_address_ = round_up<uintptr_t>(device_variables_->address(), alignment);
    memory->upload(variables_address_, zeros.data(), zeros.size());
  } else {
    host_variables_ = std::move(zeros);
    variables_address_ = reinterpret_cast<uintptr_t>(host_variables_.data());
  }
  const Specialization facts{.local_size = {1, 1, 1}, .uniform_groups = true};
  auto initializer = std::make_unique<Variant>(
      variable_initializer_kernel, facts,
      Contender{source_of(std::string(variable_initializer_kernel)).generate(facts, {}, Effort::none)},
      *device_);
  device_->run_now(device_->prepare(
      Launch{.executable = shared_from_this(),
             .variant = initializer.get(),
             .printf_bytes = signature().has_constructors ? device_->limits().printf_bytes : 0}));
  initializer_ = std::move(initializer);
}

}  // namespace weft
