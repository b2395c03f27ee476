// What a device takes in SPIR-V.
#pragma once

#include "protocol/messages.h"

namespace weft {

/// Every version from 1.0 to this one.
inline constexpr uint32_t last_spirv_minor_version = 4;

inline constexpr const char* spirv_instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

std::vector<uint32_t> spirv_capabilities(const Language& language);
std::vector<const char*> spirv_extensions(const Language& language);

/// Whether the bytes start with SPIR-V's magic number, in either byte order.
bool is_spirv(ByteView bytes);

}  // namespace weft
