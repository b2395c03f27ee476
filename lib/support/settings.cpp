#include "support/settings.h"

#include <bit>
#include <charconv>

#include "support/environment.h"
#include "support/files.h"
#include "support/log.h"

namespace weft {
namespace {

// Each `parse` returns false if the text is not a valid value.

bool parse(std::string_view text, uint64_t& number) {
  uint32_t parsed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), parsed);
  if (error != std::errc() || end != text.data() + text.size()) return false;
  number = parsed;
  return true;
}

bool parse(std::string_view text, bool& flag) {
  if (text != "0" && text != "1" && text != "off" && text != "on") return false;
  flag = text == "1" || text == "on";
  return true;
}

bool parse(std::string_view text, LogLevel& level) {
  if (text == "0" || text == "off")
    level = LogLevel::off;
  else if (text == "error")
    level = LogLevel::error;
  else if (text == "1" || text == "info")
    level = LogLevel::info;
  else
    return false;
  return true;
}

bool parse(std::string_view text, VulkanDevices& devices) {
  bool is_on = true;
  if (text != "all" && !parse(text, is_on)) return false;
  devices = text == "all" ? VulkanDevices::all : is_on ? VulkanDevices::others : VulkanDevices::none;
  return true;
}

bool parse(std::string_view text, uint32_t& version) {
  if (text != "1.2" && text != "3.0" && text != "3.1") return false;
  version = (text[0] - '0') * 100 + (text[2] - '0') * 10;
  return true;
}

bool parse(std::string_view text, std::string& word) {
  word = text;
  return true;
}

bool parse(std::string_view text, std::filesystem::path& path) {
  std::error_code error;
  path = std::filesystem::absolute(from_utf8(text), error);
  return !error;
}

Settings read_settings() {
  Settings values{.cache_folder = user_cache_folder("weft")};
  const auto reject = [&](const char* name) {
    if (values.log != LogLevel::off)
      write_log(concat("ignoring ", name, "=", *environment_variable(name), ": the value is invalid"));
  };
  const auto read = [&](const char* name, auto& value) {
    const std::string text = environment_variable(name).value_or("");
    if (!text.empty() && !parse(text, value)) reject(name);
  };
  read("WEFT_LOG", values.log);
  read("WEFT_CPU", values.use_cpu);
  read("WEFT_GPU", values.use_gpus);
  read("WEFT_CUDA", values.use_cuda);
  read("WEFT_VULKAN", values.vulkan);
  read("WEFT_MAPPED_MEMORY", values.maps_memory);
  read("WEFT_TEXTURES", values.use_textures);
  read("WEFT_CACHE", values.cache);
  read("WEFT_CACHE_DIR", values.cache_folder);
  read("WEFT_CACHE_MB", values.cache_megabytes);
  read("WEFT_THREADS", values.threads);
  read("WEFT_MEMORY_MB", values.memory_megabytes);
  read("WEFT_LOCAL_MEMORY_KB", values.local_memory_kilobytes);
  read("WEFT_MAX_ISA", values.max_isa);
  read("WEFT_GANG_WIDTH", values.gang_width);
  read("WEFT_HOT_MS", values.hot_milliseconds);
  read("WEFT_STRICT", values.strict);
  read("WEFT_OPENCL_VERSION", values.opencl_version);
  read("WEFT_CHECK", values.check);
  read("WEFT_KEEP_GOING", values.keeps_going);
  read("WEFT_TRACE_DIR", values.trace_folder);
  read("WEFT_TRACE_CODE", values.traces_code);
  read("WEFT_DUMP_DIR", values.dump_folder);
  read("WEFT_COMPILER", values.compiler);
  read("WEFT_COMPILE_SECONDS", values.compile_seconds);
  read("WEFT_COMPILE_MB", values.compile_megabytes);
  if (values.check) values.use_gpus = false;  // Only the CPU device implements WEFT_CHECK.
  if (values.gang_width > max_gang_width || std::popcount(values.gang_width) > 1) {
    reject("WEFT_GANG_WIDTH");
    values.gang_width = 0;
  }
  return values;
}

}  // namespace

const Settings& settings() {
  // Never destroyed: applications call the driver from their own static destructors.
  static const Settings& values = *new Settings(read_settings());
  return values;
}

}  // namespace weft
