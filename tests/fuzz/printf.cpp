// Fuzzes printf formats, and printf buffers that a faulty kernel has overwritten.
#include "protocol/printf.h"

#include <cstring>

#include "fuzzer.h"

namespace weft::fuzz {
namespace {

void append(Bytes& buffer, PrintfKind kind, uint16_t element_bytes, ByteView data) {
  const PrintfItem item{kind, element_bytes, static_cast<uint32_t>(data.size() / element_bytes)};
  const auto* bytes = reinterpret_cast<const uint8_t*>(&item);
  buffer.insert(buffer.end(), bytes, bytes + sizeof item);
  buffer.insert(buffer.end(), data.begin(), data.begin() + item.count * element_bytes);
  buffer.resize(round_up(buffer.size(), printf_alignment));
}

}  // namespace

void try_input(ByteView input) {
  const auto ignore = [](std::string_view) {};
  format_printf_buffer(input, ignore);

  // Use the input as a format, with a matching argument for each conversion.
  Bytes buffer(sizeof(PrintfHeader));
  append(buffer, PrintfKind::format, 1, input);
  for (const char letter : printf_conversions(text_of(input))) {
    const bool is_real = std::string_view("aAeEfFgG").find(letter) != std::string_view::npos;
    const PrintfKind kind = letter == 's' ? PrintfKind::text
                            : is_real     ? PrintfKind::real
                                          : PrintfKind::integer;
    append(buffer, kind, letter == 's' ? 1 : 4 << input.size() % 2,
           input.first(std::min<size_t>(input.size(), 32)));
  }
  const PrintfHeader header{.reserved = buffer.size() - sizeof header,
                            .capacity = buffer.size() - sizeof header};
  std::memcpy(buffer.data(), &header, sizeof header);
  int calls = 0;
  const bool is_whole = format_printf_buffer(buffer, [&](std::string_view) { ++calls; });
  insist(is_whole && calls == 1, "one call is printed");
}

}  // namespace weft::fuzz
