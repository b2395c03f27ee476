// Small helpers for the text that the tool reads and prints.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::tool {

/// The parts between separators, without the white space around them. Empty parts are dropped.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// In a pattern, `*` stands for any text and `?` for any one character.
bool matches(std::string_view text, std::string_view pattern);

/// Replaces all but printable ASCII, so that another program's output is safe for terminals and reports.
std::string printable(std::string_view text);

/// Such as "64 KiB" or "1.5 GiB".
std::string size_text(uint64_t bytes);
/// Such as "12.3 us" or "1.50 ms".
std::string short_time_text(double seconds);

/// Up to three sizes with an x between them, as in "640x480". Throws a Failure that starts with `what`.
std::vector<size_t> parse_sizes(std::string_view text, const std::string& what);

/// Such as "0.4 s", "3 min 20 s" or "2 h 5 min".
std::string duration_text(double seconds);

}  // namespace weft::tool
