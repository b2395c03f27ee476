#pragma once

#include "cuda/gpu.h"
#include "runtime/device/device_memory.h"

namespace weft {

/// See DeviceMemory::create_texture. Texture units are fastest on a CUDA array, which is a copy of the image.
/// A plane with aligned rows can also be read in place, and is copied only once several launches have read it
/// without a change.
std::unique_ptr<Texture> create_cuda_texture(Gpu& gpu, const ImageDescriptor& image, uintptr_t descriptor,
                                             Texture::Shape shape);

}  // namespace weft
