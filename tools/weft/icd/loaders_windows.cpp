// Driver discovery as Khronos's loader does it on Windows, except for drivers that display adapters register.
#include "icd/loaders.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/windows/code_page.h"
#include "support/windows/registry.h"
#include "text.h"

namespace weft::tool {

const char* const loader_file = "OpenCL.dll";
const char* const loader_advice =
    "Copy Weft's OpenCL.dll and weft-compile.exe beside the program, or use `weft exec`.";

Discovery discover_drivers() {
  const RegistryKey key = opencl_vendors_key(8 * sizeof(void*));
  Discovery found{"HKLM\\" + key.path};
  for (const std::string& library : key.value_names())
    found.registrations.push_back({found.searched, library});
  for (const std::string& library : split(environment_variable("OCL_ICD_FILENAMES").value_or(""), ';'))
    found.registrations.push_back({"OCL_ICD_FILENAMES", library});
  return found;
}

std::vector<Environment> active_environments() { return {}; }

void select_driver_for_children(const std::filesystem::path& driver,
                                const std::filesystem::path& /*scratch*/) {
  set_environment_variable("OCL_ICD_FILENAMES", to_utf8(path_in_code_page(driver).value_or(driver)));
  // Puts the drop-in library, which is beside the driver, on the PATH. A loader in System32 still takes
  // precedence.
  set_environment_variable("PATH",
                           to_utf8(driver.parent_path()) + ";" + environment_variable("PATH").value_or(""));
}

}  // namespace weft::tool
