// `weft info`: describes the platform and its devices.

#include <iomanip>
#include <iostream>

#include "commands/commands.h"
#include "icd/driver.h"
#include "json.h"
#include "support/files.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr const char* info_footer = R"(Examples:
  weft info
  weft info --json | jq -r '.devices[0].extensions[]')";

struct InfoOptions {
  bool json = false;
  std::string driver;
};

Json describe_device(const Driver& driver, cl_device_id device) {
  const auto text = [&](cl_device_info name) { return driver.device_text(device, name); };
  const auto number = [&](cl_device_info name) { return driver.device_value<cl_uint>(device, name); };
  const auto bytes = [&](cl_device_info name) { return driver.device_value<cl_ulong>(device, name); };
  const auto versions = [&](cl_device_info name) {
    std::vector<std::string> texts;
    for (const auto& item : driver.device_list<cl_name_version>(device, name)) {
      texts.push_back(std::to_string(CL_VERSION_MAJOR(item.version)) + "." +
                      std::to_string(CL_VERSION_MINOR(item.version)));
    }
    return texts;
  };
  std::vector<std::string> features;
  for (const auto& feature : driver.device_list<cl_name_version>(device, CL_DEVICE_OPENCL_C_FEATURES))
    features.emplace_back(feature.name);

  return {
      {"name", text(CL_DEVICE_NAME)},
      {"type", driver.device_type(device)},
      {"vendor", text(CL_DEVICE_VENDOR)},
      {"version", text(CL_DEVICE_VERSION)},
      {"driver_version", text(CL_DRIVER_VERSION)},
      {"compute_units", number(CL_DEVICE_MAX_COMPUTE_UNITS)},
      {"clock_mhz", number(CL_DEVICE_MAX_CLOCK_FREQUENCY)},
      {"address_bits", number(CL_DEVICE_ADDRESS_BITS)},
      {"floats_per_vector", number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)},
      {"max_work_group_size", driver.device_value<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)},
      {"global_memory_bytes", bytes(CL_DEVICE_GLOBAL_MEM_SIZE)},
      {"max_allocation_bytes", bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE)},
      {"local_memory_bytes", bytes(CL_DEVICE_LOCAL_MEM_SIZE)},
      {"opencl_c_versions", versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS)},
      {"spirv_versions", versions(CL_DEVICE_ILS_WITH_VERSION)},
      {"features", features},
      {"extensions", split(text(CL_DEVICE_EXTENSIONS), ' ')},
  };
}

Json describe(const Driver& driver) {
  Json devices = Json::array();
  for (cl_device_id device : driver.devices()) devices.push_back(describe_device(driver, device));
  return {{"schema", 1},
          {"library", to_utf8(driver.library())},
          {"platform",
           {{"name", driver.platform_text(CL_PLATFORM_NAME)},
            {"vendor", driver.platform_text(CL_PLATFORM_VENDOR)},
            {"version", driver.platform_text(CL_PLATFORM_VERSION)}}},
          {"devices", devices}};
}

/// Prints a label and its value, wrapped at word boundaries.
void print_row(std::string_view label, const std::vector<std::string>& words) {
  constexpr int label_width = 18;
  constexpr size_t value_width = 80;
  std::cout << "  " << std::left << std::setw(label_width - 2) << label;
  size_t used = 0;
  for (const std::string& word : words) {
    if (used > 0 && used + word.size() > value_width) {
      std::cout << '\n' << std::string(label_width, ' ');
      used = 0;
    }
    std::cout << ' ' << word;
    used += word.size() + 1;
  }
  std::cout << '\n';
}

void print_device(const Json& device) {
  const auto number = [&](const char* key) { return device.at(key).dump(); };
  const auto size = [&](const char* key) { return size_text(device.at(key)); };
  print_row("Type", {device.at("type").get<std::string>() + ",", number("address_bits") + "-bit"});
  print_row("Driver version", {device.at("driver_version").get<std::string>()});
  print_row("Compute units", {number("compute_units"), "at", number("clock_mhz"), "MHz,",
                              number("floats_per_vector"), "floats per vector"});
  print_row("Global memory",
            {size("global_memory_bytes") + ", up to", size("max_allocation_bytes"), "in one buffer"});
  print_row("Work-groups", {"up to", number("max_work_group_size"), "items and", size("local_memory_bytes"),
                            "of local memory"});
  print_row("OpenCL C", device.at("opencl_c_versions"));
  print_row("SPIR-V", device.at("spirv_versions"));
  print_row("Features", device.at("features"));
  print_row("Extensions", device.at("extensions"));
}

void print(const Json& description) {
  const Json& platform = description.at("platform");
  std::cout << "Platform: " << platform.at("name").get<std::string>() << '\n';
  print_row("Version", {platform.at("version").get<std::string>()});
  print_row("Library", {description.at("library").get<std::string>()});
  for (size_t index = 0; const Json& device : description.at("devices")) {
    std::cout << "\nDevice " << index++ << ": " << device.at("name").get<std::string>() << '\n';
    print_device(device);
  }
}

Exit run(const InfoOptions& options) {
  const Json description = describe(Driver(from_utf8(options.driver)));
  if (options.json) {
    std::cout << json_text(description);
  } else {
    print(description);
  }
  return Exit::success;
}

}  // namespace

Action define_info(CLI::App& command) {
  const auto options = std::make_shared<InfoOptions>();
  command.footer(info_footer);
  command.add_flag("--json", options->json, "Print JSON");
  command.add_option("--driver", options->driver, driver_option_help)->type_name("FILE");
  return [options] { return run(*options); };
}

}  // namespace weft::tool
