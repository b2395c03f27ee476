// Small helpers for the text that the tool reads and prints.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/native_code.h"

namespace weft::tool {

/// Splits at each separator, trims white space from the parts, and drops the empty ones.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Matches a glob pattern, in which `*` stands for any text and `?` for any one character.
bool matches(std::string_view text, std::string_view pattern);

/// Replaces everything except printable ASCII, so that another program's output is safe in terminals and
/// reports.
std::string printable(std::string_view text);

/// Formats a byte count, as in "64 KiB" or "1.5 GiB".
std::string size_text(uint64_t bytes);
/// Formats a short time, as in "12.3 us" or "1.50 ms".
std::string short_time_text(double seconds);

/// Parses one to three sizes, as in "640x480". Throws a Failure whose message starts with `what`.
std::vector<size_t> parse_sizes(std::string_view text, const std::string& what);

/// Formats a long time, as in "0.4 s", "3 min 20 s" or "2 h 5 min".
std::string duration_text(double seconds);

/// Formats each remark as "file:line: text".
std::string format_remarks(const std::vector<Remark>& remarks);

}  // namespace weft::tool
