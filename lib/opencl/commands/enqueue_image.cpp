#include "opencl/commands/transfers.h"
#include "runtime/memory/pixel.h"

namespace weft {
namespace {

/// A validated region of an image.
struct ImageRegion {
  ImageRegion(Image& image, const size_t* origin, const size_t* region) {
    require(origin != nullptr && region != nullptr, CL_INVALID_VALUE, "origin or region is null");
    Size3 first{origin[0], origin[1], origin[2]};
    Size3 pixels{region[0], region[1], region[2]};
    // For a 1D array the API has the layer in component 1, and Weft stores layers as slices.
    if (image.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
      std::swap(first[1], first[2]);
      std::swap(pixels[1], pixels[2]);
    }
    const Size3& sides = image.shape().size;
    for (size_t i = 0; i < 3; ++i) {
      require(pixels[i] != 0 && first[i] < sides[i] && pixels[i] <= sides[i] - first[i], CL_INVALID_VALUE,
              "the region has a side of zero, or extends past the image");
    }
    place = image.location_of(first);
    size = image.shape().in_bytes(pixels);
  }

  /// The location of a region of this size in host memory. A pitch of zero means tightly packed.
  Location on_host(const void* address, size_t row_pitch, size_t slice_pitch) const {
    require(address != nullptr, CL_INVALID_VALUE, "the host pointer is null");
    if (row_pitch == 0) row_pitch = size[0];
    if (slice_pitch == 0) slice_pitch = row_pitch * size[1];
    require(row_pitch >= size[0], CL_INVALID_VALUE, "the row pitch ", row_pitch, " is less than the ",
            size[0], " bytes of a row");
    require(size[2] == 1 || slice_pitch / size[1] >= row_pitch, CL_INVALID_VALUE, "the slice pitch ",
            slice_pitch, " is less than the row pitch times the region's height");
    return host_location(address, row_pitch, slice_pitch);
  }

  /// The location of a region of this size that is tightly packed in a buffer.
  Location in_buffer(const Enqueue& enqueue, cl_mem buffer, size_t offset) const {
    Location packed = enqueue.range(buffer, offset, product(size));
    const Memory& image = *place.memory;
    require(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent() != packed.memory.get(),
            CL_INVALID_MEM_OBJECT, "the image was created from that same buffer");
    packed.row_pitch = size[0];
    packed.slice_pitch = size[0] * size[1];
    return packed;
  }

  Location place;
  Size3 size{};  ///< Bytes, rows and slices.
};

}  // namespace

Copy image_copy(const Enqueue& enqueue, cl_mem from, cl_mem to, const size_t* from_origin,
                const size_t* to_origin, const size_t* region) {
  Image& source = enqueue.image(from);
  Image& target = enqueue.image(to);
  require(source.packed_format() == target.packed_format(), CL_IMAGE_FORMAT_MISMATCH,
          "the images have different formats");
  const ImageRegion from_box(source, from_origin, region);
  const ImageRegion to_box(target, to_origin, region);
  Copy copy{from_box.place, to_box.place, from_box.size};
  if (from_box.size != to_box.size) {
    // Exactly one of the images is a 1D array. Its layers correspond to the other image's rows.
    Location& layers = source.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY ? copy.from : copy.to;
    layers.row_pitch = layers.slice_pitch;
    copy.size = {copy.size[0], region[1], 1};
  }
  if (from == to) check_no_overlap(copy);
  return copy;
}

Copy image_to_buffer_copy(const Enqueue& enqueue, cl_mem image, cl_mem buffer, const size_t* origin,
                          const size_t* region, size_t offset) {
  const ImageRegion box(enqueue.image(image), origin, region);
  return Copy{box.place, box.in_buffer(enqueue, buffer, offset), box.size};
}

Copy buffer_to_image_copy(const Enqueue& enqueue, cl_mem buffer, cl_mem image, size_t offset,
                          const size_t* origin, const size_t* region) {
  const ImageRegion box(enqueue.image(image), origin, region);
  return Copy{box.in_buffer(enqueue, buffer, offset), box.place, box.size};
}

Fill image_fill(const Enqueue& enqueue, cl_mem image, const void* colour, const size_t* origin,
                const size_t* region) {
  Image& target = enqueue.image(image);
  const ImageRegion box(target, origin, region);
  require(colour != nullptr, CL_INVALID_VALUE, "fill_color is null");
  return Fill{box.place, box.size, encode_pixel(target.shape().format, colour)};
}

}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                      const size_t* origin, const size_t* region, size_t row_pitch,
                                      size_t slice_pitch, void* host, cl_uint wait_count,
                                      const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    const ImageRegion box(enqueue.image(image), origin, region);
    check_host_reads(*box.place.memory);
    enqueue.submit(CL_COMMAND_READ_IMAGE,
                   Copy{box.place, box.on_host(host, row_pitch, slice_pitch), box.size}, blocking);
  });
}

cl_int CL_API_CALL clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                       const size_t* origin, const size_t* region, size_t row_pitch,
                                       size_t slice_pitch, const void* host, cl_uint wait_count,
                                       const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    const ImageRegion box(enqueue.image(image), origin, region);
    check_host_writes(*box.place.memory);
    enqueue.submit(CL_COMMAND_WRITE_IMAGE,
                   Copy{box.on_host(host, row_pitch, slice_pitch), box.place, box.size}, blocking);
  });
}

cl_int CL_API_CALL clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
                                      const size_t* from_origin, const size_t* to_origin,
                                      const size_t* region, cl_uint wait_count, const cl_event* waits,
                                      cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_COPY_IMAGE, image_copy(enqueue, from, to, from_origin, to_origin, region));
  });
}

cl_int CL_API_CALL clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                              const size_t* origin, const size_t* region, size_t offset,
                                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                   image_to_buffer_copy(enqueue, image, buffer, origin, region, offset));
  });
}

cl_int CL_API_CALL clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                              size_t offset, const size_t* origin, const size_t* region,
                                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                   buffer_to_image_copy(enqueue, buffer, image, offset, origin, region));
  });
}

cl_int CL_API_CALL clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour,
                                      const size_t* origin, const size_t* region, cl_uint wait_count,
                                      const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_FILL_IMAGE, image_fill(enqueue, image, colour, origin, region));
  });
}

void* CL_API_CALL clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                    cl_map_flags flags, const size_t* origin, const size_t* region,
                                    size_t* row_pitch, size_t* slice_pitch, cl_uint wait_count,
                                    const cl_event* waits, cl_event* event, cl_int* status) {
  return guarded(status, [&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    Image& target = enqueue.image(image);
    const ImageShape& shape = target.shape();
    const ImageRegion box(target, origin, region);
    // The conformance suite expects this error when the pitches are null too.
    check_host_maps(target, flags);
    require(row_pitch != nullptr && (slice_pitch != nullptr || !shape.has_slices()), CL_INVALID_VALUE,
            "image_row_pitch is null, or image_slice_pitch is null for an image with slices");
    *row_pitch = shape.row_pitch;
    if (slice_pitch != nullptr) *slice_pitch = shape.has_slices() ? shape.slice_pitch : 0;
    return enqueue.submit_map(CL_COMMAND_MAP_IMAGE, box.place, box.size, flags, blocking);
  });
}
