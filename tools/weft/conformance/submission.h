// The files that Khronos asks for in a conformance submission.
#pragma once

#include "conformance/report.h"
#include "icd/driver.h"

namespace weft::tool {

/// Writes submission.log, from the tests' logs in `folder`, and submission_details.txt. `is_whole_suite` is
/// false if the user chose tests or added arguments.
void write_submission(const Report& report, const Driver& driver, bool is_whole_suite,
                      const std::filesystem::path& folder);

}  // namespace weft::tool
