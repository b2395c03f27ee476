#include "cuda/texture.h"

#include "cuda/stream.h"
#include "target/image_formats.h"

namespace weft {

using cuda::driver;

namespace {

std::optional<cuda::ChannelFormat> channel_format_of(cl_image_format format) {
  // The hardware's conversion from sRGB has no documented accuracy.
  if (format.image_channel_order == CL_sRGBA || format.image_channel_order == CL_sBGRA) return std::nullopt;
  switch (format.image_channel_data_type) {
    case CL_UNORM_INT8: return cuda::ChannelFormat::uint8;
    case CL_UNORM_INT16: return cuda::ChannelFormat::uint16;
    case CL_SNORM_INT8: return cuda::ChannelFormat::int8;
    case CL_SNORM_INT16: return cuda::ChannelFormat::int16;
    case CL_HALF_FLOAT: return cuda::ChannelFormat::half;
    case CL_FLOAT: return cuda::ChannelFormat::single;
    default: return std::nullopt;
  }
}

class CudaTexture : public Texture {
 public:
  CudaTexture(Gpu& gpu, const ImageDescriptor& image) : gpu_(gpu), image_(image) {}
  CudaTexture(const CudaTexture&) = delete;
  ~CudaTexture() override {
    for (const uint64_t handle : handles)
      if (handle != 0) gpu_.destroy(driver().destroy_texture, handle);
    if (array_ != nullptr) gpu_.destroy(driver().destroy_array, array_);
  }

  /// Returns false if CUDA refuses, as it does for a source that is not aligned.
  bool create_handles(const cuda::TextureSource& source) {
    using enum cuda::AddressMode;
    constexpr cuda::AddressMode modes[texture_modes] = {clamp, border, wrap, mirror};
    for (int i = 0; i < texture_modes; ++i) {
      const cuda::TextureSampler sampler{.modes = {modes[i], modes[i], modes[i]},
                                         .flags = i >= texture_repeated ? cuda::normalized_coordinates : 0};
      uint64_t handle = 0;
      if (driver().create_texture(&handle, &source, &sampler, nullptr) != cuda::Result::success) return false;
      handles[i] = handle;
    }
    return true;
  }

  bool create_array(const cuda::ArrayShape& shape, size_t pixel_bytes) {
    row_bytes_ = image_.width * pixel_bytes;
    return driver().create_array(&array_, &shape) == cuda::Result::success &&
           create_handles({cuda::TextureSource::Kind::array, cuda::address_of(array_)});
  }

  void refresh(Stream& stream, std::optional<uint64_t> version) override {
    if (array_ == nullptr) return;
    const std::scoped_lock lock(mutex_);
    if (version && version == version_) {
      if (copied_by_ == &stream || !copied_) return;
      // Another stream may still be copying. Copying the same bytes again is better than waiting for it.
      if (copied_->is_reached()) return copied_.reset();
    }
    const Gpu::Current current(gpu_);
    const cuda::RectangleCopy copy{
        {.address = image_.pixels,
         .row_pitch = static_cast<size_t>(image_.row_pitch),
         .rows_per_slice = static_cast<size_t>(image_.slice_pitch / image_.row_pitch)},
        {.memory_type = cuda::array_memory, .array = array_},
        {row_bytes_, image_.height, image_.depth}};
    cuda::check(driver().copy_rectangle(&copy, static_cast<CudaStream&>(stream).handle()),
                "update a texture");
    if (!version) return;
    copied_ = stream.record_marker(/*timed=*/false);
    copied_by_ = &stream;
    version_ = version;
  }

 private:
  Gpu& gpu_;
  ImageDescriptor image_;
  cuda::Array array_ = nullptr;
  size_t row_bytes_ = 0;

  std::mutex mutex_;                 ///< Guards the members below. No other lock is taken while it is held.
  std::optional<uint64_t> version_;  ///< The image's version at the last copy.
  const Stream* copied_by_ = nullptr;
  std::unique_ptr<Stream::Marker> copied_;  ///< Follows that copy. Null once it is known to have ended.
};

}  // namespace

std::unique_ptr<Texture> create_cuda_texture(Gpu& gpu, const ImageDescriptor& image, Texture::Shape shape) {
  const cl_image_format format{channel_order_in(image.format), channel_type_in(image.format)};
  const std::optional<cuda::ChannelFormat> channel = channel_format_of(format);
  if (!channel || image.slice_pitch % image.row_pitch != 0) return nullptr;
  const PixelLayout layout = pixel_layout(format).value();
  const auto channels = static_cast<unsigned>(layout.channels.size());

  const Gpu::Current current(gpu);
  auto texture = std::make_unique<CudaTexture>(gpu, image);
  if (shape == Texture::Shape::plane &&
      texture->create_handles({cuda::TextureSource::Kind::rows, image.pixels, *channel, channels, image.width,
                               image.height, static_cast<size_t>(image.row_pitch)}))
    return texture;
  texture = std::make_unique<CudaTexture>(gpu, image);
  const cuda::ArrayShape array{{image.width, image.height, shape == Texture::Shape::plane ? 0 : image.depth},
                               *channel,
                               channels,
                               shape == Texture::Shape::layers ? cuda::layered_array : 0};
  return texture->create_array(array, layout.bytes()) ? std::move(texture) : nullptr;
}

}  // namespace weft
