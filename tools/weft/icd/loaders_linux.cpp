// Driver discovery as ocl-icd and Khronos's loader do it on Linux.
#include "files.h"
#include "icd/loaders.h"
#include "support/environment.h"
#include "support/library.h"
#include "text.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

std::string variable_or(const char* name, const std::string& otherwise) {
  const std::string value = environment_variable(name).value_or("");
  return value.empty() ? otherwise : value;
}

}  // namespace

const char* const loader_file = "libOpenCL.so.1";
const char* const loader_advice =
    "Install one, as with `apt install ocl-icd-libopencl1`, or use `weft exec`.";

Discovery discover_drivers() {
  const fs::path usual = variable_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  const fs::path chosen = variable_or("OCL_ICD_VENDORS", usual);
  Discovery found{chosen.string() + (chosen == usual ? "" : ", which OCL_ICD_VENDORS names")};
  std::error_code error;
  if (is_directory(chosen, error)) {
    found.registrations = registrations_in(chosen);
  } else if (chosen.extension() == ".icd") {
    found.registrations.push_back(read_icd_file(exists(usual / chosen, error) ? usual / chosen : chosen));
  } else if (chosen.filename().string().find(".so") != std::string::npos) {
    found.registrations.push_back({"OCL_ICD_VENDORS", chosen});
  }
  for (const std::string& library : split(variable_or("OCL_ICD_FILENAMES", ""), ':'))
    found.registrations.push_back({"OCL_ICD_FILENAMES", library});
  return found;
}

std::vector<Environment> active_environments() {
  std::vector<Environment> active;
  // A virtual environment may be active inside a conda one, but not the other way round.
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const std::string prefix = variable_or(variable, ""); !prefix.empty())
      active.push_back({variable, fs::absolute(prefix)});
  return active;
}

void select_driver_for_children(const fs::path& driver, const fs::path& scratch) {
  write_text(scratch / "weft.icd", driver.string() + "\n");
  set_environment_variable("OCL_ICD_VENDORS", scratch / "");  // Some loaders need the final slash.
  if (environment_variable("OCL_ICD_FILENAMES")) set_environment_variable("OCL_ICD_FILENAMES", "");
  if (Library::open_system(loader_file)) return;
  // There is no loader, so use the SDK's drop-in library, from an installation or a build tree.
  for (const char* sdk : {"weft/sdk/lib", "../sdk/lib"}) {
    const fs::path folder = (driver.parent_path() / sdk).lexically_normal();
    const std::string rest = variable_or("LD_LIBRARY_PATH", "");
    if (exists(folder / loader_file))
      return set_environment_variable("LD_LIBRARY_PATH", folder.string() + (rest.empty() ? "" : ":") + rest);
  }
}

}  // namespace weft::tool
