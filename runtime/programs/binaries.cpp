#include "runtime/programs/binaries.h"

#include "client/compiler.h"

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
      ask_compiler(LinkRequest{.inputs = {binary.module}, .options = {.create_library = !is_executable}});
  if (!reply.module) fail(CL_INVALID_BINARY, "cannot load a binary: ", reply.log);
  return is_executable ? ProgramBinary{std::move(*reply.module)} : std::move(binary);
}

}  // namespace

ProgramBinary load_binary(ByteView bytes, const Device& device) {
  ProgramBinary binary = decoded(bytes);
  require(binary.module.address_bits == device.capabilities().target.address_bits(), CL_INVALID_BINARY,
          "the binary is for addresses of ", binary.module.address_bits, " bits");
  if (binary.foreign) binary = adopted(std::move(binary));
  if (const auto need = unmet_requirement(binary.module.signature, device.capabilities()))
    fail(CL_INVALID_BINARY, *need);
  return binary;
}

}  // namespace weft
