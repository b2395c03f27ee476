// The decisions that come before the planner's: a gang width that the kernel demands, and a better
// arrangement of its work-items.
#pragma once

#include "compiler/backend.h"
#include "compiler/cpu/plan/passes.h"

namespace weft {

struct RequiredWidth {
  unsigned width = 0;  ///< Zero lets the planner choose.
  const char* reason = "which is estimated to be fastest";
  bool lacks_items = false;
  bool is_open = false;  ///< The width is a guess, which measurements may overturn.
};

/// `optimizes` is false for -g and -cl-opt-disable. `yields` is true if a loop of the kernel yields to other
/// gangs.
RequiredWidth required_width(const GenerateRequest& request, const WorkItem& item, const VectorUnit& unit,
                             bool optimizes, bool yields);

/// Returns the arrangements in which a vectorised kernel would run much faster. Needs canonical form.
Rearrangements advise_arrangement(const WorkItem& item, const Specialization& facts, const PlanRequest& plan,
                                  bool may_wait, Optimizer& optimizer);

}  // namespace weft
