// Program binaries: what CL_PROGRAM_BINARIES gives and clCreateProgramWithBinary takes.
// docs/binaries.md has the format, which every later release must be able to read.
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
  /// Another build of Weft made it. Then there are no variants, and the module lacks its signature until it
  /// is linked again.
  bool foreign = false;
};

Bytes encode_binary(const ProgramBinary& binary);

/// Throws MalformedMessage.
ProgramBinary decode_binary(ByteView bytes);

}  // namespace weft
