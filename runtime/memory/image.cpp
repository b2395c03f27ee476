#include "runtime/memory/image.h"

#include "runtime/device/device.h"

namespace weft {

uint32_t Image::format_on(Device& device) {
  if (!device.capabilities().images.has_textures) return descriptor_.format;
  const std::scoped_lock lock(views_mutex_);
  const auto& texture = views_[device.memory()].texture;
  return descriptor_.format | (texture && !*texture ? 0 : has_textures_flag);
}

ImageDescriptor Image::descriptor_for(DeviceMemory& memory) const {
  ImageDescriptor descriptor = descriptor_;
  descriptor.pixels = address_in(&memory);
  return descriptor;
}

uintptr_t Image::descriptor_in(DeviceMemory* memory) {
  if (memory == nullptr) return reinterpret_cast<uintptr_t>(&descriptor_);
  const std::scoped_lock lock(views_mutex_);
  View& view = views_[memory];
  if (!view.descriptor) {
    const ImageDescriptor descriptor = descriptor_for(*memory);
    std::unique_ptr<DeviceMemory::Block> block = memory->allocate(sizeof descriptor);
    memory->upload(block->address(), &descriptor, sizeof descriptor);
    view.descriptor = std::move(block);
  }
  return view.descriptor->address();
}

Texture* Image::texture_in(DeviceMemory& memory) {
  const uintptr_t address = descriptor_in(&memory);
  const std::scoped_lock lock(views_mutex_);
  auto& known = views_[&memory].texture;
  if (known) return known->get();

  using enum Texture::Shape;
  ImageDescriptor descriptor = descriptor_for(memory);
  // The host can write an image that does not migrate at any time.
  std::unique_ptr<Texture> texture = migrates() ? memory.create_texture(descriptor, address,
                                                                        shape_.is_array()     ? layers
                                                                        : shape_.has_slices() ? volume
                                                                                              : plane)
                                                : nullptr;
  if (texture) {
    descriptor.format |= has_textures_flag;
    std::ranges::copy(texture->handles, descriptor.textures);
    // No running kernel is affected: one that looks at the textures has called this function.
    memory.upload(address, &descriptor, sizeof descriptor);
  }
  return known.emplace(std::move(texture)).get();
}

}  // namespace weft
