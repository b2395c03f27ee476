// NumPy's .npy format: a magic string, a version, the header's length, the header (a Python dictionary), and
// the data.
#include <algorithm>
#include <charconv>
#include <cstring>
#include <stdexcept>

#include "run/array.h"
#include "support/text.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

void require_npy(bool condition, const std::string& message) {
  if (!condition) throw std::invalid_argument(message);
}

/// Returns the rest of the header, starting at a key's value.
std::string_view value_of(std::string_view header, const std::string& key) {
  const size_t start =
      header.find_first_not_of(" :", std::min(header.find("'" + key + "'"), header.size()) + key.size() + 2);
  require_npy(start != header.npos, "the .npy header has no '" + key + "'");
  return header.substr(start);
}

std::vector<size_t> shape_in(std::string_view header) {
  const std::string_view tuple = value_of(header, "shape");
  require_npy(tuple[0] == '(' && tuple.find(')') != tuple.npos,
              "the shape in the .npy header is not a tuple");
  std::vector<size_t> shape;
  for (const std::string& side : split(tuple.substr(1, tuple.find(')') - 1), ','))
    require_npy(
        std::from_chars(side.data(), side.data() + side.size(), shape.emplace_back()).ec == std::errc(),
        "the shape in the .npy header has an invalid size");
  return shape.empty() ? std::vector<size_t>{1} : shape;
}

/// Converts an array from column-major to row-major order.
Array from_fortran_order(const Array& stored) {
  Array array = stored;
  for (size_t i = 0; i < array.count(); ++i) {
    size_t place = 0;
    size_t rest = i;
    for (auto side = array.shape.rbegin(); side != array.shape.rend(); rest /= *side++)
      place = place * *side + rest % *side;
    std::memcpy(&array.bytes[i * array.type.bytes], &stored.bytes[place * array.type.bytes],
                array.type.bytes);
  }
  return array;
}

}  // namespace

Array read_npy(std::string_view file) {
  require_npy(file.size() >= 12 && file.starts_with(npy_magic), "not a .npy file");
  require_npy(file[6] >= 1 && file[6] <= 3, concat("unsupported .npy format version ", int{file[6]}));
  const size_t length_bytes = file[6] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &file[8], length_bytes);
  file.remove_prefix(8 + length_bytes);
  require_npy(length <= file.size(), "the .npy header is truncated");
  const std::string_view header = file.substr(0, length);
  file.remove_prefix(length);

  // A quoted NumPy type code, such as '<f4'.
  const std::string type(value_of(header, "descr").substr(0, 5));
  const bool is_plain = type.size() == 5 && type[0] == '\'' && type[4] == '\'';
  Array array{.shape = shape_in(header)};
  if (is_plain) array.type = {type[2] == 'b' ? 'u' : type[2], static_cast<size_t>(type[3] - '0')};
  require_npy(is_plain && !array.type.name().empty(),
              "the elements are not integers or floats of up to 64 bits");
  require_npy(file.size() == byte_count(array.type, array.shape),
              concat("the data has ", file.size(), " bytes, but the .npy header describes ",
                     byte_count(array.type, array.shape)));
  array.bytes.assign(file.begin(), file.end());
  for (auto number = array.bytes.begin(); type[1] == '>' && number != array.bytes.end();
       number += array.type.bytes)
    std::reverse(number, number + array.type.bytes);
  return value_of(header, "fortran_order").starts_with("True") ? from_fortran_order(array) : array;
}

std::string write_npy(const Array& array) {
  std::string header = concat("{'descr': '<", std::string(1, array.type.kind), array.type.bytes,
                              "', 'fortran_order': False, 'shape': (");
  for (const size_t side : array.shape) header += concat(side, ",");
  header += ")}";
  // The header is padded so that the data starts at a multiple of 64 bytes.
  constexpr size_t before_header = npy_magic.size() + 4;
  header.resize(round_up<size_t>(before_header + header.size() + 1, 64) - before_header, ' ');
  header.back() = '\n';
  const std::string version_and_length{1, 0, static_cast<char>(header.size()),
                                       static_cast<char>(header.size() >> 8)};
  return concat(npy_magic, version_and_length, header, text_of(array.bytes));
}

}  // namespace weft::tool
