#include "runtime/executable.h"

#include <algorithm>
#include <cstring>

#include "client/compiler.h"
#include "protocol/launch_record.h"
#include "support/log.h"

namespace weft {
namespace {

const NativeVariant* find_stored(const ProgramBinary& binary, const NativeVariant& wanted) {
  const auto found = std::ranges::find_if(
      binary.variants, [&](const NativeVariant& stored) { return stored.is_for_same(wanted); });
  return found == binary.variants.end() ? nullptr : &*found;
}

/// Takes the code from the binary, or else from the compiler.
NativeCode code_for(const ProgramBinary& binary, const NativeVariant& wanted) {
  if (const NativeVariant* stored = find_stored(binary, wanted)) return stored->code;
  Reply reply = ask_compiler(GenerateRequest{.bitcode = binary.module.bitcode,
                                             .kernel = wanted.kernel,
                                             .target = wanted.target,
                                             .specialization = wanted.specialization,
                                             .gang_width = static_cast<uint32_t>(settings().gang_width),
                                             .dump_folder = settings().dump_folder.string()});
  require(reply.code.has_value(), CL_OUT_OF_RESOURCES, "cannot make code for the kernel '", wanted.kernel,
          "':\n", reply.log);
  const auto [x, y, z] = wanted.specialization.local_size;
  log(LogLevel::info, wanted.kernel, ": gangs of ", reply.code->gang_width, ", for groups of ",
      x == 0 ? "any size" : concat(x, "x", y, "x", z), " and ", wanted.specialization.known_arguments.size(),
      " known arguments");
  return std::move(*reply.code);
}

}  // namespace

Executable::Executable(Device& device, std::shared_ptr<const ProgramBinary> binary)
    : device_(device), binary_(std::move(binary)) {
  for (const KernelSignature& kernel : signature().kernels) {
    kernels_.emplace_back(
        kernel, device,
        [program = binary_, &kernel, target = device.properties().target](const Specialization& facts) {
          return code_for(*program, {kernel.name, target, facts});
        });
  }
}

ProgramBinary Executable::binary() const {
  ProgramBinary binary = *binary_;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    kernels_[i].for_each([&](const Variant& variant) {
      NativeVariant native{signature().kernels[i].name, device_->properties().target,
                           variant.specialization(), variant.code()};
      if (find_stored(*binary_, native) == nullptr) binary.variants.push_back(std::move(native));
    });
  }
  return binary;
}

void Executable::initialize_variables() {
  if (signature().variable_bytes == 0) return;
  const std::scoped_lock lock(variables_mutex_);
  if (initializer_) return;
  require(signature().variable_bytes <= device_->properties().max_allocation_bytes(), CL_OUT_OF_RESOURCES,
          "the program's variables need ", signature().variable_bytes, " bytes");
  Allocation zeros(signature().variable_bytes, memory_alignment);
  std::memset(zeros.data(), 0, zeros.size());
  if (DeviceMemory* memory = device_->memory()) {
    device_variables_ = memory->allocate(zeros.size());
    variables_address_ = device_variables_->address();
    memory->upload(variables_address_, zeros.data(), zeros.size());
  } else {
    host_variables_ = std::move(zeros);
    variables_address_ = reinterpret_cast<uintptr_t>(host_variables_.data());
  }
  const NativeVariant wanted{std::string(variable_initializer_kernel),
                             device_->properties().target,
                             {.local_size = {1, 1, 1}, .uniform_groups = true}};
  auto initializer = std::make_unique<Variant>(wanted.specialization, code_for(*binary_, wanted), *device_);
  device_->run_now(device_->prepare(Launch{.executable = shared_from_this(), .variant = initializer.get()}));
  initializer_ = std::move(initializer);
}

}  // namespace weft
