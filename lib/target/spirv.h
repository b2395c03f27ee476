// The SPIR-V versions, capabilities and extensions that a device accepts.
#pragma once

#include "support/bytes.h"
#include "target/features.h"

namespace weft {

/// Every version from 1.0 to 1.N is accepted.
inline constexpr uint32_t last_spirv_minor_version = 6;

inline constexpr const char* spirv_instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

std::vector<uint32_t> spirv_capabilities(Features features);
std::vector<const char*> spirv_extensions(Features features);

/// Whether the bytes start with SPIR-V's magic number, in either byte order.
bool is_spirv(ByteView bytes);

}  // namespace weft
