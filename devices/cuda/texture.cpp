#include "cuda/texture.h"

#include "cuda/stream.h"
#include "target/image_formats.h"

namespace weft {

using cuda::driver;

namespace {

constexpr uint64_t reads_before_copy = 4;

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

/// The handles for one source of pixels. The context must be current for its functions.
class Source {
 public:
  explicit Source(Gpu& gpu) : gpu_(gpu) {}
  Source(const Source&) = delete;
  ~Source() {
    for (const uint64_t handle : handles_)
      if (handle != 0) gpu_.destroy(driver().destroy_texture, handle);
    if (array_ != nullptr) gpu_.destroy(driver().destroy_array, array_);
  }

  bool exists() const { return handles_.back() != 0; }
  const std::array<uint64_t, texture_modes>& handles() const { return handles_; }
  cuda::Array array() const { return array_; }

  /// Leaves `exists` false if CUDA refuses, as it does for rows that are not aligned.
  void create(const cuda::TextureSource& source) {
    using enum cuda::AddressMode;
    constexpr cuda::AddressMode modes[texture_modes] = {clamp, border, clamp, border, wrap, mirror};
    for (int i = 0; i < texture_modes; ++i) {
      const cuda::TextureSampler sampler{.modes = {modes[i], modes[i], modes[i]},
                                         .is_linear = i >= texture_to_edge ? 1 : 0,
                                         .flags = i >= texture_repeated ? cuda::normalized_coordinates : 0};
      uint64_t handle = 0;
      if (driver().create_texture(&handle, &source, &sampler, nullptr) != cuda::Result::success) return;
      handles_[i] = handle;
    }
  }

  /// Only the first call has an effect.
  void create_array(const cuda::ArrayShape& shape) {
    if (!std::exchange(has_tried_, true) && driver().create_array(&array_, &shape) == cuda::Result::success)
      create({cuda::TextureSource::Kind::array, cuda::address_of(array_)});
  }

 private:
  Gpu& gpu_;
  std::array<uint64_t, texture_modes> handles_{};
  cuda::Array array_ = nullptr;
  bool has_tried_ = false;
};

class CudaTexture : public Texture {
 public:
  CudaTexture(Gpu& gpu, const ImageDescriptor& image, uintptr_t descriptor, const cuda::ArrayShape& shape,
              size_t pixel_bytes)
      : gpu_(gpu),
        image_(image),
        descriptor_(descriptor),
        shape_(shape),
        row_bytes_(image.width * pixel_bytes),
        in_place_(gpu),
        copy_(gpu) {
    const Gpu::Current current(gpu);
    if (shape.size[2] == 0) {
      in_place_.create({cuda::TextureSource::Kind::rows, image.pixels, shape.format, shape.channels,
                        image.width, image.height, static_cast<size_t>(image.row_pitch)});
    }
    if (!in_place_.exists()) copy_.create_array(shape);
    handles = (in_place_.exists() ? in_place_ : copy_).handles();
  }

  bool exists() const { return in_place_.exists() || copy_.exists(); }

  void refresh(Stream& queue_stream, std::optional<uint64_t> version) override {
    auto& stream = static_cast<CudaStream&>(queue_stream);
    const std::scoped_lock lock(mutex_);
    const Gpu::Current current(gpu_);
    const bool is_unchanged = version && version == version_;
    if (version) reads_ = is_unchanged ? reads_ + 1 : 1;
    const bool is_worth_copying = is_unchanged && reads_ >= reads_before_copy;
    if (is_worth_copying) copy_.create_array(shape_);
    const bool uses_copy = !in_place_.exists() || (is_worth_copying && copy_.exists());
    // Another stream may still be updating. Doing the same again is better than waiting for it.
    if (updated_ && version && updated_by_ != &stream && updated_->is_reached()) updated_.reset();
    const bool is_settled = version && uses_copy == uses_copy_ && (!updated_ || updated_by_ == &stream);
    if (!is_settled || (uses_copy && !is_unchanged)) update(stream, uses_copy, version.has_value());
    if (version) version_ = version;
  }

 private:
  void update(CudaStream& stream, bool uses_copy, bool is_tracked) {
    const CudaStream::Issuing issuing(stream);
    if (uses_copy) {
      const cuda::RectangleCopy copy{
          {.address = image_.pixels,
           .row_pitch = static_cast<size_t>(image_.row_pitch),
           .rows_per_slice = static_cast<size_t>(image_.slice_pitch / image_.row_pitch)},
          {.memory_type = cuda::array_memory, .array = copy_.array()},
          {row_bytes_, image_.height, image_.depth}};
      cuda::check(driver().copy_rectangle(&copy, stream.handle()), "update a texture");
    }
    if (in_place_.exists()) {
      stream.copy_row({descriptor_ + offsetof(ImageDescriptor, textures)},
                      Endpoint::on_host((uses_copy ? copy_ : in_place_).handles().data()), sizeof handles);
    }
    if (!is_tracked) return;  // The handles that it leaves are right for every version.
    updated_ = stream.record_marker(/*timed=*/false);
    updated_by_ = &stream;
    uses_copy_ = uses_copy;
  }

  Gpu& gpu_;
  ImageDescriptor image_;
  uintptr_t descriptor_;
  cuda::ArrayShape shape_;
  size_t row_bytes_;
  Source in_place_;

  std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  Source copy_;
  std::optional<uint64_t> version_;  ///< The image's version at the last launch.
  uint64_t reads_ = 0;               ///< The launches that have read that version.
  bool uses_copy_ = false;
  const Stream* updated_by_ = nullptr;
  std::unique_ptr<Stream::Marker>
      updated_;  ///< Follows the last update. Null once that is known to have ended.
};

}  // namespace

std::unique_ptr<Texture> create_cuda_texture(Gpu& gpu, const ImageDescriptor& image, uintptr_t descriptor,
                                             Texture::Shape shape) {
  const cl_image_format format{channel_order_in(image.format), channel_type_in(image.format)};
  const std::optional<cuda::ChannelFormat> channel = channel_format_of(format);
  const std::optional<PixelLayout> layout = pixel_layout(format);
  if (!channel || !layout || image.slice_pitch % image.row_pitch != 0) return nullptr;
  const cuda::ArrayShape array{{image.width, image.height, shape == Texture::Shape::plane ? 0 : image.depth},
                               *channel,
                               static_cast<unsigned>(layout->channels.size()),
                               shape == Texture::Shape::layers ? cuda::layered_array : 0};
  auto texture = std::make_unique<CudaTexture>(gpu, image, descriptor, array, layout->bytes());
  return texture->exists() ? std::move(texture) : nullptr;
}

}  // namespace weft
