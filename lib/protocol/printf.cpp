#include "protocol/printf.h"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

namespace weft {
namespace {

constexpr uint32_t max_vector_elements = 16;

/// %[flags][width][.precision][vector size][length]letter
struct Conversion {
  std::string_view written;  ///< The whole conversion, as it stands in the format.
  std::string_view style;    ///< From the % to the precision. This part means the same as in C.
  std::string_view length;
  char letter = 0;  ///< Zero if the format ends within the conversion.

  bool takes_argument() const { return letter != 0 && letter != '%'; }
  bool has_valid_field() const {
    unsigned number = 0;
    return std::ranges::count(style, '.') <= 1 && std::ranges::all_of(style, [&](char digit) {
             number = digit >= '0' && digit <= '9' ? 10 * number + (digit - '0') : 0;
             return number <= max_printf_field;
           });
  }
};

/// Parses the conversion at the start of `text`.
Conversion parse_conversion(std::string_view text) {
  const auto skip = [&](size_t from, const char* letters) {
    return std::min(text.find_first_not_of(letters, from), text.size());
  };
  const size_t style_end = skip(skip(1, "-+ #0"), "0123456789.");
  const size_t length_start =
      text.substr(style_end).starts_with('v') ? skip(style_end + 1, "0123456789") : style_end;
  const size_t length_end = skip(length_start, "hlzt");
  return {.written = text.substr(0, length_end + 1),
          .style = text.substr(0, style_end),
          .length = text.substr(length_start, length_end - length_start),
          .letter = length_end < text.size() ? text[length_end] : '\0'};
}

struct Item : PrintfItem {
  ByteView data;

  uint64_t element(size_t index) const {
    uint64_t bits = 0;
    std::memcpy(&bits, data.data() + index * element_bytes, element_bytes);
    return bits;
  }
};

/// Stops at the first invalid item, since a faulty kernel can overwrite the buffer.
std::vector<Item> read_items(ByteView records) {
  std::vector<Item> items;
  while (records.size() >= sizeof(PrintfItem)) {
    PrintfItem header{};
    std::memcpy(&header, records.data(), sizeof header);
    records = records.subspan(sizeof header);
    const uint64_t bytes = uint64_t{header.count} * header.element_bytes;
    const uint64_t padded = round_up<uint64_t>(bytes, printf_alignment);
    if (header.element_bytes == 0 || header.element_bytes > sizeof(uint64_t) || padded > records.size())
      break;
    items.push_back({header, records.first(bytes)});
    records = records.subspan(padded);
  }
  return items;
}

template <class T>
std::string format_as_c(const Conversion& conversion, std::string_view length, T value) {
  const std::string format = std::string(conversion.style).append(length) + conversion.letter;
  std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

std::string format_integer(const Conversion& conversion, uint64_t bits, unsigned bytes) {
  if (conversion.letter == 'c') return format_as_c(conversion, "", static_cast<int>(bits));
  if (conversion.letter == 'p')
    return format_as_c(conversion, "", reinterpret_cast<void*>(static_cast<uintptr_t>(bits)));
  // A scalar char or short was promoted to int, so narrow it again.
  if (conversion.length == "hh") bytes = 1;
  if (conversion.length == "h") bytes = 2;
  const unsigned unused = 64 - 8 * bytes;
  if (conversion.letter == 'd' || conversion.letter == 'i') {
    return format_as_c(conversion, "ll", static_cast<long long>(bits << unused) >> unused);
  }
  return format_as_c(conversion, "ll", static_cast<unsigned long long>(bits << unused >> unused));
}

std::string format_real(const Conversion& conversion, uint64_t bits, unsigned bytes) {
  const double value = bytes == sizeof(double) ? std::bit_cast<double>(bits)
                                               : std::bit_cast<float>(static_cast<uint32_t>(bits));
  // Drop the sign of a NaN, which differs between processors.
  std::string text = format_as_c(conversion, "", std::isnan(value) ? std::fabs(value) : value);
  // Always use a full stop as the decimal point, whatever the application's locale.
  const std::string_view point = std::localeconv()->decimal_point;
  if (const size_t at = text.find(point); at != std::string::npos) text.replace(at, point.size(), ".");
  return text;
}

std::string format_argument(const Conversion& conversion, const Item& item) {
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(conversion.letter) != letters.npos;
  };
  if (!conversion.has_valid_field()) return std::string(conversion.written);
  if (item.kind == PrintfKind::text && is_one_of("s")) {
    return format_as_c(conversion, "", std::string(text_of(item.data)).c_str());
  }
  const bool is_integer = item.kind == PrintfKind::integer && is_one_of("diouxXcp");
  const bool is_real = item.kind == PrintfKind::real && is_one_of("fFeEgGaA");
  if ((!is_integer && !is_real) || item.count > max_vector_elements) return std::string(conversion.written);

  std::string text;
  for (size_t i = 0; i < item.count; ++i) {
    if (i > 0) text += ',';
    text += (is_integer ? format_integer : format_real)(conversion, item.element(i), item.element_bytes);
  }
  return text;
}

std::string format_record(std::string_view format, std::span<const Item> arguments) {
  std::string output;
  for (size_t at = 0; (at = format.find('%')) != std::string_view::npos;) {
    const Conversion conversion = parse_conversion(format.substr(at));
    output += format.substr(0, at);
    format.remove_prefix(at + conversion.written.size());
    if (conversion.takes_argument() && !arguments.empty()) {
      output += format_argument(conversion, arguments.front());
      arguments = arguments.subspan(1);
    } else {
      output += conversion.letter == '%' ? "%" : conversion.written;
    }
  }
  return output += format;
}

}  // namespace

void reset_printf_buffer(std::span<uint8_t> buffer) {
  const PrintfHeader header{.reserved = 0, .capacity = buffer.size() - sizeof(PrintfHeader)};
  std::memcpy(buffer.data(), &header, sizeof header);
}

bool format_printf_buffer(ByteView buffer, const std::function<void(std::string_view)>& write) {
  PrintfHeader header{};
  if (buffer.size() < sizeof header) return false;
  std::memcpy(&header, buffer.data(), sizeof header);
  const ByteView records = buffer.subspan(sizeof header);
  const std::vector<Item> items =
      read_items(records.first(std::min<uint64_t>({header.reserved, header.capacity, records.size()})));

  for (auto format = items.begin(); format != items.end();) {
    const auto next =
        std::find_if(format + 1, items.end(), [](auto& item) { return item.kind == PrintfKind::format; });
    write(format_record(text_of(format->data), {format + 1, next}));
    format = next;
  }
  return header.reserved <= header.capacity;
}

std::string printf_conversions(std::string_view format) {
  std::string letters;
  for (size_t at = 0; (at = format.find('%', at)) != std::string_view::npos;) {
    const Conversion conversion = parse_conversion(format.substr(at));
    if (conversion.takes_argument()) letters += conversion.letter;
    at += conversion.written.size();
  }
  return letters;
}

}  // namespace weft
