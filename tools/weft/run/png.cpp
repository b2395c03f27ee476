#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "run/array.h"
#include "support/text.h"

namespace weft::tool {

Array read_png(std::string_view file, ScalarType type, std::optional<size_t> channels) {
  const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
  const int size = static_cast<int>(std::min<size_t>(file.size(), INT_MAX));
  if (channels > 4U)
    throw std::invalid_argument(
        concat("the element type has ", *channels, " components, but a PNG pixel has at most 4"));
  int width = 0;
  int height = 0;
  int stored = 0;
  const std::unique_ptr<stbi_us[], void (*)(void*)> samples(
      stbi_load_16_from_memory(data, size, &width, &height, &stored, channels.value_or(0)), stbi_image_free);
  if (!samples) throw std::invalid_argument(concat("cannot decode the PNG image: ", stbi_failure_reason()));

  Array array = Array::zeros(
      type, {static_cast<size_t>(height), static_cast<size_t>(width), channels.value_or(stored)});
  const bool keeps_16_bits = type.bytes > 1 && stbi_is_16_bit_from_memory(data, size) != 0;
  for (size_t i = 0; i < array.count(); ++i)
    array.set(i, type.kind == 'f' ? Number(samples[i] / 65535.0)
                                  : Number(uint64_t{samples[i]} >> (keeps_16_bits ? 0 : 8)));
  return array;
}

void check_fits_png(const std::vector<size_t>& shape) {
  if (shape.size() != 2 && (shape.size() != 3 || shape[2] > 4))
    throw std::invalid_argument(
        "a PNG image needs a width, a height and up to four channels, as from zeros:640x480");
  if (byte_count({}, shape) > INT_MAX / 4)
    throw std::invalid_argument("the array is too large for a PNG image");
}

std::string write_png(const Array& array) {
  check_fits_png(array.shape);
  Bytes samples(array.count());
  for (size_t i = 0; i < samples.size(); ++i) {
    const double value = as_double(array.at(i)) * (array.type.kind == 'f' ? 255 : 1);
    samples[i] = std::lround(std::fmin(std::fmax(value, 0), 255));
  }
  std::string file;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  const int channels = array.shape.size() == 3 ? array.shape[2] : 1;
  if (stbi_write_png_to_func(append, &file, array.shape[1], array.shape[0], channels, samples.data(), 0) == 0)
    throw std::bad_alloc();
  return file;
}

}  // namespace weft::tool
