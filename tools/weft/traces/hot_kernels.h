#pragma once

#include "traces/totals.h"

namespace weft::tool {

struct KernelReport {
  const Total* kernel;
  std::vector<Remark> remarks;
};

/// Compiles again, with remarks, the variants in which the hottest kernels on the CPU spent most time. Saves
/// the sources that the remarks refer to in `folder`. Needs traces that were made with WEFT_TRACE_CODE.
std::vector<KernelReport> report_on_hottest(const std::vector<Total>& totals,
                                            const std::vector<ProcessTrace>& traces,
                                            const std::filesystem::path& folder);

}  // namespace weft::tool
