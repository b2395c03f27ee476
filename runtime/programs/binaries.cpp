#include "runtime/programs/binaries.h"

#include "client/compiler.h"
#include "runtime/device/limits.h"

namespace weft {
namespace {

ProgramBinary decoded(ByteView bytes) try {
  return decode_binary(bytes);
} catch (const MalformedMessage& error) {
  fail(CL_INVALID_BINARY, "cannot load a binary: ", error.what());
}

/// Only the compiler can tell whether it reads another build's IR.
ProgramBinary adopted(ProgramBinary binary) {
  const bool is_executable = binary.module.kind == ModuleKind::executable;
  Reply reply =
      ask_compiler(LinkRequest{.inputs = {binary.module}, .options = is_executable ? "" : "-create-library"});
  if (!reply.module) fail(CL_INVALID_BINARY, "cannot load a binary: ", reply.log);
  return is_executable ? ProgramBinary{std::move(*reply.module)} : std::move(binary);
}

/// Those that not every device has.
std::vector<const char*> features_used_by(const KernelSignature& kernel, const DeviceProperties& device) {
  const auto takes = [&](ArgumentKind kind) {
    return std::ranges::count(kernel.arguments, kind, &KernelArgument::kind) != 0;
  };
  std::vector<const char*> features;
  if (takes(ArgumentKind::pipe)) features.push_back("__opencl_c_pipes");
  if (takes(ArgumentKind::queue) || kernel.enqueues) features.push_back("__opencl_c_device_enqueue");
  if (kernel.reads_device_clock) features.push_back("__opencl_c_kernel_clock_scope_device");
  if (kernel.uses_intel_sub_groups) features.push_back("cl_intel_subgroups");
  if (kernel.required_sub_group_size != 0 && kernel.required_sub_group_size != device.sub_group_size)
    features.push_back("cl_intel_required_subgroup_size");
  return features;
}

}  // namespace

ProgramBinary load_binary(ByteView bytes, const Device& device) {
  ProgramBinary binary = decoded(bytes);
  require(binary.module.address_bits == limits::address_bits, CL_INVALID_BINARY,
          "the binary is for addresses of ", binary.module.address_bits, " bits");
  if (binary.foreign) binary = adopted(std::move(binary));
  if (const auto need = unmet_need(binary.module.signature, device)) fail(CL_INVALID_BINARY, *need);
  return binary;
}

std::optional<std::string> unmet_need(const ProgramSignature& program, const Device& device) {
  for (const KernelSignature& kernel : program.kernels) {
    for (const char* feature : features_used_by(kernel, device.properties())) {
      if (!device.properties().language().has(feature))
        return concat("the kernel '", kernel.name, "' needs ", feature, ", which the device lacks");
    }
  }
  return std::nullopt;
}

}  // namespace weft
