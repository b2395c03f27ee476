// Memory and semaphores that are shared with other APIs and processes through file descriptors.
#pragma once

#include "runtime/device/external_semaphore.h"
#include "vulkan/gpu.h"

namespace weft::vulkan {

std::unique_ptr<ImportedBlock> import_memory(Gpu& gpu, int descriptor, size_t size);
std::unique_ptr<ExternalSemaphore> create_external_semaphore(Gpu& gpu, Feature kind, bool is_exported);

}  // namespace weft::vulkan
