#include "conformance/submission.h"

#include <fstream>
#include <sstream>

#include "failure.h"
#include "files.h"
#include "support/files.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

/// The whole may be too large for memory, so each test's log is appended in turn.
void write_log(const Report& report, bool is_whole_suite, const fs::path& folder) {
  const Conditions& conditions = report.conditions;
  const fs::path path = folder / "submission.log";
  std::ofstream out(path, std::ios::binary);
  out << "OpenCL conformance tests on " << conditions.device_name << ", finished " << report.finished << '\n'
      << (is_whole_suite ? "Every suite that is built" : "A selection of tests") << ", share "
      << conditions.share.text() << '\n'
      << report.totals.of(Outcome::pass) << " passed, " << report.totals.of(Outcome::skip) << " skipped, "
      << report.totals.failures() << " failed\n";
  for (const TestResult& result : report.results)
    out << "\n==== " << label_of(result.id) << '\n'
        << read_text(folder / from_utf8(result.log)) << "\n==== " << name_of(result.outcome) << " after "
        << duration_text(result.seconds) << '\n';
  if (!out.flush()) throw Failure(Exit::bad_input, to_utf8(path) + ": cannot be written");
}

std::string details_of(const Report& report, const Driver& driver) {
  cl_device_id device = driver.devices()[report.conditions.device_index];
  std::ostringstream out;
  out << "# Copy these into the suite's submission_details_template.txt, and fill in its other fields.\n"
      << "Compute Device Type: CL_DEVICE_TYPE_" << report.conditions.device_type << '\n'
      << "Compute Device Name: " << report.conditions.device_name << '\n'
      << "Compute Device Version: " << driver.device_text(device, CL_DEVICE_VERSION) << '\n'
      << "Compute Device Driver Version: " << report.conditions.driver_version << '\n'
      << "Compute Device OpenCL C Version: " << driver.device_text(device, CL_DEVICE_OPENCL_C_VERSION) << '\n'
      << "Platform Profile: " << driver.platform_text(CL_PLATFORM_PROFILE) << '\n'
      << "Platform Version: " << driver.platform_text(CL_PLATFORM_VERSION) << '\n';
  return out.str();
}

}  // namespace

void write_submission(const Report& report, const Driver& driver, bool is_whole_suite,
                      const fs::path& folder) {
  write_log(report, is_whole_suite, folder);
  write_text(folder / "submission_details.txt", details_of(report, driver));
}

}  // namespace weft::tool
