#pragma once

#include "cuda/gpu.h"
#include "runtime/device/device_memory.h"

namespace weft {

/// See DeviceMemory::create_texture. A plane whose rows are aligned is read in place. Any other image is
/// copied to a CUDA array.
std::unique_ptr<Texture> create_cuda_texture(Gpu& gpu, const ImageDescriptor& image, Texture::Shape shape);

}  // namespace weft
