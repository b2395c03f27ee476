// Program binaries, as CL_PROGRAM_BINARIES returns them and clCreateProgramWithBinary takes them.
// docs/binaries.md describes the format, which every later release must be able to read.
#pragma once

#include "protocol/messages.h"

namespace weft {

struct NativeVariant {
  std::string kernel;
  Target target;
  Specialization specialization;
  NativeCode code;

  bool serves(const NativeVariant& wanted) const {
    return kernel == wanted.kernel && specialization == wanted.specialization && target.suits(wanted.target);
  }
  WEFT_FIELDS(kernel, target, specialization, code)
};

struct ProgramBinary {
  PortableModule module;
  std::vector<NativeVariant> variants;
  /// True if another build of Weft wrote the binary. It then has no variants, and its module has no signature
  /// until it is linked again.
  bool foreign = false;
};

Bytes encode_binary(const ProgramBinary& binary);

/// Throws MalformedMessage.
ProgramBinary decode_binary(ByteView bytes);

}  // namespace weft
