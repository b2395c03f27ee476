#include "runtime/programs/executable.h"

#include <algorithm>
#include <cstring>

#include "abi/launch_record.h"
#include "client/cache.h"
#include "client/compiler.h"
#include "runtime/programs/nd_range.h"
#include "runtime/schedule/trace.h"
#include "support/log.h"

namespace weft {
namespace {

const NativeVariant* find_stored(const ProgramBinary& binary, const NativeVariant& wanted) {
  const auto found = std::ranges::find_if(binary.variants,
                                          [&](const NativeVariant& stored) { return stored.serves(wanted); });
  return found == binary.variants.end() ? nullptr : &*found;
}

GenerateRequest request_for(const ProgramBinary& binary, const NativeVariant& wanted) {
  return {.bitcode = binary.module.bitcode,
          .kernel = wanted.kernel,
          .target = wanted.target,
          .specialization = wanted.specialization,
          .gang_width = static_cast<uint32_t>(settings().gang_width),
          .dump_folder = settings().dump_folder.string(),
          .verifies_stages = settings().strict};
}

/// False if a variant of the kernel depends on something that cannot be guessed: an image format, a sampler
/// or a sub-group size.
bool can_be_guessed(const KernelSignature& kernel) {
  return !kernel.uses_sub_groups &&
         std::ranges::none_of(kernel.arguments, [](const KernelArgument& argument) {
           return argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::sampler;
         });
}

std::string failure_of(const NativeVariant& wanted, const Reply& reply) {
  return concat("cannot make code for the kernel '", wanted.kernel, "':\n", reply.log);
}

/// After an internal error in the compiler, retries with fewer optimisations, down to the effort `least`.
Reply generate(const ProgramBinary& binary, const NativeVariant& wanted, Effort least) {
  GenerateRequest request = request_for(binary, wanted);
  Reply reply = ask_compiler(request);
  for (const auto& [effort, kind] : {std::pair(Effort::scalar, "scalar"), {Effort::none, "unoptimised"}}) {
    if (reply.outcome != Outcome::internal_error || effort > least || settings().strict) break;
    log(LogLevel::error, failure_of(wanted, reply), "Trying ", kind, " code for it instead.");
    request.effort = effort;
    reply = ask_compiler(request);
  }
  return reply;
}

/// Takes the code from the program's binary if it is there, and otherwise compiles it.
NativeCode code_for(const ProgramBinary& binary, const NativeVariant& wanted, Effort least) {
  if (const NativeVariant* stored = find_stored(binary, wanted)) return stored->code;
  Reply reply = generate(binary, wanted, least);
  if (!reply.code) fail(CL_OUT_OF_RESOURCES, failure_of(wanted, reply));
  return std::move(*reply.code);
}

}  // namespace

Executable::Executable(Device& device, std::shared_ptr<const ProgramBinary> binary)
    : device_(device), binary_(std::move(binary)) {
  for (size_t i = 0; i < signature().kernels.size() + signature().blocks.size(); ++i) {
    const KernelSignature& kernel = signature_of(i);
    const auto compile = [program = binary_, &kernel, target = device.capabilities().target,
                          name = device.properties().name](const Specialization& facts, Effort least) {
      const TracedBuild traced(kernel.name, name);
      return code_for(*program, {kernel.name, target, facts}, least);
    };
    const auto is_stored = [this, &kernel](const Specialization& facts) {
      return find_stored(*binary_, {kernel.name, device_->capabilities().target, facts}) != nullptr;
    };
    kernels_.emplace_back(kernel, device, compile, is_stored);
  }
}

std::optional<std::string> Executable::trial_compile() const {
  const Capabilities& device = device_->capabilities();
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const KernelSignature& kernel = signature_of(i);
    if (!kernel.needs_trial_compilation) continue;
    NativeVariant wanted{kernel.name, device.target};
    if (kernel.uses_sub_groups) wanted.specialization.sub_group_size = sub_group_size_on(device, kernel);
    const Reply reply = generate(*binary_, wanted, Effort::none);
    if (!reply.code) return failure_of(wanted, reply);
  }
  return std::nullopt;
}

ProgramBinary Executable::binary() const {
  ProgramBinary binary = *binary_;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    kernels_[i].for_each([&](const Variant& variant) {
      NativeVariant native{signature_of(i).name, device_->capabilities().target, variant.specialization(),
                           variant.code()};
      if (find_stored(*binary_, native) == nullptr) binary.variants.push_back(std::move(native));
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
  const auto choose = [&](Grouping grouping) -> const NativeCode& {
    launch.range = arrange(signature, grouping, range, device, facts);
    if (variants.is_empty()) speculate_on_other_kernels(kernel, range, facts);
    launch.variant = &variants.choose(facts, launch.arguments, item_count(range));
    return launch.variant->code();
  };
  const Grouping grouping = grouping_of(signature);
  if (choose(grouping).may_wait && grouping == Grouping::free) {
    // A work-item that spins may be waiting for another of its group, so the groups matter after all.
    choose(Grouping::observed);
  } else {
    while (rearrange(signature, range, device, launch.variant->code(), facts)) choose(grouping);
  }
  launch.variant->log_once(signature.name);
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
  const NativeVariant first{signature_of(kernel).name, device_->capabilities().target, facts};
  if (others.empty() || !facts.large_arguments.empty() || !binary_->variants.empty() ||
      CacheEntry(request_for(*binary_, first)).load())
    return;

  for (const size_t other : others) {
    Specialization guess = usual_launch(signature_of(other), {});
    guess.checked = facts.checked;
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
  const NativeVariant wanted{std::string(variable_initializer_kernel),
                             device_->capabilities().target,
                             {.local_size = {1, 1, 1}, .uniform_groups = true}};
  auto initializer =
      std::make_unique<Variant>(wanted.specialization, code_for(*binary_, wanted, Effort::none), *device_);
  device_->run_now(device_->prepare(
      Launch{.executable = shared_from_this(),
             .variant = initializer.get(),
             .printf_bytes = signature().has_constructors ? device_->limits().printf_bytes : 0}));
  initializer_ = std::move(initializer);
}

}  // namespace weft
