#include "run/array.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>
#include <stdexcept>

#include "text.h"

namespace weft::tool {
namespace {

constexpr std::pair<std::string_view, ScalarType> scalar_types[] = {
    {"char", {'i', 1}}, {"uchar", {'u', 1}}, {"short", {'i', 2}},  {"ushort", {'u', 2}},
    {"int", {'i', 4}},  {"uint", {'u', 4}},  {"long", {'i', 8}},   {"ulong", {'u', 8}},
    {"half", {'f', 2}}, {"float", {'f', 4}}, {"double", {'f', 8}},
};

uint64_t floating_bits(double value, size_t bytes) {
  if (bytes == 2) return cl_half_from_double(value, CL_HALF_RTE);
  return bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<uint64_t>(value);
}

/// Returns the number's bits as an integer type, or nothing if it is fractional or out of range.
std::optional<uint64_t> integer_bits(Number number, ScalarType type) {
  if (const double* value = std::get_if<double>(&number)) {
    if (std::trunc(*value) != *value || *value < -0x1p63 || *value >= 0x1p64) return std::nullopt;
    number = *value < 0 ? Number(static_cast<int64_t>(*value)) : Number(static_cast<uint64_t>(*value));
  }
  const uint64_t bits = std::visit([](auto value) { return static_cast<uint64_t>(value); }, number);
  const uint64_t max_value = UINT64_MAX >> (64 - 8 * type.bytes + (type.kind == 'i' ? 1 : 0));
  const bool fits = as_double(number) < 0 ? type.kind == 'i' && ~bits <= max_value : bits <= max_value;
  return fits ? std::optional(bits) : std::nullopt;
}

template <class T, class... Base>
std::optional<Number> parse_exactly(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<Number>(value)
                                                                  : std::nullopt;
}

}  // namespace

std::optional<ScalarType> ScalarType::named(std::string_view name) {
  for (const auto& [known, type] : scalar_types)
    if (known == name) return type;
  return std::nullopt;
}

std::string ScalarType::name() const {
  for (const auto& [known, type] : scalar_types)
    if (type == *this) return std::string(known);
  return "";
}

Number parse_number(const std::string& text) {
  if (text == "-0") return -0.0;
  for (const std::optional<Number>& number :
       {parse_exactly<uint64_t>(text), parse_exactly<int64_t>(text), parse_exactly<double>(text),
        text.starts_with("0x") ? parse_exactly<uint64_t>(text.substr(2), 16) : std::nullopt})
    if (number) return *number;
  throw std::invalid_argument("'" + printable(text) + "' is not a number");
}

double as_double(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

size_t byte_count(ScalarType type, const std::vector<size_t>& shape) {
  size_t bytes = type.bytes;
  for (const size_t side : shape)
    if (__builtin_mul_overflow(bytes, side, &bytes)) throw std::invalid_argument("the array is too large");
  return bytes;
}

Array Array::zeros(ScalarType type, std::vector<size_t> shape) {
  const size_t bytes = byte_count(type, shape);
  return {type, std::move(shape), Bytes(bytes)};
}

// Every host and device is little-endian.
Number Array::at(size_t index) const {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * type.bytes], type.bytes);
  const size_t unused = 64 - 8 * type.bytes;
  if (type.kind == 'u') return bits;
  if (type.kind == 'i') return static_cast<int64_t>(bits << unused) >> unused;
  if (type.bytes == 2) return cl_half_to_float(bits);
  return type.bytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void Array::set(size_t index, const Number& number) {
  const std::optional<uint64_t> bits =
      type.kind == 'f' ? floating_bits(as_double(number), type.bytes) : integer_bits(number, type);
  if (!bits) {
    std::ostringstream text;
    std::visit([&](auto value) { text << value << " does not fit the type " << type.name(); }, number);
    throw std::invalid_argument(text.str());
  }
  std::memcpy(&bytes[index * type.bytes], &*bits, type.bytes);
}

Array Array::converted_to(ScalarType wanted) const {
  if (wanted == type) return *this;
  Array result = zeros(wanted, shape);
  for (size_t i = 0; i < count(); ++i) result.set(i, at(i));
  return result;
}

Array Array::with_last_dimension(size_t from, size_t to) const {
  if (from == to) return *this;
  std::vector<size_t> sides = shape.back() == from ? shape : std::vector{count() / from, from};
  sides.back() = to;
  Array result = zeros(type, sides);
  for (size_t run = 0; run < count() / from; ++run)
    std::memcpy(&result.bytes[run * to * type.bytes], &bytes[run * from * type.bytes],
                std::min(from, to) * type.bytes);
  return result;
}

}  // namespace weft::tool
