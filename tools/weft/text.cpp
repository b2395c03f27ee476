#include "text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "failure.h"
#include "support/text.h"

namespace weft::tool {
namespace {

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const size_t first = text.find_first_not_of(space);
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(space) + 1 - first);
}

std::string to_one_decimal(double value) {
  std::ostringstream text;
  text << std::round(value * 10) / 10;
  return text.str();
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    const std::string_view part = trim(text.substr(start, end - start));
    if (!part.empty()) parts.emplace_back(part);
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

bool matches(std::string_view text, std::string_view pattern) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '*')
    return matches(text, pattern.substr(1)) || (!text.empty() && matches(text.substr(1), pattern));
  return !text.empty() && (pattern[0] == '?' || pattern[0] == text[0]) &&
         matches(text.substr(1), pattern.substr(1));
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace(safe, '\t', ' ');
  std::ranges::replace_if(
      safe, [](unsigned char character) { return character < ' ' || character > '~'; }, '?');
  return safe;
}

std::string size_text(uint64_t bytes) {
  constexpr std::array units = {" B", " KiB", " MiB", " GiB", " TiB"};
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return to_one_decimal(size) + units[unit];
}

std::string short_time_text(double seconds) {
  constexpr std::array units = {" s", " ms", " us", " ns"};
  size_t unit = 0;
  for (; seconds < 1 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  std::ostringstream text;
  text << std::fixed << std::setprecision(seconds < 10 ? 2 : seconds < 100 ? 1 : 0) << seconds << units[unit];
  return text.str();
}

std::vector<size_t> parse_sizes(std::string_view text, const std::string& what) {
  std::vector<size_t> sizes;
  size_t total = 1;
  for (const char *next = text.data(), *end = next + text.size(); sizes.size() < 3; ++next) {
    const auto [stop, error] = std::from_chars(next, end, sizes.emplace_back());
    if (error != std::errc() || sizes.back() == 0 || __builtin_mul_overflow(total, sizes.back(), &total))
      break;
    if (stop == end) return sizes;
    if (*stop != 'x') break;
    next = stop;
  }
  throw Failure(Exit::bad_input,
                what + ": '" + printable(text) +
                    "' is not a size: expected one to three positive numbers, as in 640x480");
}

std::string duration_text(double seconds) {
  if (seconds < 60) return to_one_decimal(seconds) + " s";
  const auto whole = static_cast<uint64_t>(seconds);
  if (whole < 3600) return std::to_string(whole / 60) + " min " + std::to_string(whole % 60) + " s";
  return std::to_string(whole / 3600) + " h " + std::to_string(whole / 60 % 60) + " min";
}

std::string format_remarks(const std::vector<Remark>& remarks) {
  std::string text;
  for (const Remark& remark : remarks) {
    text += concat(remark.file, remark.line == 0 ? "" : concat(":", remark.line), ": ", remark.text, "\n");
  }
  return text;
}

}  // namespace weft::tool
