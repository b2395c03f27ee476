#pragma once

#include <map>

#include "traces/trace_files.h"

namespace weft::tool {

const char* name_of(Activity activity);

/// The sum of the records with the same device, activity, name and program.
struct Total {
  const ProcessTrace::Work* first = nullptr;
  std::string
      label;  ///< The name, with the start of the program's digest if another program has such a kernel too.
  uint64_t count = 0;
  uint64_t failures = 0;
  uint64_t nanoseconds = 0;
  uint64_t amount = 0;
  std::map<const TracedVariant*, uint64_t> nanoseconds_by_variant;

  double seconds() const { return static_cast<double>(nanoseconds) / 1e9; }
  std::string program() const { return first->code ? first->code->program.substr(0, 8) : ""; }
};

/// Sorts the totals by device, and then by descending time.
std::vector<Total> add_up(const std::vector<ProcessTrace>& traces);

}  // namespace weft::tool
