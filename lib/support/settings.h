#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace weft {

enum class LogLevel : uint8_t { off, error, info };

/// The widest gang that a user may ask for.
inline constexpr uint64_t max_gang_width = 64;

enum class VulkanDevices : uint8_t {
  none,
  others,  ///< The GPUs that CUDA does not reach.
  all,     ///< Software devices too.
};

/// The WEFT_* environment variables. docs/settings.md describes each.
struct Settings {
  LogLevel log = LogLevel::off;
  bool use_cpu = true;
  bool use_gpus = true;
  bool use_cuda = true;
  VulkanDevices vulkan = VulkanDevices::others;
  bool maps_memory = true;
  bool use_textures = true;
  bool cache = true;
  std::filesystem::path cache_folder;  ///< Empty if the user has no cache folder.
  uint64_t cache_megabytes = 1024;
  uint64_t threads = 0;                 ///< Zero means no limit.
  uint64_t memory_megabytes = 0;        ///< Zero means no limit.
  uint64_t local_memory_kilobytes = 0;  ///< Zero means no limit.
  std::string max_isa;                  ///< Empty means no limit.
  uint64_t gang_width = 0;              ///< Zero lets the compiler choose.
  uint64_t hot_milliseconds = 50;
  bool strict = false;
  bool check = false;
  bool keeps_going = false;       ///< A fault that the checks find does not fail its launch.
  uint32_t opencl_version = 310;  ///< Encoded like __OPENCL_VERSION__.
  std::filesystem::path trace_folder;
  bool traces_code = false;
  std::filesystem::path dump_folder;
  std::filesystem::path compiler;  ///< Empty selects the driver's own weft-compile.
  uint64_t compile_seconds = 600;
  uint64_t compile_megabytes = 4096;
};

/// Returns the settings, which are read on the first call. An invalid value is logged and ignored.
const Settings& settings();

}  // namespace weft
