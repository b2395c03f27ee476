#include "runtime/programs/binaries.h"

#include "client/compiler.h"

namespace weft {
namespace {

ProgramBinary decoded(ByteView bytes) try {
  return decode_binary(bytes);
} catch (const MalformedMessage& error) {
  fail(CL_INVALID_BINARY, "cannot load a binary: ", error.what());
}

/// Passes another build's binary through the linker, which is the only way to learn whether its IR can be
/// read.
ProgramBinary relinked(ProgramBinary binary) {
  const bool is_executable = binary.module.kind == ModuleKind::executable;
  Reply reply =
      ask_compiler(LinkRequest{.inputs = {binary.module}, .options = {.create_library = !is_executable}});
  if (!reply.module) fail(CL_INVALID_BINARY, "cannot load a binary: ", reply.log);
  return is_executable ? ProgramBinary{std::move(*reply.module)} : std::move(binary);
}

}  // namespace

ProgramBinary load_binary(ByteView bytes, const Device& device) {
  ProgramBinary binary = decoded(bytes);
  require(binary.module.address_bits == device.capabilities().target.address_bits(), CL_INVALID_BINARY,
          "the binary was compiled for ", binary.module.address_bits, "-bit addresses, unlike the device's");
  if (binary.foreign) binary = relinked(std::move(binary));
  if (const auto need = unmet_requirement(binary.module.signature, device.capabilities()))
    fail(CL_INVALID_BINARY, *need);
  return binary;
}

}  // namespace weft
