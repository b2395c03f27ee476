// Formats the printf buffer that a launch leaves. abi/printf_buffer.h has its layout.
#pragma once

#include <functional>
#include <string>

#include "abi/printf_buffer.h"
#include "support/bytes.h"

namespace weft {

/// Empties a printf buffer before a launch, by writing its header. The buffer must be aligned to 8 bytes.
void reset_printf_buffer(std::span<uint8_t> buffer);

/// The largest field width or precision that a conversion may have.
inline constexpr unsigned max_printf_field = 4095;

/// Calls `write` with the text of each printf call in the buffer. A conversion without a matching argument,
/// or with too wide a field, is printed as it stands in the format. Returns false if some call did not fit
/// the buffer.
bool format_printf_buffer(ByteView buffer, const std::function<void(std::string_view)>& write);

/// Returns the specifier of each conversion that takes an argument: "ds" for "%v2d%% %-4s".
std::string printf_conversions(std::string_view format);

}  // namespace weft
