// Formats the printf buffer that a launch leaves. abi/printf_buffer.h has its layout.
#pragma once

#include <functional>
#include <string>

#include "abi/printf_buffer.h"
#include "support/bytes.h"

namespace weft {

/// Empties a buffer before a launch. It is aligned to 8 bytes, and only its header is written.
void reset_printf_buffer(std::span<uint8_t> buffer);

/// The most that a conversion's width or precision may be.
inline constexpr unsigned max_printf_field = 4095;

/// Hands `write` the text of each call that a launch made. A conversion that has no fitting argument, or too
/// wide a field, is printed as it was written. Returns whether every call found room in the buffer.
bool format_printf_buffer(ByteView buffer, const std::function<void(std::string_view)>& write);

/// The letter of each conversion that takes an argument: "ds" for "%v2d%% %-4s".
std::string printf_conversions(std::string_view format);

}  // namespace weft
